import { prove } from '../harness/prove.js';

prove({
  name: 'a hub VPC and what connects to it',
  folder: 'test/kinds/fixtures/ec2-extras/terraform',
  flavour: 'terraform',
  before: ({ aws }) => aws('s3api', 'create-bucket', '--bucket', 'hub-flow-logs', '--region', 'us-east-1'),
  runs: [
    { evidence: 'discovery' },
    { evidence: 'trust-source', notReady: { 'aws_launch_template.worker': /add a new one/ } },
  ],
});
