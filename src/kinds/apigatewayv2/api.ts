import { all, byAdoptionFields, defineKind, noField, withheld } from '../../mapping/index.js';
import { eachApi, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const NO_IMPORT = 'With it, every update would import the definition again and replace the routes.';
const QUICK_CREATE = 'It made a route and an integration once. An update would overwrite them.';

export default defineKind('API', {
  facts: {
    id: { status: 'apiID' },
    name: { spec: 'name' },
    endpoint: { status: 'apiEndpoint', live: 'ApiEndpoint' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/apis/{id}' },
    executionArn: { built: 'arn:{partition}:execute-api:{region}:{account}:{id}' },
  },
  identity: byAdoptionFields({ apiID: 'id' }),
  awsOwned: { live: 'ApiGatewayManaged' },
  fields: {
    apiKeySelectionExpression: 'rewritten',
    corsConfiguration: 'rewritten',
    description: 'rewritten',
    disableExecuteAPIEndpoint: 'rewritten',
    disableSchemaValidation: 'rewritten',
    name: 'rewritten',
    protocolType: 'rewritten',
    routeSelectionExpression: 'rewritten',
    version: 'rewritten',
    basepath: withheld(NO_IMPORT),
    body: withheld(NO_IMPORT),
    failOnWarnings: withheld(NO_IMPORT),
    credentialsARN: withheld(QUICK_CREATE),
    routeKey: withheld(QUICK_CREATE),
    target: withheld(QUICK_CREATE),
  },
  needsAckTagsFirst: true,
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_apigatewayv2_api',
        attributes: { id: 'id', name: 'name', arn: 'arn', api_endpoint: 'endpoint', execution_arn: 'executionArn' },
        rules: { body: noField(NO_IMPORT), ip_address_type: noField() },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGatewayV2::Api',
        attributes: { Ref: 'id', ApiId: 'id', ApiEndpoint: 'endpoint' },
        rules: { ...all(['Body', 'BodyS3Location'], noField(NO_IMPORT)), IpAddressType: noField() },
      },
    ],
  },

  live: { find: [eachApi('id')], reads: [{ call: 'apigatewayv2 get-api --api-id {id}', absent: NOT_FOUND }] },
});
