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
