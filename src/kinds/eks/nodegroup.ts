import { ackArn, bySpec, defineKind, erases, into, noField, unless, withheld } from '../../mapping/index.js';
import { CLUSTER_NAME, EACH_CLUSTER, NAME_IN_ARN, NOT_FOUND, ON_UPGRADE } from './common.js';

const NO_UPGRADE = 'A version that differs from the deployed one would replace the nodes.';

export default defineKind('Nodegroup', {
  facts: {
    clusterName: CLUSTER_NAME,
    name: { spec: 'name', partOf: NAME_IN_ARN },
    arn: ackArn({ live: 'nodegroupArn' }),
  },
  identity: bySpec('clusterName', 'name'),
  fields: {
    clusterName: { refersTo: 'eks/Cluster' },
    labels: erases('remove the labels that are not listed'),
    taints: erases('remove the taints that are not listed'),
    launchTemplate: {
      ifOmitted: 'rewritten',
      // A launch template must match in id, name and numeric version, or the nodes are replaced.
      evidence: 'discovery',
    },
    scalingConfig: { ifOmitted: 'rewritten', evidence: 'discovery', members: { desiredSize: { unwritten: true } } },
    updateConfig: { ifOmitted: 'rewritten', default: { maxUnavailable: 1 } },
    amiType: 'ignored',
    capacityType: 'ignored',
    clientRequestToken: 'ignored',
    diskSize: 'ignored',
    instanceTypes: 'ignored',
    nodeRole: { ifOmitted: 'ignored', refersTo: 'iam/Role' },
    remoteAccess: { ifOmitted: 'ignored', members: { sourceSecurityGroups: { refersTo: 'ec2/SecurityGroup' } } },
    subnets: { ifOmitted: 'ignored', refersTo: 'ec2/Subnet' },
    version: withheld(NO_UPGRADE),
    releaseVersion: withheld(NO_UPGRADE),
  },
  // Without it the controller holds the group at the desired size that it had on the day of discovery.
  annotations: { 'eks.services.k8s.aws/desired-size-managed-by': 'external-autoscaler' },

  terraform: {
    sources: [
      {
        type: 'aws_eks_node_group',
        attributes: { cluster_name: 'clusterName', node_group_name: 'name', arn: 'arn' },
        physicalId: ['{clusterName}:{name}'],
        namePrefix: 'node_group_name_prefix',
        rules: {
          node_group_name: 'name',
          node_role_arn: 'nodeRole',
          subnet_ids: 'subnets',
          disk_size: unless(0, 'diskSize'),
          remote_access: into('remoteAccess', { source_security_group_ids: 'sourceSecurityGroups' }),
          update_config: into('updateConfig', {
            max_unavailable: unless(0, 'maxUnavailable'),
            max_unavailable_percentage: unless(0, 'maxUnavailablePercentage'),
            update_strategy: noField(),
          }),
          node_repair_config: noField(),
          force_update_version: ON_UPGRADE,
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::Nodegroup',
        attributes: { ClusterName: 'clusterName', NodegroupName: 'name', Arn: 'arn' },
        physicalId: ['{clusterName}/{name}'],
        rules: {
          NodegroupName: 'name',
          UpdateConfig: into('updateConfig', { UpdateStrategy: noField() }),
          NodeRepairConfig: noField(),
          ForceUpdateEnabled: ON_UPGRADE,
        },
      },
    ],
  },

  live: {
    find: [EACH_CLUSTER, { call: 'eks list-nodegroups --cluster-name {clusterName}', each: 'nodegroups', as: 'name' }],
    reads: [
      {
        call: 'eks describe-nodegroup --cluster-name {clusterName} --nodegroup-name {name}',
        pick: 'nodegroup',
        absent: NOT_FOUND,
      },
    ],
    rules: { nodegroupName: 'name' },
    tags: 'tags',
    match: ['clusterName', 'nodeRole'],
  },
});
