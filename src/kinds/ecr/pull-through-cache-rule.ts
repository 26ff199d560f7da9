import { bySpec, chosenByAws, defineKind } from '../../mapping/index.js';

const DESCRIBE = 'ecr describe-pull-through-cache-rules';

export default defineKind('ecr', 'PullThroughCacheRule', {
  facts: { prefix: { spec: 'ecrRepositoryPrefix' }, registryID: { built: '{account}', live: 'registryId' } },
  identity: bySpec('prefix'),
  // The controller reads every field back, and answers any difference with an update.
  ifOmitted: {
    rewritten: [
      'credentialARN',
      'customRoleARN',
      'registryID',
      'upstreamRegistry',
      'upstreamRegistryURL',
      'upstreamRepositoryPrefix',
    ],
  },
  defaults: { registryID: (_, { text }) => text('{account}'), upstreamRegistry: chosenByAws },
  references: { credentialARN: 'secretsmanager/Secret', customRoleARN: 'iam/Role' },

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
