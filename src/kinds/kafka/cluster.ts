import { ackArn, byAdoptionFields, convert, defineKind, erases, into, type Rule } from '../../mapping/index.js';
import { autoScaling } from '../common-writers.js';
import { storedOtherwise } from '../resource-policy.js';
import { CLOUDFORMATION_POLICY, NAME, NOT_FOUND, READ_POLICY, TERRAFORM_POLICY } from './common.js';

/** Terraform's flags are blocks with one member in the API. */
const SASL: Rule = into('sasl', { iam: 'iam.enabled', scram: 'scram.enabled' });

const TERRAFORM_BROKERS: Rule = into('brokerNodeGroupInfo', {
  az_distribution: 'brokerAZDistribution',
  connectivity_info: into('connectivityInfo', {
    vpc_connectivity: into('vpcConnectivity', {
      client_authentication: into('clientAuthentication', { sasl: SASL, tls: 'tls.enabled' }),
    }),
  }),
});

const TERRAFORM_AUTHENTICATION: Rule = into('clientAuthentication', {
  sasl: SASL,
  tls: convert('tls', (tls) => {
    const authorities = tls.get('certificate_authority_arns');
    return authorities.isSet() ? { enabled: true, certificateAuthorityARNList: authorities } : undefined;
  }),
  unauthenticated: 'unauthenticated.enabled',
});

export default defineKind('Cluster', {
  facts: { arn: ackArn({ live: 'ClusterArn' }), name: NAME },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    associatedSCRAMSecrets: {
      ifOmitted: erases('disassociate the SCRAM secrets that are not listed'),
      evidence: 'discovery-or-trust',
      refersTo: 'secretsmanager/Secret',
    },
    enhancedMonitoring: { ifOmitted: erases('reset monitoring to DEFAULT'), default: 'DEFAULT' },
    policy: { ifOmitted: erases('delete the cluster policy'), doubt: storedOtherwise },
    name: 'rewritten',
    storageMode: { ifOmitted: 'rewritten', default: 'LOCAL' },
    encryptionInfo: 'kept',
    rebalancing: 'kept',

    // A stale size, version or revision, or a block that is only partly given, starts a rolling update.
    brokerNodeGroupInfo: {
      ifOmitted: 'rewritten',
      evidence: 'discovery',
      members: {
        clientSubnets: { refersTo: 'ec2/Subnet' },
        securityGroups: { refersTo: 'ec2/SecurityGroup' },
        'storageInfo.ebsStorageInfo.volumeSize': { writtenBy: [autoScaling(/^arn:.+/, 'kafka:')] },
      },
    },
    kafkaVersion: { ifOmitted: 'rewritten', evidence: 'discovery' },
    numberOfBrokerNodes: { ifOmitted: 'rewritten', evidence: 'discovery' },
    clientAuthentication: { ifOmitted: 'kept', evidence: 'discovery' },
    configurationInfo: { ifOmitted: 'kept', evidence: 'discovery' },
    loggingInfo: { ifOmitted: 'kept', evidence: 'discovery' },
    openMonitoring: { ifOmitted: 'kept', evidence: 'discovery' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_msk_cluster',
        attributes: { id: 'arn', arn: 'arn', cluster_name: 'name' },
        rules: {
          cluster_name: 'name',
          broker_node_group_info: TERRAFORM_BROKERS,
          client_authentication: TERRAFORM_AUTHENTICATION,
          encryption_info: into('encryptionInfo', {
            encryption_at_rest_kms_key_arn: 'encryptionAtRest.dataVolumeKMSKeyID',
          }),
        },
      },
    ],
    folds: {
      aws_msk_cluster_policy: TERRAFORM_POLICY,
      aws_msk_scram_secret_association: { parent: 'cluster_arn', rules: { secret_arn_list: 'associatedSCRAMSecrets' } },
      aws_msk_single_scram_secret_association: {
        parent: 'cluster_arn',
        rules: { secret_arn: 'associatedSCRAMSecrets' },
      },
    },
  },

  cloudformation: {
    sources: [{ type: 'AWS::MSK::Cluster', attributes: { Ref: 'arn', Arn: 'arn' }, rules: { ClusterName: 'name' } }],
    folds: {
      'AWS::MSK::ClusterPolicy': CLOUDFORMATION_POLICY,
      'AWS::MSK::BatchScramSecret': { parent: 'ClusterArn', rules: { SecretArnList: 'associatedSCRAMSecrets' } },
    },
  },

  live: {
    find: [{ call: 'kafka list-clusters', each: 'ClusterInfoList[].ClusterArn', as: 'arn' }],
    reads: [
      { call: 'kafka describe-cluster --cluster-arn {arn}', pick: 'ClusterInfo', absent: NOT_FOUND },
      { as: 'ScramSecrets', call: 'kafka list-scram-secrets --cluster-arn {arn}', pick: 'SecretArnList' },
      READ_POLICY,
    ],
    rules: {
      ClusterName: 'name',
      ScramSecrets: 'associatedSCRAMSecrets',
      'CurrentBrokerSoftwareInfo.KafkaVersion': 'kafkaVersion',
      'CurrentBrokerSoftwareInfo.ConfigurationArn': 'configurationInfo.arn',
      'CurrentBrokerSoftwareInfo.ConfigurationRevision': 'configurationInfo.revision',
    },
    lookups: ['kafka list-clusters --cluster-name-filter {name}'],
  },
});
