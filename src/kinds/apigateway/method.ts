import { bySpec, defineKind, fromKey } from '../../mapping/index.js';
import {
  EACH_METHOD,
  METHOD_ATTRIBUTES,
  METHOD_FACTS,
  METHOD_KEY,
  METHOD_REFERENCES,
  NOT_FOUND,
  OWN_OBJECT,
  THIS_METHOD,
  UNTIL_DISCOVERED,
} from './common.js';

export default defineKind('apigateway', 'Method', {
  facts: METHOD_FACTS,
  identity: bySpec(...METHOD_KEY),
  ifOmitted: {
    erased: {
      apiKeyRequired: 'stop requiring an API key',
      authorizationScopes: 'remove the scopes that are not listed',
      authorizerID: 'detach the authorizer',
      requestModels: 'remove the request models that are not listed',
      requestParameters: 'remove the request parameters that are not listed',
      requestValidatorID: 'stop validating requests',
    },
    rewritten: ['authorizationType', 'operationName'],
  },
  references: { ...METHOD_REFERENCES, authorizerID: 'apigateway/Authorizer' },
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
