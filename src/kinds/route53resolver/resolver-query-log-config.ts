import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { FIXED } from '../common-rules.js';
import { idAndArn, NOT_FOUND, readTags, skipIfSharedWithUs } from './common.js';

export default defineKind('ResolverQueryLogConfig', {
  facts: { ...idAndArn('resolver-query-log-config'), name: { spec: 'name' } },
  identity: byAdoptionFields({ id: 'id' }),
  // An update changes the tags, and nothing else.
  fields: { name: FIXED, destinationARN: FIXED },
  skip: skipIfSharedWithUs,

  terraform: {
    sources: [{ type: 'aws_route53_resolver_query_log_config', attributes: { id: 'id', name: 'name', arn: 'arn' } }],
  },

  cloudformation: {
    sources: [
      { type: 'AWS::Route53Resolver::ResolverQueryLoggingConfig', attributes: { Ref: 'id', Id: 'id', Arn: 'arn' } },
    ],
  },

  live: {
    find: [
      {
        call: 'route53resolver list-resolver-query-log-configs',
        each: "ResolverQueryLogConfigs[?ShareStatus!='SHARED_WITH_ME'].Id",
        as: 'id',
      },
    ],
    reads: [
      {
        call: 'route53resolver get-resolver-query-log-config --resolver-query-log-config-id {id}',
        pick: 'ResolverQueryLogConfig',
        absent: NOT_FOUND,
      },
      readTags('resolver-query-log-config'),
    ],
  },
});
