import { defineService } from '../../mapping/index.js';
import alertManagerDefinition from './alert-manager-definition.js';
import loggingConfiguration from './logging-configuration.js';
import ruleGroupsNamespace from './rule-groups-namespace.js';
import workspace from './workspace.js';

export default defineService('prometheusservice', {
  tier: 'data',
  kinds: [alertManagerDefinition, loggingConfiguration, ruleGroupsNamespace, workspace],
  iam: { cli: 'amp', prefix: 'aps' },
});
