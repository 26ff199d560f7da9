import { byAdoptionFields, defineKind } from '../../mapping/index.js';
import { API, partOfApi, terraformPart, UNTIL_DISCOVERED } from './common.js';

export default defineKind('Authorizer', {
  facts: { apiID: API, id: { status: 'authorizerID' }, name: { spec: 'name' } },
  identity: byAdoptionFields({ apiID: 'apiID', authorizerID: 'id' }),
  fields: {
    apiID: { refersTo: 'apigatewayv2/API' },
    authorizerCredentialsARN: 'rewritten',
    authorizerPayloadFormatVersion: 'rewritten',
    authorizerResultTTLInSeconds: 'rewritten',
    authorizerType: 'rewritten',
    authorizerURI: 'rewritten',
    enableSimpleResponses: 'rewritten',
    identitySource: 'rewritten',
    identityValidationExpression: 'rewritten',
    jwtConfiguration: 'rewritten',
    name: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],
  terraform: { sources: [terraformPart('aws_apigatewayv2_authorizer', { identity_sources: 'identitySource' })] },
  cloudformation: {
    sources: [{ type: 'AWS::ApiGatewayV2::Authorizer', attributes: { Ref: 'id', AuthorizerId: 'id' } }],
  },
  live: partOfApi('get-authorizers', 'AuthorizerId', []),
});
