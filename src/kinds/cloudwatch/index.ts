import { defineService } from '../../mapping/index.js';
import dashboard from './dashboard.js';
import metricAlarm from './metric-alarm.js';
import metricStream from './metric-stream.js';

export default defineService('cloudwatch', { tier: 'workload', kinds: [metricAlarm, dashboard, metricStream] });
