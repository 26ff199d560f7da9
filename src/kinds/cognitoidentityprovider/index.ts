import { defineService } from '../../mapping/index.js';
import userPool from './user-pool.js';

export default defineService('cognitoidentityprovider', { tier: 'workload', kinds: [userPool] });
