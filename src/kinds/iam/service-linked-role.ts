import { ackArn, byAdoptionFields, chosenByAws, convert, defineKind, noField } from '../../mapping/index.js';

// Application Auto Scaling has an underscore in its own role names, and takes no suffix.
const CUSTOM_SUFFIX = /^(?!AWSServiceRoleForApplicationAutoScaling_)[^_]+_(.+)$/;

export default defineKind('ServiceLinkedRole', {
  facts: {
    roleName: { status: 'roleName', partOf: { arn: /[^/]+$/ } },
    service: { spec: 'awsServiceName' },
    arn: ackArn({ built: 'arn:{partition}:iam::{account}:role/aws-service-role/{service}/{roleName}', live: 'Arn' }),
  },
  identity: byAdoptionFields({ roleName: 'roleName' }),
  foundInAnyRegion: true,
  fields: {
    description: { ifOmitted: 'rewritten', default: chosenByAws },
    awsServiceName: 'ignored',
    customSuffix: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_service_linked_role',
        attributes: { id: 'arn', arn: 'arn', name: 'roleName' },
        rules: { tags: noField() },
      },
    ],
  },

  cloudformation: {
    sources: [{ type: 'AWS::IAM::ServiceLinkedRole', attributes: { Ref: 'roleName', RoleName: 'roleName' } }],
  },

  live: {
    find: [{ call: 'iam list-roles --path-prefix /aws-service-role/', each: 'Roles[].RoleName', as: 'roleName' }],
    reads: [{ call: 'iam get-role --role-name {roleName}', pick: 'Role', absent: ['NoSuchEntity'] }],
    rules: {
      Path: convert('awsServiceName', (path) => path.string()?.split('/')[2]),
      RoleName: convert('customSuffix', (name) => CUSTOM_SUFFIX.exec(name.string() ?? '')?.[1]),
    },
    match: ['awsServiceName', 'customSuffix'],
    lookups: ['iam list-roles --path-prefix /aws-service-role/{service}/'],
  },
});
