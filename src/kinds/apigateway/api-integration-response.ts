import { type CheckContext, defineKind, erases, type Input } from '../../mapping/index.js';
import { insideMethod, METHOD_FIELDS, UNTIL_DISCOVERED } from './common.js';
import { liveResponse, RESPONSE, responseSource } from './response.js';

function whyTemplateWouldGo(_: Input, { live }: CheckContext): string | undefined {
  const templates = live?.get('responseTemplates').entries() ?? [];
  if (!templates.some(([, template]) => template.value?.is === 'null')) return undefined;
  return 'It has a mapping template with no text, which a manifest cannot hold and ACK would remove.';
}

export default defineKind('APIIntegrationResponse', {
  ...RESPONSE,
  fields: {
    ...METHOD_FIELDS,
    responseParameters: erases('remove the header mappings that are not listed'),
    responseTemplates: erases('remove the mapping templates that are not listed'),
    contentHandling: 'rewritten',
    selectionPattern: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED, whyTemplateWouldGo],
  terraform: { sources: [responseSource('aws_api_gateway_integration_response')] },
  cloudformation: { sources: [insideMethod('Integration.IntegrationResponses')] },
  live: liveResponse('get-integration-response', 'methodIntegration.integrationResponses'),
});
