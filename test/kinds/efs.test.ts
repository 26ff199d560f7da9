import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { heldFor, READY } from './support.js';

it('maps both dialects alike', async () => {
  const { terraform } = await expectDialectsToAgree('efs', {
    'aws_efs_file_system.files': 'Files',
    'aws_efs_mount_target.a': 'A',
    'aws_efs_access_point.app': 'App',
  });
  expect(terraform.object('aws_efs_file_system.files').spec.backupPolicy).toEqual({ status: 'ENABLED' });
});

function filesWith(replication) {
  const listing = { FileSystems: [{ FileSystemId: 'fs-1', Encrypted: true, Tags: [{ Key: 'Name', Value: 'files' }] }] };
  return afterDiscovery('efs', 'aws_efs_file_system.files', {
    'efs describe-file-systems': listing,
    'efs describe-file-systems --file-system-id fs-1': listing,
    'efs describe-file-system-policy --file-system-id fs-1': 'PolicyNotFound',
    'efs describe-backup-policy --file-system-id fs-1': { BackupPolicy: { Status: 'ENABLED' } },
    'efs describe-lifecycle-configuration --file-system-id fs-1': {
      LifecyclePolicies: [{ TransitionToIA: 'AFTER_7_DAYS' }],
    },
    'efs describe-replication-configurations --file-system-id fs-1': replication,
  });
}

it('writes lifecycle policies as the controller reads them', async () => {
  const { verdict, spec } = await filesWith('ReplicationNotFound');
  expect(verdict).toBe('ready');
  expect(spec.lifecyclePolicies).toEqual([
    { transitionToArchive: '', transitionToIA: 'AFTER_7_DAYS', transitionToPrimaryStorageClass: '' },
  ]);
});

it('holds a file system that is replicated', async () => {
  const Destinations = [{ Status: 'ENABLED', FileSystemId: 'fs-2', Region: 'eu-central-1' }];
  const Replications = [{ SourceFileSystemId: 'fs-1', Destinations }];
  expect(await filesWith({ Replications })).toMatchObject(heldFor('end the replication'));
  expect(await filesWith('ReplicationNotFound')).toMatchObject(READY);
});
