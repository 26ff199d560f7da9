import { describe, expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { heldFor, planOf, READY, template } from './support.js';

it('maps both dialects alike, empty actions included', async () => {
  const { terraform } = await expectDialectsToAgree('wafv2', {
    'aws_wafv2_ip_set.office': 'Office',
    'aws_wafv2_rule_group.geo': 'Geo',
    'aws_wafv2_web_acl.edge': 'Edge',
  });
  const { defaultAction, rules } = terraform.object('aws_wafv2_web_acl.edge').spec;
  expect([defaultAction, rules[0].overrideAction]).toEqual([{ allow: {} }, { none: {} }]);
});

it('writes no rules rather than some of them', async () => {
  const Rules = [{ Name: 'plain' }, { Name: 'nested', Statement: { NotStatement: { Statement: {} } } }];
  const { object } = await planOf(template({ Edge: ['AWS::WAFv2::WebACL', { Name: 'edge', Rules }] }));
  expect(object('Edge').spec).toEqual({ name: 'edge' });
  expect(JSON.stringify(object('Edge').findings)).toContain('NotStatement');
});

it('finds an IP set by its name', async () => {
  const set = { Name: 'office', Id: 'i1', ARN: 'arn:aws:wafv2:eu-west-1:123456789012:regional/ipset/office/i1' };
  const found = await afterDiscovery('wafv2', 'aws_wafv2_ip_set.office', {
    'wafv2 list-ip-sets --scope REGIONAL': { IPSets: [set, { Name: 'other', Id: 'i2' }] },
    'wafv2 get-ip-set --scope REGIONAL --name office --id i1': {
      IPSet: { ...set, IPAddressVersion: 'IPV4', Addresses: [] },
    },
    'wafv2 get-ip-set --scope REGIONAL --name office --id i2': 'WAFNonexistentItemException',
    [`wafv2 list-tags-for-resource --resource-arn ${set.ARN}`]: { TagInfoForResource: { TagList: [] } },
  });
  expect(found).toMatchObject({ verdict: 'ready', spec: { addresses: [] } });
});

describe('after discovery', () => {
  const VisibilityConfig = { SampledRequestsEnabled: false, CloudWatchMetricsEnabled: false, MetricName: 'm' };

  function deployed(address, noun, member, settings) {
    const Name = address.split('.')[1];
    const ARN = `arn:aws:wafv2:eu-west-1:123456789012:regional/${member.toLowerCase()}/${Name}/i1`;
    const summary = { Name, Id: 'i1', ARN };
    return afterDiscovery('wafv2', address, {
      [`wafv2 list-${noun}s --scope REGIONAL`]: { [`${member}s`]: [summary] },
      [`wafv2 get-${noun} --scope REGIONAL --name ${Name} --id i1`]: {
        [member]: { ...summary, VisibilityConfig, ...settings },
      },
      [`wafv2 list-tags-for-resource --resource-arn ${ARN}`]: { TagInfoForResource: { TagList: [] } },
    });
  }

  it('holds a rule group that has rules', async () => {
    const groupWith = (Rules) =>
      deployed('aws_wafv2_rule_group.geo', 'rule-group', 'RuleGroup', { Capacity: 5, Rules });
    const Statement = { GeoMatchStatement: { CountryCodes: ['AQ'] } };
    const rule = { Name: 'geo', Priority: 1, Action: { Block: {} }, Statement, VisibilityConfig };
    expect(await groupWith([rule])).toMatchObject(heldFor('replace them all'));
    expect(await groupWith([])).toMatchObject(READY);
  });

  it('holds a web ACL even without rules', async () => {
    const settings = { DefaultAction: { Allow: {} }, Rules: [] };
    const { verdict, reasons } = await deployed('aws_wafv2_web_acl.edge', 'web-acl', 'WebACL', settings);
    expect(verdict).toBe('observe');
    expect(reasons).toContainEqual(expect.stringContaining('compares rules and logging'));
  });
});
