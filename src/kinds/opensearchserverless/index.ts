import { defineService } from '../../mapping/index.js';
import securityPolicy from './security-policy.js';

export default defineService('opensearchserverless', {
  tier: 'access',
  kinds: [securityPolicy],
  iam: { prefix: 'aoss' },
});
