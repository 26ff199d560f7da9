import { prove } from '../harness/prove.js';

prove({
  name: 'a prefix list and an endpoint service, each changed by hand',
  folder: 'test/lab/proof/fixtures/ec2-sharing',
  flavour: 'terraform',
  async before({ aws }) {
    const subnet = await aws<string>('ec2', 'describe-subnets', '--query', 'Subnets[0].SubnetId');
    await aws('elbv2', 'create-load-balancer', '--name', 'orders', '--type', 'network', '--subnets', subnet);
  },
  async setUp({ aws, idOf }) {
    const list = ['--prefix-list-id', idOf('aws_ec2_managed_prefix_list.offices'), '--current-version', '1'];
    // Unless it is repeated, moto forgets the name.
    const change = ['--prefix-list-name', 'offices', '--add-entries', 'Cidr=203.0.113.0/24,Description=Hull'];
    await aws('ec2', 'modify-managed-prefix-list', ...list, ...change);
    const service = ['--service-id', idOf('aws_vpc_endpoint_service.orders')];
    const principal = ['--add-allowed-principals', 'arn:aws:iam::111122223333:root'];
    await aws('ec2', 'modify-vpc-endpoint-service-permissions', ...service, ...principal);
  },
  runs: [{ evidence: 'state+discovery' }],
});
