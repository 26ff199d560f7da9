import activity from './activity.js';
import stateMachine from './state-machine.js';

export default [stateMachine, activity];
