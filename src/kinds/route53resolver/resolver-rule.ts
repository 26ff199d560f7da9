import {
  byAdoptionFields,
  type CheckContext,
  cannotExpress,
  convert,
  defineKind,
  erases,
  filledIn,
  type Input,
  into,
  noField,
  type RuleContext,
  type RuleResult,
} from '../../mapping/index.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { FIXED, hasSameItems } from '../common-rules.js';
import { links, neighbour } from '../common-writers.js';
import { AUTODEFINED, idAndArn, NOT_FOUND, OPTIONAL_NAME, readTags, skipIfSharedWithUs } from './common.js';

/** The API's reference says 100, and its sample reply 30. */
const SMALLEST_PAGE = 30;

/** An association is an object of its own, and the rule's controller removes any that the rule does not list. */
const ASSOCIATION = neighbour(
  'A ResolverRuleAssociation',
  links({
    aws_route53_resolver_rule_association: ['resolver_rule_id'],
    'AWS::Route53Resolver::ResolverRuleAssociation': ['ResolverRuleId'],
  }),
);

const PROTOCOL = cannotExpress('DNS over HTTPS to a target', (protocol) => (protocol.string() ?? 'Do53') !== 'Do53');
const DO53 = noField('Do53 is what a target gets when none is named.');
const API_TARGETS = into('targetIPs', {
  Protocol: [PROTOCOL, DO53],
  ServerNameIndication: cannotExpress("a target's server name"),
});

function withFinalDot(domain: Input, _: Input, { layer }: RuleContext): RuleResult {
  const name = domain.string();
  return layer === 'live' || name === undefined || name.endsWith('.') ? domain : `${name}.`;
}

function withPorts(targets: Input, _: Input, { layer }: RuleContext): RuleResult {
  return layer === 'live' ? targets : targets.items().map((target) => filledIn(target, { port: 53 }));
}

function inUnknownOrder(targets: Input): string | undefined {
  return targets.items().length > 1 ? 'AWS lists them in an order of its own, and any other is an update.' : undefined;
}

function unseenAssociations(spec: Input, { live, sharedPaths }: CheckContext): string | undefined {
  if (sharedPaths.includes('associations')) return undefined;
  // A controller's log would show only the first page, too.
  if (!live) return `The source does not show its VPCs, and ACK would disassociate them. ${RUN_DISCOVERY}`;
  if (spec.get('associations').items().length <= SMALLEST_PAGE) return undefined;
  return `The controller reads one page of associations, which may end at ${SMALLEST_PAGE}, and would make the rest again.`;
}

export default defineKind('ResolverRule', {
  facts: idAndArn('resolver-rule'),
  identity: byAdoptionFields({ id: 'id' }),
  awsOwned: { facts: { id: AUTODEFINED } },
  fields: {
    associations: {
      ifOmitted: erases('disassociate the VPCs that are not listed, which stops their forwarding'),
      compared: hasSameItems,
      writtenBy: [ASSOCIATION],
    },
    targetIPs: { ifOmitted: 'rewritten', normalise: withPorts, doubt: inUnknownOrder },
    name: OPTIONAL_NAME,
    resolverEndpointID: { ifOmitted: 'rewritten', refersTo: 'route53resolver/ResolverEndpoint' },
    domainName: { ...FIXED, normalise: withFinalDot },
    ruleType: FIXED,
  },
  skip: skipIfSharedWithUs,
  holds: [unseenAssociations],

  terraform: {
    sources: [
      {
        type: 'aws_route53_resolver_rule',
        attributes: { id: 'id', arn: 'arn' },
        rules: { target_ip: into('targetIPs', { protocol: [PROTOCOL, DO53] }) },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Route53Resolver::ResolverRule',
        attributes: { Ref: 'id', ResolverRuleId: 'id', Arn: 'arn' },
        rules: { TargetIps: API_TARGETS, DelegationRecord: noField() },
      },
    ],
  },

  live: {
    find: [
      {
        call: 'route53resolver list-resolver-rules',
        each: "ResolverRules[?RuleType!='RECURSIVE' && ShareStatus!='SHARED_WITH_ME'].Id",
        as: 'id',
      },
    ],
    reads: [
      { call: 'route53resolver get-resolver-rule --resolver-rule-id {id}', pick: 'ResolverRule', absent: NOT_FOUND },
      {
        as: 'VPCIds',
        call: 'route53resolver list-resolver-rule-associations --filters Name=ResolverRuleId,Values={id}',
        pick: "ResolverRuleAssociations[?Status!='DELETING'].VPCId",
      },
      readTags('resolver-rule'),
    ],
    rules: {
      TargetIps: API_TARGETS,
      VPCIds: convert('associations', (ids) => ids.items().map((vpcID) => ({ vpcID }))),
    },
    match: ['name', 'domainName', 'ruleType', 'resolverEndpointID'],
  },
});
