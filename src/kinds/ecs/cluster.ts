import { ackArn, bySpec, cannotExpress, defineKind, into } from '../../mapping/index.js';
import { eachCluster, UNTIL_DISCOVERED } from './common.js';

const MANAGED_STORAGE = cannotExpress("the encryption of a cluster's managed storage");

export default defineKind('Cluster', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:ecs:{region}:{account}:cluster/{name}', live: 'clusterArn' }),
  },
  identity: bySpec('name'),
  fields: {
    capacityProviders: 'rewritten',
    configuration: 'rewritten',
    defaultCapacityProviderStrategy: 'rewritten',
    serviceConnectDefaults: 'rewritten',
    settings: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_ecs_cluster',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        physicalId: ['{name}'],
        rules: {
          configuration: into('configuration', {
            managed_storage_configuration: MANAGED_STORAGE,
            execute_command_configuration: into('executeCommandConfiguration', {
              log_configuration: into('logConfiguration', { s3_bucket_encryption_enabled: 's3EncryptionEnabled' }),
            }),
          }),
        },
      },
    ],
    folds: {
      aws_ecs_cluster_capacity_providers: {
        parent: 'cluster_name',
        rules: {
          capacity_providers: 'capacityProviders',
          default_capacity_provider_strategy: 'defaultCapacityProviderStrategy',
        },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ECS::Cluster',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: {
          ClusterName: 'name',
          ClusterSettings: 'settings',
          Configuration: into('configuration', { ManagedStorageConfiguration: MANAGED_STORAGE }),
        },
      },
    ],
    folds: {
      'AWS::ECS::ClusterCapacityProviderAssociations': {
        parent: 'Cluster',
        rules: {
          CapacityProviders: 'capacityProviders',
          DefaultCapacityProviderStrategy: 'defaultCapacityProviderStrategy',
        },
      },
    },
  },

  live: {
    find: eachCluster('name'),
    reads: [
      {
        call: 'ecs describe-clusters --clusters {name} --include CONFIGURATIONS SETTINGS TAGS',
        pick: "clusters[?status!='INACTIVE'] | [0]",
      },
    ],
    rules: {
      clusterName: 'name',
      configuration: into('configuration', { managedStorageConfiguration: MANAGED_STORAGE }),
    },
    tags: 'tags',
  },
});
