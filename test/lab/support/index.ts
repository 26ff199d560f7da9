export type { AwsCall } from './aws-call.js';
export { ackAdopt, aws, kubectl, run, terraform, terraformApply, terraformPlan } from './commands.js';
export { type Controller, startController, whyNotRunnable } from './controllers.js';
export { resetMoto } from './moto.js';
export { type RecordingProxy, startProxy } from './proxy.js';
