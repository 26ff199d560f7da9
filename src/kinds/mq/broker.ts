import {
  ackArn,
  all,
  byAdoptionFields,
  type CheckContext,
  convert,
  defineKind,
  type Input,
  into,
  noField,
  type Rule,
  type RuleResult,
  toolOnly,
  untilDiscovered,
  withheld,
} from '../../mapping/index.js';
import { listValue } from '../../model/value.js';
import { COMPARED_WITH_AWS } from '../common-rules.js';

const USERS = "The controller does not change an existing broker's users, so the manifest lists none.";
const PASSWORD = 'AWS never reports it, so ACK would send it again at every resync.';
const CONFIGURATION = "The controller neither reads nor changes a broker's configuration.";

/** The CRD requires a list of users, which only creation uses. */
const NAME: readonly Rule[] = ['name', convert('users', () => listValue([]))];

const PENDING = [
  'PendingAuthenticationStrategy',
  'PendingEngineVersion',
  'PendingHostInstanceType',
  'PendingLdapServerMetadata',
  'PendingSecurityGroups',
  'Logs.Pending',
];

function hasPendingChanges(_: Input, { live }: CheckContext): string | undefined {
  const pending = PENDING.filter((path) => live?.get(path).isSet());
  if (pending.length === 0) return undefined;
  return `Changes wait for its next reboot (${pending.join(', ')}), and ACK would undo them. Discover again afterwards.`;
}

/** The controller accepts any version that starts with the manifest's, so `3.13` outlasts AWS's patches. */
function withoutPatch(version: Input, spec: Input): RuleResult {
  const isPatched = spec.get('autoMinorVersionUpgrade').boolean() === true;
  return (isPatched && /^\d+\.\d+(?=\.)/.exec(version.string() ?? '')?.[0]) || version;
}

export default defineKind('Broker', {
  facts: {
    id: { status: 'brokerID', partOf: { arn: /[^:]+$/ } },
    name: { spec: 'name', partOf: { arn: /(?<=:broker:)[^:]+/ } },
    arn: ackArn({ built: 'arn:{partition}:mq:{region}:{account}:broker:{name}:{id}', live: 'BrokerArn' }),
  },
  identity: byAdoptionFields({ brokerID: 'id' }),
  fields: {
    // Unless each is exactly what AWS reports, the controller sends an update.
    hostInstanceType: COMPARED_WITH_AWS,
    engineVersion: { ...COMPARED_WITH_AWS, normalise: withoutPatch },
    authenticationStrategy: COMPARED_WITH_AWS,
    autoMinorVersionUpgrade: COMPARED_WITH_AWS,
    ldapServerMetadata: { ...COMPARED_WITH_AWS, members: { serviceAccountPassword: withheld(PASSWORD) } },
    logs: COMPARED_WITH_AWS,
    maintenanceWindowStartTime: COMPARED_WITH_AWS,
    securityGroups: { ...COMPARED_WITH_AWS, refersTo: 'ec2/SecurityGroup' },
    // A difference in these causes an update too, though it cannot change them.
    deploymentMode: { ...COMPARED_WITH_AWS, unwritten: true },
    encryptionOptions: { ...COMPARED_WITH_AWS, unwritten: true, members: { kmsKeyID: { refersTo: 'kms/Key' } } },
    engineType: { ...COMPARED_WITH_AWS, unwritten: true },
    publiclyAccessible: { ...COMPARED_WITH_AWS, unwritten: true },
    storageType: { ...COMPARED_WITH_AWS, unwritten: true },
    subnetIDs: { ...COMPARED_WITH_AWS, unwritten: true, refersTo: 'ec2/Subnet' },
    tags: COMPARED_WITH_AWS,

    // The controller never compares these with AWS.
    configuration: 'ignored',
    creatorRequestID: 'ignored',
    name: 'ignored',
    users: 'ignored',
  },
  needsAckTagsFirst: true,
  holds: [
    untilDiscovered('ACK would undo any change that waits for a reboot, and no log shows those.'),
    hasPendingChanges,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_mq_broker',
        attributes: { id: 'id', arn: 'arn', broker_name: 'name' },
        defaults: { deploymentMode: 'SINGLE_INSTANCE', publiclyAccessible: false },
        rules: {
          broker_name: NAME,
          user: noField(USERS),
          apply_immediately: toolOnly('It steers how Terraform makes changes.'),
          ...all(['data_replication_mode', 'data_replication_primary_broker_arn'], noField()),
        },
      },
    ],
    leavesAlone: { aws_mq_configuration: CONFIGURATION },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::AmazonMQ::Broker',
        attributes: { Ref: 'id', Id: 'id', Arn: 'arn' },
        rules: {
          BrokerName: NAME,
          Users: noField(USERS),
          ...all(
            ['DataReplicationMode', 'DataReplicationPrimaryBrokerArn', 'ResourceShareArns', 'StorageSize'],
            noField(),
          ),
        },
      },
    ],
    leavesAlone: all(['AWS::AmazonMQ::Configuration', 'AWS::AmazonMQ::ConfigurationAssociation'], CONFIGURATION),
  },

  live: {
    find: [{ call: 'mq list-brokers', each: 'BrokerSummaries[].BrokerId', as: 'id' }],
    reads: [{ call: 'mq describe-broker --broker-id {id}', absent: ['NotFoundException'] }],
    rules: { BrokerName: NAME, Users: noField(USERS), 'Configurations.Current': into('configuration') },
  },
});
