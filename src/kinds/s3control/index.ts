import { defineService } from '../../mapping/index.js';
import accessPoint from './access-point.js';

export default defineService('s3control', { tier: 'data', kinds: [accessPoint], iam: { prefix: 's3' } });
