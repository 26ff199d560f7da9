import { defineService } from '../../mapping/index.js';
import stream from './stream.js';

export default defineService('kinesis', { tier: 'data', kinds: [stream] });
