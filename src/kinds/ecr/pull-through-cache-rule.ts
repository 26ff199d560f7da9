import { bySpec, chosenByAws, defineKind } from '../../mapping/index.js';

const DESCRIBE = 'ecr describe-pull-through-cache-rules';

export default defineKind('PullThroughCacheRule', {
  facts: { prefix: { spec: 'ecrRepositoryPrefix' }, registryID: { built: '{account}', live: 'registryId' } },
  identity: bySpec('prefix'),
  // The controller reads every field back, and answers any difference with an update.
  fields: {
    credentialARN: { ifOmitted: 'rewritten', refersTo: 'secretsmanager/Secret' },
    customRoleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    registryID: { ifOmitted: 'rewritten', default: (_, { text }) => text('{account}') },
    upstreamRegistry: { ifOmitted: 'rewritten', default: chosenByAws },
    upstreamRegistryURL: 'rewritten',
    upstreamRepositoryPrefix: 'rewritten',
  },

  terraform: {
    sources: [
      {
        type: 'aws_ecr_pull_through_cache_rule',
        attributes: { id: 'prefix', ecr_repository_prefix: 'prefix', registry_id: 'registryID' },
      },
    ],
  },

  cloudformation: { sources: [{ type: 'AWS::ECR::PullThroughCacheRule', attributes: { Ref: 'prefix' } }] },

  live: {
    find: [{ call: DESCRIBE, each: 'pullThroughCacheRules[].ecrRepositoryPrefix', as: 'prefix' }],
    reads: [{ call: DESCRIBE, pick: 'pullThroughCacheRules', where: { ecrRepositoryPrefix: '{prefix}' } }],
  },
});
