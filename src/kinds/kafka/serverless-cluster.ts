import { ackArn, byAdoptionFields, defineKind, erases, into } from '../../mapping/index.js';
import { storedOtherwise } from '../resource-policy.js';
import { CLOUDFORMATION_POLICY, NAME, NOT_FOUND, READ_POLICY, TERRAFORM_POLICY } from './common.js';

const LIST = 'kafka list-clusters-v2 --cluster-type-filter SERVERLESS';

export default defineKind('ServerlessCluster', {
  facts: { arn: ackArn({ live: 'ClusterArn' }), name: NAME },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    policy: { ifOmitted: erases('delete the cluster policy'), doubt: storedOtherwise },
    name: 'rewritten',

    // A serverless cluster has neither brokers nor SCRAM, and its own settings are never updated.
    associatedSCRAMSecrets: 'ignored',
    provisioned: 'ignored',
    serverless: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_msk_serverless_cluster',
        attributes: { id: 'arn', arn: 'arn', cluster_name: 'name' },
        rules: {
          cluster_name: 'name',
          client_authentication: 'serverless.clientAuthentication',
          vpc_config: 'serverless.vpcConfigs',
        },
      },
    ],
    folds: { aws_msk_cluster_policy: TERRAFORM_POLICY },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::MSK::ServerlessCluster',
        attributes: { Ref: 'arn', Arn: 'arn' },
        rules: {
          ClusterName: 'name',
          ClientAuthentication: 'serverless.clientAuthentication',
          VpcConfigs: into('serverless.vpcConfigs', { SecurityGroups: 'securityGroupIDs' }),
        },
      },
    ],
    folds: { 'AWS::MSK::ClusterPolicy': CLOUDFORMATION_POLICY },
  },

  live: {
    find: [{ call: LIST, each: 'ClusterInfoList[].ClusterArn', as: 'arn' }],
    reads: [
      { call: 'kafka describe-cluster-v2 --cluster-arn {arn}', pick: 'ClusterInfo', absent: NOT_FOUND },
      READ_POLICY,
    ],
    rules: { ClusterName: 'name' },
    lookups: [`${LIST} --cluster-name-filter {name}`],
  },
});
