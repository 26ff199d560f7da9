import { prove } from '../harness/prove.js';

const BUCKET = ['--bucket', 'acme-reports'];
const BLOCKS = 'BlockPublicAcls=true,IgnorePublicAcls=true,BlockPublicPolicy=true,RestrictPublicBuckets=true';
const OWNERSHIP = 'Rules=[{ObjectOwnership=BucketOwnerEnforced}]';
const AGED = /AWS chose it at deployment/;
const SEND = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: 'sqs:SendMessage', Resource: '*' }] };

prove({
  name: 'storage, messaging and identity',
  folder: 'test/lab/proof/fixtures/core-stack',
  flavour: 'cloudformation',
  async setUp({ aws }) {
    // moto keeps a stack's inline policy as a Python object, where AWS has JSON.
    await aws(
      'iam',
      'put-role-policy',
      '--role-name=web',
      '--policy-name=send',
      `--policy-document=${JSON.stringify(SEND)}`,
    );
    // AWS gives a new bucket these; moto does not.
    await aws('s3api', 'put-public-access-block', ...BUCKET, '--public-access-block-configuration', BLOCKS);
    await aws('s3api', 'put-bucket-ownership-controls', ...BUCKET, '--ownership-controls', OWNERSHIP);
  },
  uncheckedIds: { 'Alerts.Subscription[0]': 'A stack does not list the subscriptions inside a topic.' },
  runs: [
    {
      evidence: 'trust-source',
      notReady: { 'Alerts.Subscription[0]': /Its arn is unknown/, Alerts: AGED, Orders: AGED, Dead: AGED },
    },
    { evidence: 'discovery' },
  ],
});
