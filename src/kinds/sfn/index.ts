import { defineService } from '../../mapping/index.js';
import activity from './activity.js';
import stateMachine from './state-machine.js';

export default defineService('sfn', {
  tier: 'workload',
  kinds: [stateMachine, activity],
  iam: { cli: 'stepfunctions', prefix: 'states', decrypting: ['describe-state-machine'] },
});
