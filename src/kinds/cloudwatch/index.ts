import dashboard from './dashboard.js';
import metricAlarm from './metric-alarm.js';

export default [metricAlarm, dashboard];
