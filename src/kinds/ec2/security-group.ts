import {
  byAdoptionFields,
  type CheckContext,
  type Convert,
  chosenByAws,
  convert,
  defineKind,
  erases,
  type Fold,
  type Input,
  noField,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
} from '../../mapping/index.js';
import type { Resource } from '../../model/estate.js';
import { printableText } from '../../model/value.js';
import { ON_DELETE } from '../common-rules.js';
import { A_CLUSTER, FIREWALL_MANAGER, links, neighbour } from '../common-writers.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';
import { cloudFormationRule, inAwsShape, terraformRule, terraformVpcRule } from './security-group-rules.js';

const groups = listing('describe-security-groups', 'SecurityGroups[]', 'GroupId');

const terraformBlocks: Convert = (blocks, { own }) => blocks.items().map((block) => terraformRule(block, own('id')));
const cloudFormationRules: Convert = (rules) => rules.items().map(cloudFormationRule);

const TERRAFORM_ATTRIBUTES = { id: 'id', arn: 'arn', name: 'name' };
const TERRAFORM_RULES: Rules = {
  ingress: convert('ingressRules', terraformBlocks),
  egress: convert('egressRules', terraformBlocks),
  revoke_rules_on_delete: ON_DELETE,
};

const RULE_ARGUMENTS = [
  'type + protocol + from_port + to_port + description',
  'cidr_blocks + ipv6_cidr_blocks + prefix_list_ids + source_security_group_id + self',
].join(' + ');

function ruleOfType(type: string): Convert {
  return (rule) =>
    rule.get('type').string() === type ? terraformRule(rule, rule.get('security_group_id')) : undefined;
}

function vpcRuleFold(field: string): Fold {
  const grants = 'cidr_ipv4 + cidr_ipv6 + prefix_list_id + referenced_security_group_id';
  return {
    parent: 'security_group_id',
    rules: {
      [`ip_protocol + from_port + to_port + description + ${grants}`]: together(field, terraformVpcRule),
      tags: noField('The CRD has no tags for a single rule; the controller leaves them as they are.'),
    },
  };
}

function cloudFormationFold(field: string, peers: string): Fold {
  const properties = `IpProtocol + FromPort + ToPort + Description + CidrIp + CidrIpv6 + ${peers}`;
  return { parent: 'GroupId', rules: { [properties]: together(field, cloudFormationRule) } };
}

/** CloudFormation keeps the rule that AWS gives a new group until the group or a child declares another. */
function allowAllUnlessDeclared(spec: Input): RuleResult {
  return spec.has('egressRules') ? undefined : [{ ipProtocol: '-1', ipRanges: [{ cidrIP: '0.0.0.0/0' }] }];
}

function nameForId(_: Input, { text }: CheckContext): string | undefined {
  const id = printableText(text('{id}'));
  if (id === undefined || id.startsWith('sg-')) return undefined;
  return `${id} is the group's name, not its id. Give the id in ack-adopt.yaml.`;
}

/** CloudFormation knows a group that names no VPC by its name. */
function idOrName({ attributes, physicalId }: Resource): string {
  if (physicalId !== undefined) return physicalId.startsWith('sg-') ? 'id' : 'name';
  return attributes && (attributes.entries.get('VpcId')?.is ?? 'null') === 'null' ? 'name' : 'id';
}

const EMR = neighbour(
  'EMR',
  links({
    aws_emr_cluster: ['emr_managed_master', 'emr_managed_slave', 'service_access'].map(
      (use) => `ec2_attributes.${use}_security_group`,
    ),
    'AWS::EMR::Cluster': ['EmrManagedMaster', 'EmrManagedSlave', 'ServiceAccess'].map(
      (use) => `Instances.${use}SecurityGroup`,
    ),
  }),
);

export default defineKind('SecurityGroup', {
  facts: { id: { status: 'id' }, name: { spec: 'name' }, arn: ec2Arn('security-group') },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    ingressRules: {
      ifOmitted: erases('revoke the inbound rules that are not listed'),
      writtenBy: [A_CLUSTER, EMR, FIREWALL_MANAGER],
      evidence: 'discovery-or-trust',
      normalise: inAwsShape,
      members: { 'userIDGroupPairs.groupID': { refersTo: 'ec2/SecurityGroup' } },
    },
    egressRules: {
      ifOmitted: erases('revoke the outbound rules that are not listed'),
      writtenBy: [EMR, FIREWALL_MANAGER],
      evidence: 'discovery-or-trust',
      normalise: inAwsShape,
      members: { 'userIDGroupPairs.groupID': { refersTo: 'ec2/SecurityGroup' } },
    },
    name: { ifOmitted: 'rewritten', unwritten: true },
    description: { ifOmitted: 'rewritten', unwritten: true },
    vpcID: { ifOmitted: 'rewritten', unwritten: true, default: chosenByAws, refersTo: 'ec2/VPC' },
  },
  holds: [nameForId],

  terraform: {
    sources: [
      {
        type: 'aws_security_group',
        attributes: TERRAFORM_ATTRIBUTES,
        rules: TERRAFORM_RULES,
        defaults: { description: 'Managed by Terraform' },
      },
      {
        type: 'aws_default_security_group',
        attributes: TERRAFORM_ATTRIBUTES,
        rules: TERRAFORM_RULES,
        defaults: { name: 'default', description: 'default VPC security group', vpcID: chosenByAws },
      },
    ],
    folds: {
      ...TAG_FOLD,
      aws_security_group_rule: {
        parent: 'security_group_id',
        rules: {
          [RULE_ARGUMENTS]: [
            together('ingressRules', ruleOfType('ingress')),
            together('egressRules', ruleOfType('egress')),
          ],
        },
      },
      aws_vpc_security_group_ingress_rule: vpcRuleFold('ingressRules'),
      aws_vpc_security_group_egress_rule: vpcRuleFold('egressRules'),
      aws_vpc_security_group_rules_exclusive: {
        parent: 'security_group_id',
        rules: { 'ingress_rule_ids + egress_rule_ids': toolOnly("The controller's lists are always exclusive.") },
      },
    },
    leavesAlone: { aws_vpc_security_group_vpc_association: "The controller does not read a group's further VPCs." },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::SecurityGroup',
        attributes: { Ref: 'id', GroupId: 'id', Id: 'id' },
        refGives: idOrName,
        rules: {
          GroupName: 'name',
          GroupDescription: 'description',
          SecurityGroupIngress: convert('ingressRules', cloudFormationRules),
          SecurityGroupEgress: convert('egressRules', cloudFormationRules),
        },
        defaults: { egressRules: allowAllUnlessDeclared },
      },
    ],
    folds: {
      'AWS::EC2::SecurityGroupIngress': {
        ...cloudFormationFold(
          'ingressRules',
          'SourcePrefixListId + SourceSecurityGroupId + SourceSecurityGroupName + SourceSecurityGroupOwnerId',
        ),
        parent: { namedBy: ['GroupId', 'GroupName'] },
      },
      'AWS::EC2::SecurityGroupEgress': cloudFormationFold(
        'egressRules',
        'DestinationPrefixListId + DestinationSecurityGroupId',
      ),
    },
    leavesAlone: { 'AWS::EC2::SecurityGroupVpcAssociation': "The controller does not read a group's further VPCs." },
  },

  live: {
    find: groups.find,
    reads: [groups.read],
    rules: { GroupName: 'name', IpPermissions: 'ingressRules', IpPermissionsEgress: 'egressRules' },
    match: ['vpcID', 'description'],
    lookups: [
      'ec2 describe-security-groups --filters Name=vpc-id,Values={vpcID} Name=group-name,Values={name}',
      'ec2 describe-security-groups --filters Name=group-name,Values={name}',
      'ec2 describe-security-groups --filters Name=vpc-id,Values={vpcID}',
    ],
  },
});
