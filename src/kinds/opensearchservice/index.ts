import { defineService } from '../../mapping/index.js';
import domain from './domain.js';

export default defineService('opensearchservice', {
  tier: 'data',
  kinds: [domain],
  iam: { cli: 'opensearch', prefix: 'es' },
});
