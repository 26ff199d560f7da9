import { all, byAdoptionFields, defineKind, erases, noField } from '../../mapping/index.js';
import { eachFileSystem, FILE_SYSTEM, UNTIL_DISCOVERED } from './common.js';

export default defineKind('MountTarget', {
  facts: { fileSystemID: FILE_SYSTEM, id: { status: 'mountTargetID' }, ipAddress: { live: 'IpAddress' } },
  identity: byAdoptionFields({ fileSystemID: 'fileSystemID', mountTargetID: 'id' }),
  fields: {
    fileSystemID: { refersTo: 'efs/FileSystem' },
    securityGroups: {
      ifOmitted: erases('detach the security groups that are not listed'),
      refersTo: 'ec2/SecurityGroup',
    },
    ipAddress: 'ignored',
    subnetID: { ifOmitted: 'ignored', refersTo: 'ec2/Subnet' },
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_efs_mount_target',
        attributes: { id: 'id', file_system_id: 'fileSystemID', ip_address: 'ipAddress' },
        rules: all(['ip_address_type', 'ipv6_address'], noField()),
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EFS::MountTarget',
        attributes: { Ref: 'id', IpAddress: 'ipAddress' },
        rules: all(['IpAddressType', 'Ipv6Address'], noField()),
      },
    ],
  },

  live: {
    find: [
      eachFileSystem('fileSystemID'),
      {
        call: 'efs describe-mount-targets --file-system-id {fileSystemID}',
        each: 'MountTargets[].MountTargetId',
        as: 'id',
      },
    ],
    reads: [
      {
        call: 'efs describe-mount-targets --mount-target-id {id}',
        pick: 'MountTargets[0]',
        absent: ['MountTargetNotFound'],
      },
      {
        as: 'SecurityGroups',
        call: 'efs describe-mount-target-security-groups --mount-target-id {id}',
        pick: 'SecurityGroups',
      },
    ],
    match: ['fileSystemID', 'subnetID'],
  },
});
