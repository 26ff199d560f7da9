import {
  ackArn,
  bySpec,
  cannotExpress,
  convert,
  defineKind,
  erases,
  filledIn,
  into,
  toolOnly,
} from '../../mapping/index.js';

const code = convert('functionCode', (source) => Buffer.from(source.string() ?? '').toString('base64'));

const KEY_VALUE_STORE = 'the association with a key value store';
const PUBLISH = toolOnly('It publishes each change. The manifest does not, so the live stage stays as it is.');

export default defineKind('Function', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:cloudfront::{account}:function/{name}' }),
  },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  fields: {
    functionCode: {
      ifOmitted: erases('overwrite the code of the development stage'),
      // The CLI writes the code to a file, and not into its reply.
      unread: true,
    },
    functionConfig: { ifOmitted: 'rewritten', normalise: (config) => filledIn(config, { comment: '' }) },
  },

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_function',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: {
          code,
          comment: 'functionConfig.comment',
          runtime: 'functionConfig.runtime',
          key_value_store_associations: cannotExpress(KEY_VALUE_STORE),
          publish: PUBLISH,
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudFront::Function',
        attributes: { Ref: 'arn', FunctionARN: 'arn', 'FunctionMetadata.FunctionARN': 'arn' },
        rules: {
          FunctionCode: code,
          FunctionConfig: into('functionConfig', { KeyValueStoreAssociations: cannotExpress(KEY_VALUE_STORE) }),
          FunctionMetadata: toolOnly('CloudFront fills it in.'),
          AutoPublish: PUBLISH,
        },
      },
    ],
  },

  live: {
    find: [{ call: 'cloudfront list-functions --stage DEVELOPMENT', each: 'FunctionList.Items[].Name', as: 'name' }],
    reads: [
      { call: 'cloudfront describe-function --name {name}', pick: 'FunctionSummary', absent: ['NoSuchFunctionExists'] },
    ],
    rules: {
      FunctionConfig: into('functionConfig', { 'KeyValueStoreAssociations.Items': cannotExpress(KEY_VALUE_STORE) }),
    },
  },
});
