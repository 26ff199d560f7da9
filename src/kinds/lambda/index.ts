import { defineService } from '../../mapping/index.js';
import alias from './alias.js';
import codeSigningConfig from './code-signing-config.js';
import eventSourceMapping from './event-source-mapping.js';
import lambdaFunction from './function.js';
import functionUrlConfig from './function-url-config.js';

export default defineService('lambda', {
  tier: 'workload',
  kinds: [lambdaFunction, alias, eventSourceMapping, functionUrlConfig, codeSigningConfig],
  // Without ListTags, the reply lacks the tags.
  iam: {
    actions: { 'get-function': ['GetFunction', 'ListTags'] },
    decrypting: ['get-function', 'get-event-source-mapping'],
  },
});
