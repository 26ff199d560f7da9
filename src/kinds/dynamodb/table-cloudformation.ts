import {
  all,
  convert,
  flag,
  type Input,
  into,
  type Kind,
  noField,
  type Rule,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
} from '../../mapping/index.js';
import { ON_CREATE } from '../common-rules.js';
import { encryptionOf } from './encryption.js';

const ATTRIBUTES = { Ref: 'name', Arn: 'arn', StreamArn: 'streamARN' };
const ALWAYS_KMS = toolOnly('It can only be KMS.');

const COMMON: Rules = {
  'StreamSpecification.StreamViewType': convert('streamSpecification', (streamViewType) => ({
    streamEnabled: true,
    streamViewType,
  })),
  'SSESpecification.SSEType': ALWAYS_KMS,
  TimeToLiveSpecification: into('timeToLive'),
  ...all(['VectorIndexes', 'WarmThroughput'], noField()),
};

const TABLE_RULES: Rules = {
  ...COMMON,
  'ContributorInsightsSpecification.Enabled': flag('contributorInsights', 'ENABLED', undefined),
  'ContributorInsightsSpecification.Mode': noField(),
  KinesisStreamSpecification: noField(),
  'PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled': 'continuousBackups.pointInTimeRecoveryEnabled',
  'PointInTimeRecoverySpecification.RecoveryPeriodInDays': noField(),
  'ResourcePolicy.PolicyDocument': 'resourcePolicy',
  GlobalSecondaryIndexes: into(
    'globalSecondaryIndexes',
    all(['ContributorInsightsSpecification', 'WarmThroughput'], noField()),
  ),
  ImportSourceSpecification: ON_CREATE,
  SSESpecification: convert('sseSpecification', (encryption, context) =>
    encryptionOf(encryption.get('SSEEnabled'), encryption.get('KMSMasterKeyId'), context),
  ),
  'StreamSpecification.ResourcePolicy': noField(),
};

/** The replica in the stack's own region is the table that the controller sees. */
function homeOf(replicas: Input, { input, text }: RuleContext): Input {
  const items = replicas.items();
  const [only] = items;
  if (only && items.length === 1) return only;
  const region = input(text('{region}')).string();
  return items.find((item) => item.get('Region').string() === region) ?? replicas.refuse(`has none in ${region}`);
}

function fromHome(field: string, path: string): Rule {
  return convert(field, (replicas, context) => homeOf(replicas, context).get(path));
}

function otherReplicas(replicas: Input, context: RuleContext): RuleResult {
  const home = homeOf(replicas, context);
  const others = replicas.items().filter((replica) => replica !== home);
  return others.map((replica) => ({
    regionName: replica.get('Region'),
    kmsMasterKeyID: replica.get('SSESpecification.KMSMasterKeyId'),
    tableClassOverride: replica.get('TableClass'),
  }));
}

const ON_DEMAND: Rules = {
  'ReadOnDemandThroughputSettings.MaxReadRequestUnits': 'onDemandThroughput.maxReadRequestUnits',
  'WriteOnDemandThroughputSettings.MaxWriteRequestUnits': 'onDemandThroughput.maxWriteRequestUnits',
  ...all(
    ['ReadProvisionedThroughputSettings', 'WriteProvisionedThroughputSettings'],
    noField('Auto scaling sets the capacity of a provisioned global table.'),
  ),
};

const GLOBAL_TABLE_RULES: Rules = {
  ...COMMON,
  ...ON_DEMAND,
  GlobalSecondaryIndexes: into('globalSecondaryIndexes', { ...ON_DEMAND, WarmThroughput: noField() }),
  ...all(['GlobalTableSourceArn', 'GlobalTableWitnesses', 'MultiRegionConsistency', 'TableType'], noField()),
  'SSESpecification + Replicas': together('sseSpecification', (table, context) => {
    const key = homeOf(table.get('Replicas'), context).get('SSESpecification.KMSMasterKeyId');
    return encryptionOf(table.get('SSESpecification.SSEEnabled'), key, context);
  }),
  Replicas: [
    convert('tableReplicas', otherReplicas),
    fromHome(
      'continuousBackups.pointInTimeRecoveryEnabled',
      'PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled',
    ),
    fromHome('deletionProtectionEnabled', 'DeletionProtectionEnabled'),
    fromHome('onDemandThroughput.maxReadRequestUnits', 'ReadOnDemandThroughputSettings.MaxReadRequestUnits'),
    fromHome('resourcePolicy', 'ResourcePolicy.PolicyDocument'),
    fromHome('tableClass', 'TableClass'),
    fromHome('tags', 'Tags'),
    noField("The Table holds the settings of the stack's own region, and each other replica's key and class only."),
  ],
};

export const CLOUDFORMATION: Kind['cloudformation'] = {
  sources: [
    { type: 'AWS::DynamoDB::Table', attributes: ATTRIBUTES, rules: TABLE_RULES },
    // ACK's own GlobalTable Kind is for the API of 2017.
    { type: 'AWS::DynamoDB::GlobalTable', attributes: ATTRIBUTES, rules: GLOBAL_TABLE_RULES },
  ],
};
