import { ackArn, bySpec, defineKind, into, keyed, toolOnly } from '../../mapping/index.js';
import { CLUSTER_NAME, EACH_CLUSTER, NAME_IN_ARN, NOT_FOUND } from './common.js';

export default defineKind('IdentityProviderConfig', {
  facts: {
    clusterName: CLUSTER_NAME,
    name: { spec: 'oidc.identityProviderConfigName', partOf: NAME_IN_ARN },
    arn: ackArn({ live: 'oidc.identityProviderConfigArn' }),
  },
  identity: bySpec('clusterName', 'name'),
  fields: {
    clusterName: { refersTo: 'eks/Cluster' },

    // The controller's update does nothing, not even to tags.
    oidc: 'rewritten',
    tags: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_eks_identity_provider_config',
        attributes: { cluster_name: 'clusterName', identity_provider_config_name: 'name', arn: 'arn' },
        physicalId: ['{clusterName}:{name}'],
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::IdentityProviderConfig',
        attributes: { IdentityProviderConfigArn: 'arn' },
        physicalId: ['{name}|{clusterName}|oidc'],
        rules: {
          IdentityProviderConfigName: 'oidc.identityProviderConfigName',
          Oidc: into('oidc', { RequiredClaims: keyed('requiredClaims', 'Key', 'Value') }),
          Type: toolOnly('OIDC is the only type.'),
        },
      },
    ],
  },

  live: {
    find: [
      EACH_CLUSTER,
      {
        call: 'eks list-identity-provider-configs --cluster-name {clusterName}',
        each: 'identityProviderConfigs[].name',
        as: 'name',
      },
    ],
    reads: [
      {
        call:
          'eks describe-identity-provider-config --cluster-name {clusterName} ' +
          '--identity-provider-config type=oidc,name={name}',
        pick: 'identityProviderConfig.oidc.{oidc: @, clusterName: clusterName, tags: tags}',
        absent: NOT_FOUND,
      },
    ],
    tags: 'tags',
    match: ['clusterName', 'oidc.issuerURL'],
  },
});
