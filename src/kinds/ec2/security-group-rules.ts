import type { Input, RuleContext, RuleResult } from '../../mapping/index.js';
import { printableText } from '../../model/value.js';
import { isGiven } from './common.js';

const PROTOCOL_NAMES = new Map([
  ['all', '-1'],
  ['1', 'icmp'],
  ['6', 'tcp'],
  ['17', 'udp'],
  ['58', 'icmpv6'],
]);
const PROTOCOLS_WITH_PORTS = new Set(['tcp', 'udp', 'icmp', 'icmpv6']);

/** One rule of the source, whatever its dialect. */
interface Permission {
  readonly protocol: Input;
  readonly fromPort: Input;
  readonly toPort: Input;
  readonly description: Input;
  readonly ipv4Ranges: readonly Input[];
  readonly ipv6Ranges: readonly Input[];
  readonly prefixLists: readonly Input[];
  readonly groups: readonly Group[];
}

interface Group {
  readonly groupID: RuleResult;
  readonly userID?: RuleResult;
}

function entryOf({ protocol, fromPort, toPort, description, ...grants }: Permission): RuleResult {
  return {
    ipProtocol: protocol,
    fromPort,
    toPort,
    ipRanges: grants.ipv4Ranges.map((cidrIP) => ({ cidrIP, description })),
    ipv6Ranges: grants.ipv6Ranges.map((cidrIPv6) => ({ cidrIPv6, description })),
    prefixListIDs: grants.prefixLists.map((prefixListID) => ({ prefixListID, description })),
    userIDGroupPairs: grants.groups.map((group) => ({ ...group, description })),
  };
}

/** Those of a rule's single-valued attributes that are set. */
function given(rule: Input, ...attributes: string[]): Input[] {
  return attributes.map((attribute) => rule.get(attribute)).filter(isGiven);
}

/** Terraform writes another account's group as `123456789012/sg-…`. */
function terraformGroup(group: Input): Group {
  if (!printableText(group.value)?.includes('/')) return { groupID: group };
  const [userID, groupID] = group.string()?.split('/') ?? [];
  return { userID, groupID };
}

/** An `ingress` or `egress` block, or an `aws_security_group_rule`. `self` is the id of the group that holds it. */
export function terraformRule(rule: Input, self: RuleResult): RuleResult {
  const groups = [...rule.get('security_groups').items(), ...given(rule, 'source_security_group_id')];
  return entryOf({
    protocol: rule.get('protocol'),
    fromPort: rule.get('from_port'),
    toPort: rule.get('to_port'),
    description: rule.get('description'),
    ipv4Ranges: rule.get('cidr_blocks').items(),
    ipv6Ranges: rule.get('ipv6_cidr_blocks').items(),
    prefixLists: rule.get('prefix_list_ids').items(),
    groups: [...groups.map(terraformGroup), ...(rule.get('self').boolean() ? [{ groupID: self }] : [])],
  });
}

/** An `aws_vpc_security_group_ingress_rule` or `_egress_rule`. */
export function terraformVpcRule(rule: Input): RuleResult {
  return entryOf({
    protocol: rule.get('ip_protocol'),
    fromPort: rule.get('from_port'),
    toPort: rule.get('to_port'),
    description: rule.get('description'),
    ipv4Ranges: given(rule, 'cidr_ipv4'),
    ipv6Ranges: given(rule, 'cidr_ipv6'),
    prefixLists: given(rule, 'prefix_list_id'),
    groups: given(rule, 'referenced_security_group_id').map(terraformGroup),
  });
}

export function cloudFormationRule(rule: Input): RuleResult {
  // AWS answers with a group's id, so a name is of use only as a reference to the group.
  const named = given(rule, 'SourceSecurityGroupName').map((name) =>
    name.value?.refersTo?.attribute === 'Ref' ? name : name.refuse('names a group whose id only discovery can give'),
  );
  const groups = [...given(rule, 'SourceSecurityGroupId', 'DestinationSecurityGroupId'), ...named];
  return entryOf({
    protocol: rule.get('IpProtocol'),
    fromPort: rule.get('FromPort'),
    toPort: rule.get('ToPort'),
    description: rule.get('Description'),
    ipv4Ranges: given(rule, 'CidrIp'),
    ipv6Ranges: given(rule, 'CidrIpv6'),
    prefixLists: given(rule, 'SourcePrefixListId', 'DestinationPrefixListId'),
    groups: groups.map((groupID) => ({ groupID, userID: rule.get('SourceSecurityGroupOwnerId') })),
  });
}

/**
 * One entry for each protocol and port range, as AWS reports them. Once anything differs, the controller revokes
 * every entry that is written any other way before it authorises it again.
 */
export function inAwsShape(rules: Input, _: Input, context: RuleContext): RuleResult {
  const byRange = new Map<string, [Input, ...Input[]]>();
  for (const rule of rules.items()) {
    const protocol = protocolOf(rule);
    const ports = PROTOCOLS_WITH_PORTS.has(protocol) ? ['fromPort', 'toPort'] : [];
    const range = [protocol, ...ports.map((port) => portOf(rule.get(port)))].join('/');
    const earlier = byRange.get(range);
    if (earlier) earlier.push(rule);
    else byRange.set(range, [rule]);
  }
  return [...byRange.values()].map((alike) => merged(alike, context));
}

/** Ports only group the rules, so they are not read in a way that ties the whole list to them. */
function portOf(port: Input): string {
  return (port.value?.is === 'number' && printableText(port.value)) || String(port.number() ?? -1);
}

function protocolOf(rule: Input): string {
  const protocol = rule.get('ipProtocol').string()?.toLowerCase() ?? rule.refuse('has no protocol');
  return PROTOCOL_NAMES.get(protocol) ?? protocol;
}

function merged(rules: readonly [Input, ...Input[]], context: RuleContext): RuleResult {
  const [first] = rules;
  const ipProtocol = protocolOf(first);
  const grants = {
    ipRanges: grantsIn(rules, 'ipRanges', 'cidrIP'),
    ipv6Ranges: grantsIn(rules, 'ipv6Ranges', 'cidrIPv6'),
    prefixListIDs: grantsIn(rules, 'prefixListIDs', 'prefixListID'),
    userIDGroupPairs: grantsIn(rules, 'userIDGroupPairs', 'groupID').map((pair) => withOwner(pair, context)),
  };
  // AWS stores nothing for a rule that grants nothing.
  if (context.layer !== 'live' && Object.values(grants).every((list) => list.length === 0)) return undefined;
  const ports = { fromPort: first.get('fromPort'), toPort: first.get('toPort') };
  return { ipProtocol, ...(PROTOCOLS_WITH_PORTS.has(ipProtocol) ? ports : {}), ...grants };
}

/** State holds a rule twice, in the group and in the rule's own resource. */
function grantsIn(rules: readonly Input[], list: string, target: string): Input[] {
  const byTarget = new Map<string | Input, Input>();
  for (const grant of rules.flatMap((rule) => rule.get(list).items())) {
    const key = printableText(grant.get(target).value) ?? grant;
    if (!byTarget.has(key)) byTarget.set(key, grant);
  }
  return [...byTarget.values()];
}

/** AWS names the owner of every group that a rule refers to. */
function withOwner(pair: Input, { layer, text }: RuleContext): RuleResult {
  if (layer === 'live' || pair.has('userID')) return pair;
  return { ...Object.fromEntries(pair.entries()), userID: printableText(text('{account}')) };
}
