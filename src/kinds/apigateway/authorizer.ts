import { byAdoptionFields, defineKind, erases, fromKey, noField } from '../../mapping/index.js';
import { eachApi, NOT_FOUND, REST_API, UNTIL_DISCOVERED } from './common.js';

const LIST = 'apigateway get-authorizers --rest-api-id {restAPIID}';

export default defineKind('Authorizer', {
  facts: { restAPIID: REST_API, id: { status: 'id' }, name: { spec: 'name' } },
  identity: byAdoptionFields({ restAPIID: 'restAPIID', id: 'id' }),
  fields: {
    restAPIID: { refersTo: 'apigateway/RestAPI' },
    providerARNs: erases('remove the user pools that are not listed'),
    authType: 'rewritten',
    authorizerCredentials: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    authorizerResultTTLInSeconds: 'rewritten',
    authorizerURI: 'rewritten',
    identitySource: 'rewritten',
    identityValidationExpression: 'rewritten',
    name: 'rewritten',
    type: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_authorizer',
        attributes: { id: 'id', rest_api_id: 'restAPIID', name: 'name' },
        physicalId: ['{restAPIID}/{id}'],
        defaults: { type: 'TOKEN' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGateway::Authorizer',
        attributes: { Ref: 'id', AuthorizerId: 'id' },
        rules: { JwtConfiguration: noField() },
      },
    ],
  },

  live: {
    find: [eachApi('restAPIID'), { call: LIST, each: 'items[].id', as: 'id' }],
    reads: [{ call: LIST, pick: 'items', where: { id: '{id}' }, absent: NOT_FOUND }],
    rules: { id: fromKey('restAPIID') },
    match: ['restAPIID'],
  },
});
