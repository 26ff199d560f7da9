import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { prove } from '../harness/prove.js';

const SERVICES = ['dynamodb', 'ecr', 'iam', 'kms', 's3', 'secretsmanager', 'sns', 'sqs', 'ssm'];
const UNSEEN = /No evidence shows/;
const SHARED = /others also write to|No evidence shows/;

// One root for all the fixtures, since most of a deployment is waiting.
const folder = mkdtempSync(join(process.env.ACK_LAB_RUN, 'core-'));
for (const service of SERVICES) {
  cpSync(`test/kinds/fixtures/${service}/terraform/main.tf`, join(folder, `${service}.tf`));
}

prove({
  name: 'storage, messaging, identity and secrets',
  folder,
  flavour: 'terraform',
  runs: [
    { evidence: 'trust-source' },
    { evidence: 'discovery' },
    {
      evidence: 'state',
      notReady: {
        'aws_dynamodb_table.locks': UNSEEN,
        'aws_dynamodb_table.orders': UNSEEN,
        'aws_ecr_repository.tools': UNSEEN,
        'aws_s3_bucket.assets': UNSEEN,
        'aws_iam_role.web': SHARED,
        'aws_iam_user.deployer': SHARED,
        'aws_iam_group.analysts': SHARED,
      },
    },
  ],
});
