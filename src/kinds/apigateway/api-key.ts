import {
  byAdoptionFields,
  convert,
  defineKind,
  erases,
  type Input,
  noField,
  type RuleResult,
  withheld,
} from '../../mapping/index.js';
import { NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const VALUE = "An API key's value is never written to a manifest. The controller leaves it as it is.";

function stageKey(key: Input): RuleResult {
  const [restAPIID, stageName] = key.string()?.split('/') ?? [];
  return { restAPIID, stageName };
}

export default defineKind('APIKey', {
  facts: {
    id: { status: 'id' },
    name: { spec: 'name' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/apikeys/{id}' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    stageKeys: {
      ifOmitted: erases('remove the key from the stages that are not listed'),
      members: { restAPIID: { refersTo: 'apigateway/RestAPI' } },
    },
    customerID: 'rewritten',
    description: 'rewritten',
    enabled: 'rewritten',
    name: 'rewritten',
    generateDistinctID: 'ignored',
    value: withheld(VALUE),
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_api_key',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: { value: noField(VALUE) },
        defaults: { description: 'Managed by Terraform', enabled: true },
      },
    ],
  },

  cloudformation: {
    sources: [
      { type: 'AWS::ApiGateway::ApiKey', attributes: { Ref: 'id', APIKeyId: 'id' }, rules: { Value: noField(VALUE) } },
    ],
  },

  live: {
    // Neither call shows the value unless it is asked to.
    find: [{ call: 'apigateway get-api-keys', each: 'items[].id', as: 'id' }],
    reads: [{ call: 'apigateway get-api-key --api-key {id}', absent: NOT_FOUND }],
    rules: { stageKeys: convert('stageKeys', (keys) => keys.items().map(stageKey)) },
    tags: 'tags',
  },
});
