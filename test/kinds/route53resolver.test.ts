import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { ACK_TAGS, expectDialectsToAgree } from './deployed.js';
import { heldFor, planOf, READY, stateOf, template } from './support.js';

const RULE = 'aws_route53_resolver_rule.corp';
const TYPE = 'AWS::Route53Resolver';
const tagsOf = (resource: string) =>
  `route53resolver list-tags-for-resource --resource-arn arn:aws:route53resolver:eu-west-1:123456789012:${resource}`;

it('is the same in both dialects, with a final dot and a port as AWS reports them', async () => {
  const { terraform } = await expectDialectsToAgree('route53resolver', {
    'aws_route53_resolver_endpoint.outbound': 'Outbound',
    [RULE]: 'Corp',
    'aws_route53_resolver_rule_association.corp': 'Forwarded',
    'aws_route53_resolver_query_log_config.queries': 'Queries',
    'aws_route53_resolver_query_log_config_association.logged': 'Logged',
  });
  expect(terraform.object(RULE).spec).toMatchObject({
    domainName: 'corp.example.com.',
    targetIPs: [{ ip: '192.0.2.53', port: 53 }],
    resolverEndpointRef: { from: { name: 'outbound' } },
  });
});

describe('ResolverEndpoint', () => {
  const IpAddresses = [{ SubnetId: 'subnet-0a' }, { SubnetId: 'subnet-0b' }];
  const settings = { Direction: 'INBOUND', SecurityGroupIds: ['sg-0a'] };

  it.each([
    [ACK_TAGS, READY],
    [[], heldFor('Adding its own tags')],
  ])("has the addresses that AWS chose, in AWS's order, with the tags %j", async (Tags, expected) => {
    const replies = {
      'route53resolver list-resolver-endpoints': { ResolverEndpoints: [{ Id: 'in' }] },
      'route53resolver get-resolver-endpoint --resolver-endpoint-id in': { ResolverEndpoint: settings },
      'route53resolver list-resolver-endpoint-ip-addresses --resolver-endpoint-id in': {
        IpAddresses: [
          { IpId: 'rni-2', SubnetId: 'subnet-0b', Ip: '10.0.2.7', Status: 'ATTACHED' },
          { IpId: 'rni-1', SubnetId: 'subnet-0a', Ip: '10.0.1.9', Status: 'ATTACHED' },
        ],
      },
      [tagsOf('resolver-endpoint/in')]: { Tags },
    };
    const files = template({ In: [`${TYPE}::ResolverEndpoint`, { ...settings, IpAddresses }] });
    const { entry, object } = await planOf(files, { discovered: discovered(replies) });
    expect(entry('In')).toMatchObject(expected);
    expect(object('In').spec.ipAddresses).toEqual([
      { subnetID: 'subnet-0b', ip: '10.0.2.7' },
      { subnetID: 'subnet-0a', ip: '10.0.1.9' },
    ]);
  });
});

describe('ResolverRule', () => {
  const settings = { DomainName: 'example.com.', RuleType: 'FORWARD', TargetIps: [{ Ip: '192.0.2.45', Port: 53 }] };
  const Corp = [`${TYPE}::ResolverRule`, settings];
  const Link = [`${TYPE}::ResolverRuleAssociation`, { ResolverRuleId: { Ref: 'Corp' }, VPCId: 'vpc-0' }];
  const vpcs = (count: number) =>
    Array.from({ length: count }, (_, n) => ({ Id: `a${n}`, ResolverRuleId: 'rr', VPCId: `vpc-${n}` }));

  function found(resources, { rule = {}, associations = vpcs(2), ...options } = {}) {
    const LIST = 'route53resolver list-resolver-rule-associations';
    const replies = {
      'route53resolver get-resolver-rule --resolver-rule-id rr': { ResolverRule: { ...settings, ...rule } },
      [`${LIST} --filters Name=ResolverRuleId,Values=rr`]: { ResolverRuleAssociations: associations },
      [LIST]: { ResolverRuleAssociations: associations },
      [tagsOf('resolver-rule/rr')]: { Tags: [] },
    };
    return planOf(template(resources), { identifiers: { Corp: 'rr' }, discovered: discovered(replies), ...options });
  }

  it('lists every VPC that is associated, but for one that is leaving', async () => {
    const associations = [...vpcs(2), { VPCId: 'vpc-9', Status: 'DELETING' }];
    expect((await found({ Corp }, { associations })).object('Corp')).toMatchObject({
      ...READY,
      spec: { associations: [{ vpcID: 'vpc-0' }, { vpcID: 'vpc-1' }] },
    });
  });

  it("is never ready on the source's word, which does not show them", async () => {
    const { entry } = await planOf(template({ Corp: [Corp[0], { ...settings, Name: 'corp' }] }), {
      identifiers: { Corp: 'rr' },
      trustSource: true,
    });
    expect(entry('Corp')).toMatchObject(heldFor('would disassociate them'));
  });

  it('would undo the work of association objects, unless that drift is ignored', async () => {
    const { entry, object } = await found({ Corp, Link });
    expect(entry('Corp')).toMatchObject(heldFor('A ResolverRuleAssociation (Link)'));
    expect([object('Link').verdict, object('Link').facts.get('id')]).toEqual(['ready', 'a0']);

    const ignoring = await found({ Corp, Link }, { ignoreDrift: true, associations: vpcs(31) });
    expect(ignoring.object('Corp')).toMatchObject({ ...READY, ignoredDrift: ['associations'] });
  });

  it.each([
    [{ associations: vpcs(30) }, READY],
    [{ associations: vpcs(31) }, heldFor('one page of associations')],
    [{ rule: { TargetIps: [{ Ip: '192.0.2.45', Port: 53, Protocol: 'Do53' }] } }, READY],
    [{ rule: { TargetIps: [{ Ip: '192.0.2.45', Port: 443, Protocol: 'DoH' }] } }, heldFor('DNS over HTTPS')],
    [{ rule: { ShareStatus: 'SHARED_BY_ME' } }, READY],
    [{ rule: { ShareStatus: 'SHARED_WITH_ME' } }, { verdict: 'skipped' }],
  ])('case %#', async (deployed, expected) => {
    expect((await found({ Corp }, deployed)).entry('Corp')).toMatchObject(expected);
  });

  it.each([
    [1, READY],
    [2, heldFor('an order of its own')],
  ])('with %i targets in state', async (count, expected) => {
    const target_ip = ['192.0.2.1', '192.0.2.2'].slice(0, count).map((ip) => ({ ip, ipv6: '', port: 53 }));
    const stored = {
      id: 'rr',
      name: '',
      domain_name: 'example.com',
      rule_type: 'FORWARD',
      resolver_endpoint_id: 'out',
    };
    const state = stateOf({
      [RULE]: { ...stored, target_ip, tags_all: {} },
      'aws_route53_resolver_rule_association.corp': { id: 'a0', name: '', resolver_rule_id: 'rr', vpc_id: 'vpc-0' },
    });
    const source = `
      resource "aws_route53_resolver_rule" "corp" {}
      resource "aws_route53_resolver_rule_association" "corp" {}`;
    const { entry, object } = await planOf({ 'main.tf': source, ...state }, { ignoreDrift: true });
    expect(entry(RULE)).toMatchObject(expected);
    expect(object(RULE).spec.domainName).toBe('example.com.');
    expect(entry('aws_route53_resolver_rule_association.corp')).toMatchObject(READY);
  });
});

it.each([
  [{ Name: 'corp' }, READY],
  [{}, heldFor('may have made one up')],
])("an association with %j, on the source's word", async (name, expected) => {
  const files = template({
    Link: [`${TYPE}::ResolverRuleAssociation`, { ...name, ResolverRuleId: 'rr', VPCId: 'vpc-0' }],
  });
  expect((await planOf(files, { identifiers: { Link: 'a0' }, trustSource: true })).entry('Link')).toMatchObject(
    expected,
  );
});

describe('ResolverQueryLogConfig', () => {
  const settings = { Name: 'queries', DestinationArn: 'arn:aws:s3:::dns-logs' };
  const files = template({
    Queries: [`${TYPE}::ResolverQueryLoggingConfig`, settings],
    Logged: [
      `${TYPE}::ResolverQueryLoggingConfigAssociation`,
      { ResolverQueryLogConfigId: { Ref: 'Queries' }, ResourceId: 'vpc-0b' },
    ],
  });
  const replies = (ShareStatus: string) =>
    discovered({
      'route53resolver list-resolver-query-log-configs': { ResolverQueryLogConfigs: [{ Id: 'rqlc', ShareStatus }] },
      'route53resolver get-resolver-query-log-config --resolver-query-log-config-id rqlc': {
        ResolverQueryLogConfig: { ...settings, ShareStatus },
      },
      [tagsOf('resolver-query-log-config/rqlc')]: { Tags: [] },
      'route53resolver list-resolver-query-log-config-associations': {
        ResolverQueryLogConfigAssociations: ['0a', '0b'].map((id) => ({
          Id: `rqlca-${id}`,
          ResolverQueryLogConfigId: 'rqlc',
          ResourceId: `vpc-${id}`,
        })),
      },
    });

  it('is found by its name, and its association by the VPC', async () => {
    const { object } = await planOf(files, { discovered: replies('NOT_SHARED') });
    expect(['Queries', 'Logged'].map(object).map(({ verdict, facts }) => [verdict, facts.get('id')])).toEqual([
      ['ready', 'rqlc'],
      ['ready', 'rqlca-0b'],
    ]);
  });

  it('is skipped if another account shares it with this one', async () => {
    const { entry } = await planOf(files, { identifiers: { Queries: 'rqlc' }, discovered: replies('SHARED_WITH_ME') });
    expect(entry('Queries')).toMatchObject({ verdict: 'skipped', reasons: [expect.stringContaining('does not own')] });
  });
});
