import { bySpec, defineKind, fromKey } from '../../mapping/index.js';
import {
  CONFIGURATION,
  DECODED,
  eachWorkspace,
  hasFailed,
  IN_WORKSPACE,
  insideWorkspace,
  NOT_FOUND,
  WORKSPACE,
  WORKSPACE_BY_ARN,
  WORKSPACE_TYPE,
} from './common.js';

export default defineKind('AlertManagerDefinition', {
  facts: { workspaceID: WORKSPACE },
  identity: bySpec('workspaceID'),
  fields: { workspaceID: IN_WORKSPACE, configuration: CONFIGURATION },
  holds: [hasFailed],

  terraform: {
    sources: [
      {
        type: 'aws_prometheus_alert_manager_definition',
        attributes: { id: 'workspaceID', workspace_id: 'workspaceID' },
        rules: { definition: 'configuration' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: `${WORKSPACE_TYPE}.AlertManagerDefinition`,
        attributes: {},
        rules: { Workspace: WORKSPACE_BY_ARN, AlertManagerDefinition: 'configuration' },
        embeddedIn: [{ ...insideWorkspace('AlertManagerDefinition'), isText: true }],
      },
    ],
  },

  live: {
    find: [eachWorkspace('workspaceID')],
    reads: [
      {
        call: 'amp describe-alert-manager-definition --workspace-id {workspaceID}',
        pick: 'alertManagerDefinition',
        absent: NOT_FOUND,
      },
    ],
    rules: { data: DECODED, status: fromKey('workspaceID') },
    match: ['workspaceID'],
  },
});
