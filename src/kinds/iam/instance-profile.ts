import { bySpec, convert, defineKind, erases } from '../../mapping/index.js';
import { pathFacts } from './principal.js';

export default defineKind('InstanceProfile', {
  facts: { ...pathFacts('instance-profile'), profileID: { status: 'instanceProfileID', live: 'InstanceProfileId' } },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  changedOnlyBy: /^(aws_iam_|AWS::IAM::)/,
  fields: {
    role: { ifOmitted: erases('take the role out of the profile'), refersTo: 'iam/Role' },
    path: { ifOmitted: 'rewritten', default: '/' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_instance_profile',
        attributes: { id: 'name', name: 'name', arn: 'arn', path: 'path', unique_id: 'profileID' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::IAM::InstanceProfile',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: { InstanceProfileName: 'name', Roles: convert('role', (roles) => roles.items()[0]) },
      },
    ],
  },

  live: {
    find: [{ call: 'iam list-instance-profiles', each: 'InstanceProfiles[].InstanceProfileName', as: 'name' }],
    reads: [
      {
        call: 'iam get-instance-profile --instance-profile-name {name}',
        pick: 'InstanceProfile',
        absent: ['NoSuchEntity'],
      },
    ],
    rules: { InstanceProfileName: 'name', 'Roles.RoleName': 'role' },
  },
});
