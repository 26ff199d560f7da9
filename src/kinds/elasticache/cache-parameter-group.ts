import { bySpec, convert, defineKind, erases, into } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'elasticache describe-cache-parameter-groups';
const GROUP = '--cache-parameter-group-name {name}';
const DESCRIBE = `${LIST} ${GROUP}`;

export default defineKind('CacheParameterGroup', {
  facts: nameAndArn('cacheParameterGroupName', 'parametergroup'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default\./ } },
  fields: {
    cacheParameterGroupName: { normalise: asReported },
    parameterNameValues: {
      ifOmitted: erases('reset the parameters that are not listed'),
      evidence: 'discovery-or-trust',
    },
    cacheParameterGroupFamily: 'rewritten',
    description: 'rewritten',
    // The controller never reads them, so it sees no difference.
    tags: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_parameter_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        defaults: { description: 'Managed by Terraform' },
        rules: {
          name: 'cacheParameterGroupName',
          family: 'cacheParameterGroupFamily',
          parameter: into('parameterNameValues', { name: 'parameterName', value: 'parameterValue' }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElastiCache::ParameterGroup',
        attributes: { Ref: 'name', CacheParameterGroupName: 'name' },
        rules: {
          Properties: convert('parameterNameValues', (parameters) =>
            parameters.entries().map(([parameterName, parameterValue]) => ({ parameterName, parameterValue })),
          ),
        },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'CacheParameterGroups[].CacheParameterGroupName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'CacheParameterGroups[0]', absent: ['CacheParameterGroupNotFound'] },
      tagsOf(DESCRIBE, 'CacheParameterGroups'),
      { as: 'Parameters', call: `elasticache describe-cache-parameters ${GROUP} --source user`, pick: 'Parameters' },
    ],
    rules: { Parameters: 'parameterNameValues' },
    match: ['cacheParameterGroupFamily', 'description'],
  },
});
