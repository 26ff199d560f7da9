import { prove } from '../harness/prove.js';

prove({
  name: 'a hub VPC and what connects to it',
  folder: 'test/kinds/fixtures/ec2-extras/terraform',
  flavour: 'terraform',
  runs: [
    { evidence: 'discovery', unconfirmed: true },
    { evidence: 'trust-source', unconfirmed: true, notReady: { 'aws_launch_template.worker': /add a new one/ } },
  ],
});
