import { ackArn, bySpec, convert, defineKind, type Input, into, type RuleResult } from '../../mapping/index.js';
import { COMPARED_WITH_AWS } from '../common-rules.js';
import { NOT_FOUND, ON_UPGRADE } from './common.js';

const LOG_TYPES = ['api', 'audit', 'authenticator', 'controllerManager', 'scheduler'];

/** The controller compares logging with AWS's own form: the enabled types, then all the others. */
function logging(types: readonly Input[]): RuleResult {
  const unknownType = types.find((type) => !LOG_TYPES.includes(type.string() ?? ''));
  if (unknownType) return unknownType.refuse('is no known log type');

  const enabled = types.map((type) => type.string());
  const groups = [
    { enabled: true, types: LOG_TYPES.filter((type) => enabled.includes(type)) },
    { enabled: false, types: LOG_TYPES.filter((type) => !enabled.includes(type)) },
  ];
  return { clusterLogging: groups.filter((group) => group.types.length > 0) };
}

export default defineKind('Cluster', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:eks:{region}:{account}:cluster/{name}', live: 'arn' }),
    version: { live: 'version' },
    endpoint: { status: 'endpoint', live: 'endpoint' },
    issuer: { status: 'identity.oidc.issuer', live: 'identity.oidc.issuer' },
    securityGroupID: {
      status: 'clusterSecurityGroupID',
      live: 'resourcesVpcConfig.clusterSecurityGroupId',
      ofAnother: true,
    },
  },
  identity: bySpec('name'),
  fields: {
    // Each is sent, or dereferenced, unless it is exactly what DescribeCluster returns.
    accessConfig: { ...COMPARED_WITH_AWS, members: { bootstrapClusterCreatorAdminPermissions: { unwritten: true } } },
    computeConfig: COMPARED_WITH_AWS,
    deletionProtection: { ...COMPARED_WITH_AWS, default: false },
    kubeAPIServerConfig: COMPARED_WITH_AWS,
    kubeControllerManagerConfig: COMPARED_WITH_AWS,
    kubeSchedulerConfig: COMPARED_WITH_AWS,
    kubernetesNetworkConfig: COMPARED_WITH_AWS,
    logging: { ...COMPARED_WITH_AWS, default: () => logging([]) },
    resourcesVPCConfig: {
      ...COMPARED_WITH_AWS,
      members: { subnetIDs: { refersTo: 'ec2/Subnet' }, securityGroupIDs: { refersTo: 'ec2/SecurityGroup' } },
    },
    storageConfig: COMPARED_WITH_AWS,
    version: COMPARED_WITH_AWS,
    zonalShiftConfig: COMPARED_WITH_AWS,

    encryptionConfig: { ifOmitted: 'rewritten', members: { 'provider.keyARN': { refersTo: 'kms/Key' } } },
    controlPlaneScalingConfig: 'kept',
    upgradePolicy: 'kept',
    bootstrapSelfManagedAddons: 'ignored',
    clientRequestToken: 'ignored',
    outpostConfig: 'ignored',
    remoteNetworkConfig: 'ignored',
    roleARN: { ifOmitted: 'ignored', refersTo: 'iam/Role' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_eks_cluster',
        attributes: {
          id: 'name',
          name: 'name',
          arn: 'arn',
          version: 'version',
          endpoint: 'endpoint',
          'identity.0.oidc.0.issuer': 'issuer',
          'vpc_config.0.cluster_security_group_id': 'securityGroupID',
        },
        rules: {
          enabled_cluster_log_types: convert('logging', (types) => logging(types.items())),
          vpc_config: into('resourcesVPCConfig'),
          force_update_version: ON_UPGRADE,
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::Cluster',
        attributes: {
          Ref: 'name',
          Arn: 'arn',
          Endpoint: 'endpoint',
          OpenIdConnectIssuerUrl: 'issuer',
          ClusterSecurityGroupId: 'securityGroupID',
        },
        rules: {
          'Logging.ClusterLogging.EnabledTypes': convert('logging', (types) =>
            logging(types.items().map((type) => type.get('Type'))),
          ),
          Force: ON_UPGRADE,
        },
      },
    ],
  },

  live: {
    find: [{ call: 'eks list-clusters', each: 'clusters', as: 'name' }],
    reads: [{ call: 'eks describe-cluster --name {name}', pick: 'cluster', absent: NOT_FOUND }],
    tags: 'tags',
    match: ['roleARN'],
  },
});
