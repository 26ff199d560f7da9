import { ackArn, bySpec, chosenByAws, defineKind, into, keyed } from '../../mapping/index.js';
import { CLUSTER_NAME, EACH_CLUSTER, NAME_IN_ARN, NOT_FOUND } from './common.js';

export default defineKind('FargateProfile', {
  facts: {
    clusterName: CLUSTER_NAME,
    name: { spec: 'name', partOf: NAME_IN_ARN },
    arn: ackArn({ live: 'fargateProfileArn' }),
  },
  identity: bySpec('clusterName', 'name'),
  fields: {
    clusterName: { refersTo: 'eks/Cluster' },

    // A profile cannot be updated, but any difference leaves the object unsynced for good.
    podExecutionRoleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    selectors: 'rewritten',
    subnets: { ifOmitted: 'rewritten', default: chosenByAws, refersTo: 'ec2/Subnet' },

    clientRequestToken: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_eks_fargate_profile',
        attributes: { cluster_name: 'clusterName', fargate_profile_name: 'name', arn: 'arn' },
        physicalId: ['{clusterName}:{name}'],
        rules: { fargate_profile_name: 'name', subnet_ids: 'subnets' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::FargateProfile',
        attributes: { Arn: 'arn' },
        physicalId: ['{clusterName}|{name}', '{clusterName}/{name}'],
        rules: {
          FargateProfileName: 'name',
          Selectors: into('selectors', { Labels: keyed('labels', 'Key', 'Value') }),
        },
      },
    ],
  },

  live: {
    find: [
      EACH_CLUSTER,
      { call: 'eks list-fargate-profiles --cluster-name {clusterName}', each: 'fargateProfileNames', as: 'name' },
    ],
    reads: [
      {
        call: 'eks describe-fargate-profile --cluster-name {clusterName} --fargate-profile-name {name}',
        pick: 'fargateProfile',
        absent: NOT_FOUND,
      },
    ],
    rules: { fargateProfileName: 'name' },
    tags: 'tags',
    match: ['clusterName', 'selectors'],
  },
});
