import { ackArn, bySpec, defineKind, erases } from '../../mapping/index.js';
import { CLUSTER_NAME, EACH_CLUSTER, NOT_FOUND } from './common.js';

const LIST = 'eks list-pod-identity-associations --cluster-name {clusterName}';

export default defineKind('PodIdentityAssociation', {
  facts: {
    clusterName: CLUSTER_NAME,
    namespace: { spec: 'namespace' },
    serviceAccount: { spec: 'serviceAccount' },
    associationID: { status: 'associationID', live: 'associationId', partOf: { arn: /[^/]+$/ } },
    externalID: { status: 'externalID', live: 'externalId' },
    arn: ackArn({ live: 'associationArn' }),
  },
  identity: bySpec('clusterName', 'namespace', 'serviceAccount'),
  fields: {
    clusterName: { refersTo: 'eks/Cluster' },
    targetRoleARN: { ifOmitted: erases('remove the target role'), refersTo: 'iam/Role' },
    disableSessionTags: { ifOmitted: 'rewritten', default: false },
    policy: { ifOmitted: 'rewritten', compared: 'as-text' },
    roleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    clientRequestToken: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_eks_pod_identity_association',
        attributes: {
          id: 'associationID',
          association_id: 'associationID',
          association_arn: 'arn',
          external_id: 'externalID',
          cluster_name: 'clusterName',
          namespace: 'namespace',
          service_account: 'serviceAccount',
        },
        physicalId: ['{clusterName},{associationID}', '{associationID}'],
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EKS::PodIdentityAssociation',
        attributes: { Ref: 'arn', AssociationArn: 'arn', AssociationId: 'associationID', ExternalId: 'externalID' },
      },
    ],
  },

  live: {
    find: [
      EACH_CLUSTER,
      { call: LIST, each: 'associations[].namespace', as: 'namespace' },
      { call: `${LIST} --namespace {namespace}`, each: 'associations[].serviceAccount', as: 'serviceAccount' },
    ],
    reads: [
      {
        using: {
          call: `${LIST} --namespace {namespace} --service-account {serviceAccount}`,
          each: 'associations[].associationId',
          as: 'association',
        },
        call: 'eks describe-pod-identity-association --cluster-name {clusterName} --association-id {association}',
        pick: 'association',
        absent: NOT_FOUND,
      },
    ],
    tags: 'tags',
    match: ['clusterName', 'namespace', 'serviceAccount'],
  },
});
