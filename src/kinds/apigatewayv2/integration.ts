import {
  byAdoptionFields,
  convert,
  defineKind,
  entryOf,
  type Input,
  keyed,
  type RuleResult,
} from '../../mapping/index.js';
import { API, partOfApi, terraformPart, UNTIL_DISCOVERED } from './common.js';

const UNMANAGED = "ACK neither reads nor changes an integration's responses.";

/** CloudFormation lists the mappings of each status code as pairs. */
function responseParameters(byStatus: Input): RuleResult {
  const mappingsIn = (response: Input): RuleResult => {
    const pairs = response.has('ResponseParameters') ? response.get('ResponseParameters') : response;
    return new Map(pairs.items().flatMap((pair) => entryOf(pair, 'Destination', 'Source')));
  };
  return new Map(byStatus.entries().map(([status, response]) => [status, mappingsIn(response)]));
}

export default defineKind('Integration', {
  facts: { apiID: API, id: { status: 'integrationID' } },
  identity: byAdoptionFields({ apiID: 'apiID', integrationID: 'id' }),
  awsOwned: { live: 'ApiGatewayManaged' },
  fields: {
    apiID: { refersTo: 'apigatewayv2/API' },
    connectionID: { ifOmitted: 'rewritten', refersTo: 'apigatewayv2/VPCLink' },
    connectionType: 'rewritten',
    contentHandlingStrategy: 'rewritten',
    credentialsARN: 'rewritten',
    description: 'rewritten',
    integrationMethod: 'rewritten',
    integrationSubtype: 'rewritten',
    integrationType: 'rewritten',
    integrationURI: 'rewritten',
    passthroughBehavior: 'rewritten',
    payloadFormatVersion: 'rewritten',
    requestParameters: 'rewritten',
    requestTemplates: 'rewritten',
    responseParameters: 'rewritten',
    templateSelectionExpression: 'rewritten',
    timeoutInMillis: 'rewritten',
    tlsConfig: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],
  terraform: {
    sources: [
      terraformPart('aws_apigatewayv2_integration', {
        timeout_milliseconds: 'timeoutInMillis',
        response_parameters: keyed('responseParameters', 'status_code', 'mappings'),
      }),
    ],
    leavesAlone: { aws_apigatewayv2_integration_response: UNMANAGED },
  },
  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGatewayV2::Integration',
        attributes: { Ref: 'id', IntegrationId: 'id' },
        rules: { ResponseParameters: convert('responseParameters', responseParameters) },
      },
    ],
    leavesAlone: { 'AWS::ApiGatewayV2::IntegrationResponse': UNMANAGED },
  },
  live: partOfApi('get-integrations', 'IntegrationId', ['integrationType', 'integrationSubtype', 'integrationURI']),
});
