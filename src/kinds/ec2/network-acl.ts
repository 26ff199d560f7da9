import {
  byAdoptionFields,
  type CheckContext,
  chosenByAws,
  convert,
  defineKind,
  erases,
  type Input,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
  type Writer,
} from '../../mapping/index.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { type Json, textAt } from '../../model/json.js';
import { hasSameItems } from '../common-rules.js';
import { FIREWALL_MANAGER } from '../common-writers.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const acls = listing('describe-network-acls', 'NetworkAcls[]', 'NetworkAclId');

const FINAL_IPV4_DENY = 32767;
const PROTOCOL_NUMBERS = new Map([
  ['all', '-1'],
  ['icmp', '1'],
  ['tcp', '6'],
  ['udp', '17'],
  ['esp', '50'],
  ['ah', '51'],
  ['icmpv6', '58'],
  ['ipv6-icmp', '58'],
]);

/** An entry that differs from AWS's form in any way is deleted before its replacement is tried. */
function inAwsShape(entries: Input, _: Input, { layer }: RuleContext): RuleResult {
  const byNumber = new Map<string, RuleResult>();
  for (const entry of entries.items()) {
    const ruleNumber = entry.get('ruleNumber').number() ?? entry.refuse('has no rule number');
    const egress = entry.get('egress').boolean() ?? false;
    const key = `${egress}/${ruleNumber}`;
    // State holds an entry twice, in the ACL and in the entry's own resource.
    if (ruleNumber === FINAL_IPV4_DENY || byNumber.has(key)) continue;
    byNumber.set(key, layer === 'live' ? entry : { ...asStored(entry), egress, ruleNumber });
  }
  return [...byNumber.values()];
}

function asStored(entry: Input): Record<string, RuleResult> {
  const spelt = entry.get('protocol').string()?.toLowerCase() ?? '';
  const protocol = PROTOCOL_NUMBERS.get(spelt) ?? spelt;
  if (!/^-?\d+$/.test(protocol)) entry.refuse('names a protocol whose number only discovery can give');
  const icmp = {
    code: entry.get('icmpTypeCode.code').number() ?? 0,
    type_: entry.get('icmpTypeCode.type_').number() ?? 0,
  };
  return {
    protocol,
    ruleAction: entry.get('ruleAction').string()?.toLowerCase(),
    cidrBlock: entry.get('cidrBlock'),
    ipv6CIDRBlock: entry.get('ipv6CIDRBlock'),
    portRange: protocol === '6' || protocol === '17' ? entry.get('portRange') : undefined,
    icmpTypeCode: protocol === '1' || protocol === '58' ? icmp : undefined,
  };
}

function terraformEntry(rule: Input, egress: RuleResult, ruleNumber: Input, ruleAction: Input): RuleResult {
  return {
    egress,
    ruleNumber,
    ruleAction,
    protocol: rule.get('protocol'),
    cidrBlock: rule.get('cidr_block'),
    ipv6CIDRBlock: rule.get('ipv6_cidr_block'),
    portRange: { from: rule.get('from_port'), to: rule.get('to_port') },
    icmpTypeCode: { code: rule.get('icmp_code'), type_: rule.get('icmp_type') },
  };
}

function terraformBlocks(blocks: Input, egress: boolean): RuleResult {
  return blocks.items().map((block) => terraformEntry(block, egress, block.get('rule_no'), block.get('action')));
}

function cloudFormationEntry(entry: Input): RuleResult {
  return {
    egress: entry.get('Egress'),
    ruleNumber: entry.get('RuleNumber'),
    ruleAction: entry.get('RuleAction'),
    protocol: entry.get('Protocol'),
    cidrBlock: entry.get('CidrBlock'),
    ipv6CIDRBlock: entry.get('Ipv6CidrBlock'),
    portRange: entry.get('PortRange'),
    icmpTypeCode: entry.get('Icmp'),
  };
}

/** AWS ends an ACL of an IPv6 VPC with two more entries, which no source shows and the controller does not pass over. */
function hiddenIpv6Entries(spec: Input, { live }: CheckContext): string | undefined {
  const entries = live ? [] : spec.get('entries').items();
  if (!entries.some((entry) => entry.has('ipv6CIDRBlock'))) return undefined;
  return `Only discovery shows the entries that AWS adds for IPv6, which ACK would try to delete. ${RUN_DISCOVERY}`;
}

/** The controller goes by an association's subnet, and by its id too if the manifest gives one. */
function hasSameAssociations(desired: readonly Json[], live: readonly Json[]): boolean {
  const each = (associations: readonly Json[], field: string): string[] =>
    associations.flatMap((association) => textAt(association, field) ?? []);
  const liveIds = new Set(each(live, 'networkACLAssociationID'));
  const hasOnlyLiveIds = each(desired, 'networkACLAssociationID').every((id) => liveIds.has(id));
  return hasOnlyLiveIds && hasSameItems(each(desired, 'subnetID'), each(live, 'subnetID'));
}

/** An association's id changes whenever its subnet moves, and the controller would retry the old one for ever. */
function bySubnetAlone(associations: Input, _: Input, { layer }: RuleContext): RuleResult {
  return layer === 'live' ? associations.items().map((one) => ({ subnetID: one.get('subnetID') })) : associations;
}

/** The default ACL holds every subnet that no other does. */
const SUBNETS_COMING_AND_GOING: Writer = (_, { type, live }) =>
  type === 'aws_default_network_acl' || live?.get('IsDefault').boolean()
    ? "It is the VPC's default ACL, so each new or moved subnet"
    : undefined;

const ASSOCIATIONS = convert('associations', (subnets) => subnets.items().map((subnetID) => ({ subnetID })));
const ASSOCIATION = convert('associations', (subnetID) => ({ subnetID }));

const TERRAFORM_RULES: Rules = {
  ingress: convert('entries', (blocks) => terraformBlocks(blocks, false)),
  egress: convert('entries', (blocks) => terraformBlocks(blocks, true)),
  subnet_ids: ASSOCIATIONS,
};
const RULE_ARGUMENTS = [
  'egress + rule_number + rule_action + protocol + cidr_block + ipv6_cidr_block',
  'from_port + to_port + icmp_code + icmp_type',
].join(' + ');

export default defineKind('NetworkACL', {
  facts: { id: { status: 'id' }, arn: ec2Arn('network-acl') },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    entries: {
      ifOmitted: erases('delete the entries that are not listed'),
      evidence: 'discovery-or-trust',
      compared: hasSameItems,
      writtenBy: [FIREWALL_MANAGER],
      normalise: inAwsShape,
    },
    associations: {
      ifOmitted: erases("move the subnets that are not listed to the VPC's default ACL"),
      evidence: 'discovery-or-trust',
      compared: hasSameAssociations,
      normalise: bySubnetAlone,
      writtenBy: [SUBNETS_COMING_AND_GOING, FIREWALL_MANAGER],
      members: { subnetID: { refersTo: 'ec2/Subnet' } },
    },
    vpcID: { ifOmitted: 'rewritten', unwritten: true, default: chosenByAws, refersTo: 'ec2/VPC' },
  },
  holds: [hiddenIpv6Entries],

  terraform: {
    sources: [
      { type: 'aws_network_acl', attributes: { id: 'id', arn: 'arn' }, rules: TERRAFORM_RULES },
      {
        type: 'aws_default_network_acl',
        attributes: { id: 'id', arn: 'arn', default_network_acl_id: 'id' },
        takesOver: 'default_network_acl_id',
        rules: TERRAFORM_RULES,
        // It holds every subnet that no other ACL does.
        defaults: { associations: chosenByAws },
      },
    ],
    folds: {
      ...TAG_FOLD,
      aws_network_acl_rule: {
        parent: 'network_acl_id',
        rules: {
          [RULE_ARGUMENTS]: together('entries', (rule) =>
            terraformEntry(rule, rule.get('egress'), rule.get('rule_number'), rule.get('rule_action')),
          ),
        },
      },
      aws_network_acl_association: { parent: 'network_acl_id', rules: { subnet_id: ASSOCIATION } },
    },
  },

  cloudformation: {
    sources: [{ type: 'AWS::EC2::NetworkAcl', attributes: { Ref: 'id', Id: 'id' } }],
    folds: {
      'AWS::EC2::NetworkAclEntry': {
        parent: 'NetworkAclId',
        rules: {
          'Egress + RuleNumber + RuleAction + Protocol + CidrBlock + Ipv6CidrBlock + PortRange + Icmp': together(
            'entries',
            cloudFormationEntry,
          ),
        },
      },
      'AWS::EC2::SubnetNetworkAclAssociation': { parent: 'NetworkAclId', rules: { SubnetId: ASSOCIATION } },
    },
  },

  live: {
    // A VPC's default ACL is found through the VPC, and must not be taken for one that the source creates.
    find: [{ call: acls.read.call, each: 'NetworkAcls[?!IsDefault].NetworkAclId', as: 'id' }],
    reads: [acls.read],
    match: ['vpcID', 'associations'],
    lookups: [
      'ec2 describe-network-acls --filters Name=vpc-id,Values={vpcID}',
      'ec2 describe-network-acls --filters Name=tag:Name,Values={tag:Name}',
    ],
  },
});
