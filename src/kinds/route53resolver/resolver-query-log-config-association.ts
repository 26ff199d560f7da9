import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { FIXED } from '../common-rules.js';

const LIST = 'route53resolver list-resolver-query-log-config-associations';
const PRESENT = "ResolverQueryLogConfigAssociations[?Status!='DELETING']";

export default defineKind('ResolverQueryLogConfigAssociation', {
  facts: { id: { status: 'id' } },
  identity: byAdoptionFields({ id: 'id' }),
  // There is no update: any difference is a terminal error.
  fields: {
    resolverQueryLogConfigID: { ...FIXED, refersTo: 'route53resolver/ResolverQueryLogConfig' },
    resourceID: { ...FIXED, refersTo: 'ec2/VPC' },
  },

  terraform: { sources: [{ type: 'aws_route53_resolver_query_log_config_association', attributes: { id: 'id' } }] },

  cloudformation: {
    sources: [
      { type: 'AWS::Route53Resolver::ResolverQueryLoggingConfigAssociation', attributes: { Ref: 'id', Id: 'id' } },
    ],
  },

  live: {
    find: [{ call: LIST, each: `${PRESENT}.Id`, as: 'id' }],
    reads: [{ call: LIST, pick: PRESENT, where: { Id: '{id}' } }],
    match: ['resolverQueryLogConfigID', 'resourceID'],
  },
});
