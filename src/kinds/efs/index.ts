import { defineService } from '../../mapping/index.js';
import accessPoint from './access-point.js';
import fileSystem from './file-system.js';
import mountTarget from './mount-target.js';

export default defineService('efs', {
  tier: 'data',
  kinds: [accessPoint, fileSystem, mountTarget],
  iam: {
    prefix: 'elasticfilesystem',
    actions: {
      'describe-mount-target-security-groups': [
        'DescribeMountTargetSecurityGroups',
        'ec2:DescribeNetworkInterfaceAttribute',
      ],
    },
  },
});
