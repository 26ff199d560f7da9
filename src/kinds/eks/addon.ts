import {
  ackArn,
  bySpec,
  type CheckContext,
  defineKind,
  erases,
  type Input,
  noField,
  type RuleResult,
  together,
} from '../../mapping/index.js';
import { ON_CREATE, ON_DELETE } from '../common-rules.js';
import { CLUSTER_NAME, EACH_CLUSTER, NAME_IN_ARN, NOT_FOUND } from './common.js';

/** The add-on lists its associations by ARN alone, so they are picked from those of the cluster. */
function ownAssociations(addon: Input): RuleResult {
  const arns = addon.get('podIdentityAssociations').items();
  return arns.map((arn) => {
    const associations = addon.get('clusterAssociations').items();
    const found = associations.find((association) => association.get('associationArn').string() === arn.string());
    if (!found) return arn.refuse('is not among the associations of the cluster');
    return { roleARN: found.get('roleArn'), serviceAccount: found.get('serviceAccount') };
  });
}

function hasFailed(_: Input, { live }: CheckContext): string | undefined {
  const status = live?.get('status').string();
  return status?.endsWith('_FAILED')
    ? `Its status is ${status}, so ACK would update it to make it recover.`
    : undefined;
}

export default defineKind('Addon', {
  facts: {
    clusterName: CLUSTER_NAME,
    name: { spec: 'name', partOf: NAME_IN_ARN },
    arn: ackArn({ live: 'addonArn' }),
  },
  identity: bySpec('clusterName', 'name'),
  fields: {
    clusterName: { refersTo: 'eks/Cluster' },
    podIdentityAssociations: {
      ifOmitted: erases('remove the pod identity associations that are not listed'),
      members: { roleARN: { refersTo: 'iam/Role' } },
    },
    addonVersion: { ifOmitted: 'rewritten', evidence: 'discovery' },
    configurationValues: { ifOmitted: 'rewritten', compared: 'as-text' },
    serviceAccountRoleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    clientRequestToken: 'ignored',
    resolveConflicts: 'ignored',
  },
  holds: [hasFailed],

  terraform: {
    sources: [
      {
        type: 'aws_eks_addon',
        attributes: { cluster_name: 'clusterName', addon_name: 'name', arn: 'arn' },
        physicalId: ['{clusterName}:{name}'],
        rules: {
          addon_name: 'name',
          resolve_conflicts_on_update: 'resolveConflicts',
          resolve_conflicts_on_create: ON_CREATE,
          preserve: ON_DELETE,
          namespace_config: noField(),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::Addon',
        attributes: { Arn: 'arn' },
        physicalId: ['{clusterName}|{name}'],
        rules: {
          AddonName: 'name',
          PreserveOnDelete: ON_DELETE,
          NamespaceConfig: noField(),
        },
      },
    ],
  },

  live: {
    find: [EACH_CLUSTER, { call: 'eks list-addons --cluster-name {clusterName}', each: 'addons', as: 'name' }],
    reads: [
      { call: 'eks describe-addon --cluster-name {clusterName} --addon-name {name}', pick: 'addon', absent: NOT_FOUND },
      {
        as: 'clusterAssociations',
        forEach: {
          call: 'eks list-pod-identity-associations --cluster-name {clusterName}',
          each: 'associations[?ownerArn].associationId',
          as: 'association',
        },
        call: 'eks describe-pod-identity-association --cluster-name {clusterName} --association-id {association}',
        pick: 'association',
      },
    ],
    rules: { addonName: 'name', podIdentityAssociations: together('podIdentityAssociations', ownAssociations) },
    tags: 'tags',
    match: ['clusterName'],
  },
});
