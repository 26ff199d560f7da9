import { ackArn, bySpec, chosenByAws, defineKind, erases, together } from '../../mapping/index.js';
import { CLUSTER_NAME, EACH_CLUSTER, NOT_FOUND } from './common.js';

const ENTRY = '--cluster-name {clusterName} --principal-arn {principalARN}';

export default defineKind('AccessEntry', {
  facts: {
    clusterName: CLUSTER_NAME,
    principalARN: { spec: 'principalARN' },
    arn: ackArn({ live: 'accessEntryArn' }),
  },
  identity: bySpec('clusterName', 'principalARN'),
  awsOwned: { facts: { principalARN: /:role\/aws-service-role\// } },
  fields: {
    clusterName: { refersTo: 'eks/Cluster' },
    accessPolicies: {
      ifOmitted: erases('disassociate the access policies that are not listed, which can lock people out'),
      evidence: 'discovery-or-trust',
    },
    kubernetesGroups: {
      ifOmitted: 'rewritten',
      // An entry for nodes is put in groups of AWS's choice.
      default: (spec) => ((spec.get('type').string() ?? 'STANDARD') === 'STANDARD' ? undefined : chosenByAws()),
    },
    type: { ifOmitted: 'rewritten', default: 'STANDARD' },
    username: { ifOmitted: 'rewritten', default: chosenByAws },
  },

  terraform: {
    sources: [
      {
        type: 'aws_eks_access_entry',
        attributes: { cluster_name: 'clusterName', principal_arn: 'principalARN', access_entry_arn: 'arn' },
        physicalId: ['{clusterName}:{principalARN}'],
        defaults: { type: 'STANDARD' },
      },
    ],
    folds: {
      aws_eks_access_policy_association: {
        parent: { namedBy: ['principal_arn'], restOfKey: { attribute: 'cluster_name', fact: 'clusterName' } },
        rules: {
          'policy_arn + access_scope': together('accessPolicies', (child) => ({
            policyARN: child.get('policy_arn'),
            accessScope: child.get('access_scope'),
          })),
        },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::AccessEntry',
        attributes: { AccessEntryArn: 'arn' },
        physicalId: ['{principalARN}|{clusterName}'],
      },
    ],
  },

  live: {
    find: [
      EACH_CLUSTER,
      { call: 'eks list-access-entries --cluster-name {clusterName}', each: 'accessEntries', as: 'principalARN' },
    ],
    reads: [
      { call: `eks describe-access-entry ${ENTRY}`, pick: 'accessEntry', absent: NOT_FOUND },
      { as: 'accessPolicies', call: `eks list-associated-access-policies ${ENTRY}`, pick: 'associatedAccessPolicies' },
    ],
    tags: 'tags',
    match: ['clusterName', 'principalARN'],
  },
});
