import { defineKind } from '../../mapping/index.js';
import { insideMethod, UNTIL_DISCOVERED } from './common.js';
import { liveResponse, RESPONSE, responseSource } from './response.js';

export default defineKind('apigateway', 'APIIntegrationResponse', {
  ...RESPONSE,
  ifOmitted: {
    erased: {
      responseParameters: 'remove the header mappings that are not listed',
      responseTemplates: 'remove the mapping templates that are not listed',
    },
    rewritten: ['contentHandling', 'selectionPattern'],
  },
  holds: [
    UNTIL_DISCOVERED,
    (_, { live }) =>
      live
        ?.get('responseTemplates')
        .entries()
        .some(([, template]) => template.value?.is === 'null')
        ? 'It has a mapping template with no text, which a manifest cannot hold and ACK would remove.'
        : undefined,
  ],
  terraform: { sources: [responseSource('aws_api_gateway_integration_response')] },
  cloudformation: { sources: [insideMethod('Integration.IntegrationResponses')] },
  live: liveResponse('get-integration-response', 'methodIntegration.integrationResponses'),
});
