import { prove } from '../harness/prove.js';

const SHARED = /others also write to/;
const UNSEEN = /No evidence shows/;

prove({
  name: 'a VPC with public and private subnets and NAT',
  folder: 'test/kinds/fixtures/ec2/terraform',
  flavour: 'terraform',
  runs: [
    { evidence: 'discovery' },
    { evidence: 'trust-source' },
    {
      evidence: 'state',
      notReady: {
        'aws_vpc.main': SHARED,
        'aws_internet_gateway.main': UNSEEN,
        'aws_route_table.public': SHARED,
        'aws_route_table.private': SHARED,
        'aws_security_group.web': SHARED,
        'aws_security_group.database': SHARED,
      },
    },
  ],
});

prove({
  name: 'a VPC with public and private subnets and NAT',
  folder: 'test/kinds/fixtures/ec2/cloudformation',
  flavour: 'cloudformation',
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source' }],
});
