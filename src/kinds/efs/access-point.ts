import { ackArn, byAdoptionFields, defineKind, toolOnly } from '../../mapping/index.js';
import { eachFileSystem, FILE_SYSTEM } from './common.js';

export default defineKind('AccessPoint', {
  facts: {
    fileSystemID: FILE_SYSTEM,
    id: { status: 'accessPointID' },
    arn: ackArn({
      built: 'arn:{partition}:elasticfilesystem:{region}:{account}:access-point/{id}',
      live: 'AccessPointArn',
    }),
  },
  identity: byAdoptionFields({ fileSystemID: 'fileSystemID', accessPointID: 'id' }),
  fields: {
    fileSystemID: { refersTo: 'efs/FileSystem' },

    // The controller updates nothing but the tags.
    posixUser: 'ignored',
    rootDirectory: 'ignored',
  },

  terraform: {
    sources: [{ type: 'aws_efs_access_point', attributes: { id: 'id', arn: 'arn', file_system_id: 'fileSystemID' } }],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EFS::AccessPoint',
        attributes: { Ref: 'id', AccessPointId: 'id', Arn: 'arn' },
        tags: 'AccessPointTags',
        rules: { ClientToken: toolOnly('It only keeps the access point from being created twice.') },
      },
    ],
  },

  live: {
    find: [
      eachFileSystem('fileSystemID'),
      {
        call: 'efs describe-access-points --file-system-id {fileSystemID}',
        each: 'AccessPoints[].AccessPointId',
        as: 'id',
      },
    ],
    reads: [
      {
        call: 'efs describe-access-points --access-point-id {id}',
        pick: 'AccessPoints[0]',
        absent: ['AccessPointNotFound'],
      },
    ],
    match: ['fileSystemID', 'rootDirectory.path'],
  },
});
