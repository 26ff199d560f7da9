import { defineKind, erases } from '../../mapping/index.js';
import { insideMethod, METHOD_FIELDS } from './common.js';
import { liveResponse, RESPONSE, responseSource } from './response.js';

export default defineKind('APIMethodResponse', {
  ...RESPONSE,
  fields: {
    ...METHOD_FIELDS,
    responseModels: erases('remove the response models that are not listed'),
    responseParameters: erases('remove the response headers that are not listed'),
  },
  terraform: { sources: [responseSource('aws_api_gateway_method_response')] },
  cloudformation: { sources: [insideMethod('MethodResponses')] },
  live: liveResponse('get-method-response', 'methodResponses'),
});
