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
  // moto's CloudFormation leaves these parts of the template out.
  async setUp({ aws, idOf }) {
    const ec2 = (command: string): Promise<unknown> => aws('ec2', ...command.split(' '));
    const office = 'IpProtocol=tcp,FromPort=443,ToPort=443,IpRanges=[{CidrIp=192.0.2.0/24,Description=Office}]';
    const web = `--group-id ${idOf('WebGroup')}`;
    await Promise.all([
      ec2(`modify-subnet-attribute --subnet-id ${idOf('PublicSubnet')} --map-public-ip-on-launch`),
      ec2(`associate-route-table --subnet-id ${idOf('PublicSubnet')} --route-table-id ${idOf('PublicTable')}`),
      ec2(`associate-route-table --subnet-id ${idOf('PrivateSubnet')} --route-table-id ${idOf('PrivateTable')}`),
      ec2(`revoke-security-group-ingress ${web} --protocol tcp --port 443 --cidr 192.0.2.0/24`),
    ]);
    await ec2(`authorize-security-group-ingress ${web} --ip-permissions ${office}`);
  },
  runs: [
    { evidence: 'discovery' },
    {
      evidence: 'trust-source',
      notReady: {
        // The stack knows the address by its IP alone.
        NatAddress: /Its id is unknown/,
        Nat: /needs discovery/,
        // moto makes no such children, and the stack's listing shows it.
        Vpc: /has no AWS::EC2::VPCCidrBlock/,
        DatabaseGroup: /has no AWS::EC2::SecurityGroupEgress/,
      },
    },
  ],
});
