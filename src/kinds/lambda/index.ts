import alias from './alias.js';
import eventSourceMapping from './event-source-mapping.js';
import lambdaFunction from './function.js';
import functionUrlConfig from './function-url-config.js';

export default [lambdaFunction, alias, eventSourceMapping, functionUrlConfig];
