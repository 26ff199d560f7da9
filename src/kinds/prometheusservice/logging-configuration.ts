import { bySpec, defineKind, fromKey } from '../../mapping/index.js';
import {
  eachWorkspace,
  IN_WORKSPACE,
  insideWorkspace,
  NOT_FOUND,
  WORKSPACE,
  WORKSPACE_BY_ARN,
  WORKSPACE_TYPE,
} from './common.js';

export default defineKind('LoggingConfiguration', {
  facts: { workspaceID: WORKSPACE },
  identity: bySpec('workspaceID'),
  fields: { workspaceID: IN_WORKSPACE, logGroupARN: 'rewritten' },

  // Terraform has it as a block of the workspace, which cannot be released by itself. The Workspace reports that block.
  terraform: { sources: [] },

  cloudformation: {
    sources: [
      {
        type: `${WORKSPACE_TYPE}.LoggingConfiguration`,
        attributes: {},
        rules: { Workspace: WORKSPACE_BY_ARN },
        embeddedIn: [insideWorkspace('LoggingConfiguration')],
      },
    ],
  },

  live: {
    find: [eachWorkspace('workspaceID')],
    reads: [
      {
        call: 'amp describe-logging-configuration --workspace-id {workspaceID}',
        pick: 'loggingConfiguration',
        absent: NOT_FOUND,
      },
    ],
    rules: { status: fromKey('workspaceID') },
    match: ['workspaceID'],
  },
});
