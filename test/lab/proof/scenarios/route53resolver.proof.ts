import { prove } from '../harness/prove.js';

const RULE = 'aws_route53_resolver_rule.corp';

prove({
  name: 'forwarding and query logs, and a VPC that is associated a week later',
  folder: 'test/kinds/fixtures/route53resolver/terraform',
  flavour: 'terraform',
  deploysThroughProxy: true,
  aWeekLater: [
    {
      address: RULE,
      field: 'associations',
      async make({ aws, idOf }) {
        const vpc = await aws<string>('ec2', 'create-vpc', '--cidr-block', '10.1.0.0/16', '--query', 'Vpc.VpcId');
        const association = ['--name', 'later', '--resolver-rule-id', idOf(RULE), '--vpc-id', vpc];
        await aws('route53resolver', 'associate-resolver-rule', ...association);
      },
      read: () => 'route53resolver list-resolver-rule-associations --query ResolverRuleAssociations[].VPCId',
    },
  ],
  runs: [
    { evidence: 'discovery', writers: 'ignore-drift' },
    { evidence: 'state+discovery', writers: 'takeOver' },
  ],
});
