import {
  ackArn,
  bySpec,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  type RuleResult,
  type Rules,
  together,
  unless,
  untilDiscovered,
  type Writer,
} from '../../mapping/index.js';
import { autoScaling } from '../common-writers.js';
import { storedOtherwise } from '../resource-policy.js';
import { CLOUDFORMATION } from './table-cloudformation.js';
import { TERRAFORM } from './table-terraform.js';

const ARN = 'arn:{partition}:dynamodb:{region}:{account}:table/{name}';
const REPLICAS_UNTIL_DISCOVERED = untilDiscovered(
  'DynamoDB reports more of each replica than the IaC records, and ACK would update the replicas over that.',
);

// An on-demand table and its indexes are reported with a capacity of 0.
const LIVE_CAPACITY: Rules = {
  'ProvisionedThroughput.ReadCapacityUnits': unless(0, 'provisionedThroughput.readCapacityUnits'),
  'ProvisionedThroughput.WriteCapacityUnits': unless(0, 'provisionedThroughput.writeCapacityUnits'),
};

function isOnDemand(spec: Input): boolean {
  return spec.get('billingMode').string() === 'PAY_PER_REQUEST';
}

/** Terraform ignores the capacity of an on-demand table's indexes. The controller would try to set it. */
function withoutUnusedCapacity(indexes: Input, spec: Input): RuleResult {
  const hasCapacity = indexes.items().some((index) => index.has('provisionedThroughput'));
  if (!hasCapacity || !isOnDemand(spec)) return indexes;
  return indexes
    .items()
    .map((index) => Object.fromEntries(index.entries().filter(([field]) => field !== 'provisionedThroughput')));
}

/** Who scales the table's own capacity, or that of its indexes. */
function scalers(part: 'table' | 'index'): Writer[] {
  const inEstate = autoScaling(/(?<=^table\/)[^/]+/, `dynamodb:${part}:`);
  const elsewhere: Writer = (spec, { live, attributes }) => {
    const isOurs = (target: Input): boolean => {
      const [, table, index] = target.string()?.split('/') ?? [];
      return table === spec.get('tableName').string() && (index ?? 'table') === part;
    };
    const owners = part === 'table' ? [attributes] : attributes.get('GlobalSecondaryIndexes').items();
    const isScaled = owners.some((owner) => owner.has('WriteProvisionedThroughputSettings'));
    return isScaled || live?.get('ScalableTargets').items().some(isOurs) ? 'Auto Scaling' : undefined;
  };
  return [inEstate, elsewhere].map(
    (writer) => (spec, context) => (isOnDemand(spec) ? undefined : writer(spec, context)),
  );
}

export default defineKind('Table', {
  facts: {
    name: { spec: 'tableName', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: ARN, live: 'TableArn' }),
    streamARN: { status: 'latestStreamARN', live: 'LatestStreamArn' },
  },
  identity: bySpec('name'),
  fields: {
    globalSecondaryIndexes: {
      ifOmitted: erases('delete the indexes that are not listed'),
      normalise: withoutUnusedCapacity,
      writtenBy: scalers('index'),
    },
    tableReplicas: erases('delete the replicas that are not listed'),
    continuousBackups: {
      ifOmitted: erases('turn point-in-time recovery off'),
      default: { pointInTimeRecoveryEnabled: false },
    },
    deletionProtectionEnabled: { ifOmitted: erases('turn deletion protection off'), default: false },
    resourcePolicy: { ifOmitted: erases('delete the resource policy'), doubt: storedOtherwise },
    timeToLive: {
      ifOmitted: erases('turn expiry off'),
      // DynamoDB forgets the attribute once expiry is off.
      normalise: (expiry, _, { layer }) => (layer === 'live' || expiry.get('enabled').boolean() ? expiry : undefined),
    },
    billingMode: { ifOmitted: erases('switch to provisioned capacity'), default: 'PROVISIONED' },
    tableClass: { ifOmitted: erases('switch to the standard table class'), default: 'STANDARD' },
    attributeDefinitions: 'rewritten',
    keySchema: 'rewritten',
    localSecondaryIndexes: 'rewritten',
    onDemandThroughput: 'rewritten',
    provisionedThroughput: { ifOmitted: 'rewritten', writtenBy: scalers('table'), unwritten: isOnDemand },
    sseSpecification: { ifOmitted: 'rewritten', members: { kmsMasterKeyID: { refersTo: 'kms/Key' } } },
    streamSpecification: 'rewritten',
    contributorInsights: 'kept',
  },
  holds: [(spec, context) => (spec.has('tableReplicas') ? REPLICAS_UNTIL_DISCOVERED(spec, context) : undefined)],
  terraform: TERRAFORM,
  cloudformation: CLOUDFORMATION,

  live: {
    find: [{ call: 'dynamodb list-tables', each: 'TableNames', as: 'name' }],
    reads: [
      { call: 'dynamodb describe-table --table-name {name}', pick: 'Table', absent: ['ResourceNotFoundException'] },
      { as: 'Tags', call: `dynamodb list-tags-of-resource --resource-arn ${ARN}`, pick: 'Tags' },
      { as: 'TimeToLive', call: 'dynamodb describe-time-to-live --table-name {name}', pick: 'TimeToLiveDescription' },
      {
        as: 'Recovery',
        call: 'dynamodb describe-continuous-backups --table-name {name}',
        pick: 'ContinuousBackupsDescription.PointInTimeRecoveryDescription.PointInTimeRecoveryStatus',
      },
      {
        as: 'ResourcePolicy',
        call: `dynamodb get-resource-policy --resource-arn ${ARN}`,
        pick: 'Policy',
        absent: ['PolicyNotFoundException'],
      },
      {
        as: 'Insights',
        call: 'dynamodb describe-contributor-insights --table-name {name}',
        pick: 'ContributorInsightsStatus',
        errors: { Insights: 'FailureException' },
      },
      {
        as: 'ScalableTargets',
        call: 'application-autoscaling describe-scalable-targets --service-namespace dynamodb',
        pick: 'ScalableTargets[].ResourceId',
      },
    ],
    rules: {
      ...LIVE_CAPACITY,
      TableName: 'tableName',
      // A table that never changed its mode or class has no summary of it.
      'TableName + BillingModeSummary': together(
        'billingMode',
        (table) => table.get('BillingModeSummary.BillingMode').string() ?? 'PROVISIONED',
      ),
      'TableName + TableClassSummary': together(
        'tableClass',
        (table) => table.get('TableClassSummary.TableClass').string() ?? 'STANDARD',
      ),
      GlobalSecondaryIndexes: into('globalSecondaryIndexes', LIVE_CAPACITY),
      Replicas: into('tableReplicas', { 'ReplicaTableClassSummary.TableClass': 'tableClassOverride' }),
      SSEDescription: convert('sseSpecification', (encryption) => ({
        enabled: encryption.get('Status').string() === 'ENABLED',
        sseType: encryption.get('SSEType'),
        kmsMasterKeyID: encryption.get('KMSMasterKeyArn'),
      })),
      TimeToLive: convert('timeToLive', (expiry) => {
        const enabled = expiry.get('TimeToLiveStatus').string()?.startsWith('ENABL') ?? false;
        const attributeName = expiry.get('AttributeName');
        return attributeName.isSet() ? { enabled, attributeName } : undefined;
      }),
      Recovery: convert('continuousBackups.pointInTimeRecoveryEnabled', (status) => status.string() === 'ENABLED'),
      Insights: convert('contributorInsights', (status) => (status.string() === 'ENABLED' ? status : undefined)),
    },
  },
});
