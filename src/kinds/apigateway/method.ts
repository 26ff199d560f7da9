import { bySpec, defineKind, erases, fromKey } from '../../mapping/index.js';
import {
  EACH_METHOD,
  METHOD_ATTRIBUTES,
  METHOD_FACTS,
  METHOD_FIELDS,
  METHOD_KEY,
  NOT_FOUND,
  OWN_OBJECT,
  THIS_METHOD,
  UNTIL_DISCOVERED,
} from './common.js';

export default defineKind('Method', {
  facts: METHOD_FACTS,
  identity: bySpec(...METHOD_KEY),
  fields: {
    ...METHOD_FIELDS,
    apiKeyRequired: erases('stop requiring an API key'),
    authorizationScopes: erases('remove the scopes that are not listed'),
    authorizerID: { ifOmitted: erases('detach the authorizer'), refersTo: 'apigateway/Authorizer' },
    requestModels: erases('remove the request models that are not listed'),
    requestParameters: erases('remove the request parameters that are not listed'),
    requestValidatorID: erases('stop validating requests'),
    authorizationType: 'rewritten',
    operationName: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_method',
        attributes: METHOD_ATTRIBUTES,
        physicalId: ['{restAPIID}/{resourceID}/{httpMethod}'],
        rules: { authorization: 'authorizationType' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGateway::Method',
        attributes: {},
        physicalId: ['{restAPIID}|{resourceID}|{httpMethod}'],
        rules: { Integration: OWN_OBJECT, MethodResponses: OWN_OBJECT },
        defaults: { authorizationType: 'NONE' },
      },
    ],
  },

  live: {
    find: EACH_METHOD,
    reads: [{ call: `apigateway get-method ${THIS_METHOD}`, absent: NOT_FOUND }],
    rules: { httpMethod: fromKey(...METHOD_KEY) },
    match: METHOD_KEY,
  },
});
