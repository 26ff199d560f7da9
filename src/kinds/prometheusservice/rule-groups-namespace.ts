import { ackArn, bySpec, defineKind, fromKey } from '../../mapping/index.js';
import {
  CONFIGURATION,
  DECODED,
  eachWorkspace,
  hasFailed,
  IN_WORKSPACE,
  NOT_FOUND,
  WORKSPACE,
  WORKSPACE_BY_ARN,
} from './common.js';

export default defineKind('RuleGroupsNamespace', {
  facts: {
    workspaceID: { ...WORKSPACE, partOf: { arn: /(?<=:rulegroupsnamespace\/)[^/]+/ } },
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({
      built: 'arn:{partition}:aps:{region}:{account}:rulegroupsnamespace/{workspaceID}/{name}',
      live: 'arn',
    }),
  },
  identity: bySpec('workspaceID', 'name'),
  fields: { workspaceID: IN_WORKSPACE, configuration: CONFIGURATION },
  holds: [hasFailed],

  terraform: {
    sources: [
      {
        type: 'aws_prometheus_rule_group_namespace',
        attributes: { id: 'arn', arn: 'arn', name: 'name', workspace_id: 'workspaceID' },
        rules: { data: 'configuration' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::APS::RuleGroupsNamespace',
        attributes: { Ref: 'arn', Arn: 'arn' },
        rules: { Workspace: WORKSPACE_BY_ARN, Data: 'configuration' },
      },
    ],
  },

  live: {
    find: [
      eachWorkspace('workspaceID'),
      {
        call: 'amp list-rule-groups-namespaces --workspace-id {workspaceID}',
        each: 'ruleGroupsNamespaces[].name',
        as: 'name',
      },
    ],
    reads: [
      {
        call: 'amp describe-rule-groups-namespace --workspace-id {workspaceID} --name {name}',
        pick: 'ruleGroupsNamespace',
        absent: NOT_FOUND,
      },
    ],
    rules: { data: DECODED, arn: fromKey('workspaceID') },
    tags: 'tags',
    match: ['workspaceID'],
  },
});
