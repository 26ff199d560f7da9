import { prove } from '../harness/prove.js';

prove({
  name: 'a queue and its role',
  folder: 'test/lab/proof/fixtures/basics',
  flavour: 'terraform',
  runs: [
    { evidence: 'state', notReady: { 'aws_iam_role.worker': /others also write to/ } },
    { evidence: 'trust-source' },
    { evidence: 'discovery' },
  ],
});

prove({
  name: 'a queue and its role, changed by hand',
  folder: 'test/lab/proof/fixtures/basics',
  flavour: 'terraform',
  async setUp({ aws, idOf }) {
    const policy = 'arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess';
    await aws('iam', 'attach-role-policy', '--role-name', 'worker', '--policy-arn', policy);
    const queue = ['--queue-url', idOf('aws_sqs_queue.jobs')];
    await aws('sqs', 'set-queue-attributes', ...queue, '--attributes', 'DelaySeconds=15');
    await aws('sqs', 'tag-queue', ...queue, '--tags', 'CostCentre=42');
  },
  runs: [{ evidence: 'logs' }, { evidence: 'discovery' }],
});
