import {
  ackArn,
  byAdoptionFields,
  fromKey,
  type Kind,
  type Live,
  type Rules,
  type Source,
  untilDiscovered,
} from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered('The controller compares it with what WAF filled in.');

/** How every WAF resource is identified. `type` is its word in an ARN. */
export function wafIdentity(type: string): Pick<Kind, 'facts' | 'identity'> {
  return {
    facts: {
      scope: { spec: 'scope' },
      name: { spec: 'name', partOf: { arn: new RegExp(`(?<=/${type}/)[^/]+`) } },
      id: { status: 'id', partOf: { arn: /[^/]+$/ } },
      arn: ackArn({ live: 'ARN' }),
    },
    identity: byAdoptionFields({ scope: 'scope', name: 'name', id: 'id' }),
  };
}

export function terraformSource(type: string, rules: Rules = {}): Source {
  return {
    type,
    attributes: { id: 'id', arn: 'arn', name: 'name', scope: 'scope' },
    physicalId: ['{id}/{name}/{scope}'],
    rules,
  };
}

export function cloudFormationSource(type: string, rules: Rules = {}): Source {
  return { type, attributes: { Id: 'id', Arn: 'arn' }, physicalId: ['{name}|{id}|{scope}'], rules };
}

/** `noun` is the resource's word in the CLI's operations, and `member` its word in their replies. */
export function wafLive(noun: string, member: string, rules: Rules = {}): Live {
  const list = `wafv2 list-${noun}s --scope {scope}`;
  const get = `wafv2 get-${noun} --scope {scope} --name {name} --id {id}`;
  return {
    find: [
      { call: list, each: `${member}s[].Name`, as: 'name' },
      { call: list, each: `${member}s[].Id`, as: 'id' },
    ],
    reads: [
      { call: get, pick: member, absent: ['WAFNonexistentItemException'] },
      {
        as: 'Tags',
        call: 'wafv2 list-tags-for-resource --resource-arn {arn}',
        pick: 'TagInfoForResource.TagList',
        using: { call: get, each: `${member}.ARN`, as: 'arn' },
      },
    ],
    rules: { ...rules, Id: fromKey('scope') },
  };
}
