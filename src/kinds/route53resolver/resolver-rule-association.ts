import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { FIXED } from '../common-rules.js';
import { AUTODEFINED, OPTIONAL_NAME } from './common.js';

const LIST = 'route53resolver list-resolver-rule-associations';
const PRESENT = "ResolverRuleAssociations[?Status!='DELETING']";

export default defineKind('ResolverRuleAssociation', {
  facts: { id: { status: 'id' } },
  identity: byAdoptionFields({ id: 'id' }),
  awsOwned: { facts: { id: AUTODEFINED } },
  // There is no update: any difference is a terminal error.
  fields: {
    name: { ...FIXED, ...OPTIONAL_NAME },
    resolverRuleID: { ...FIXED, refersTo: 'route53resolver/ResolverRule' },
    vpcID: { ...FIXED, refersTo: 'ec2/VPC' },
  },

  terraform: { sources: [{ type: 'aws_route53_resolver_rule_association', attributes: { id: 'id' } }] },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Route53Resolver::ResolverRuleAssociation',
        attributes: { Ref: 'id', ResolverRuleAssociationId: 'id' },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: `${PRESENT}.Id`, as: 'id' }],
    reads: [{ call: LIST, pick: PRESENT, where: { Id: '{id}' } }],
    match: ['resolverRuleID', 'vpcID'],
  },
});
