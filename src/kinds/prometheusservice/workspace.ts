import { ackArn, all, byAdoptionFields, defineKind, erases, noField, toolOnly } from '../../mapping/index.js';
import { eachWorkspace, NOT_FOUND, WORKSPACE_TYPE } from './common.js';

const UNTOUCHED = 'The Workspace has no field for it, and leaves it as it is.';

export default defineKind('Workspace', {
  facts: {
    id: { status: 'workspaceID', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:aps:{region}:{account}:workspace/{id}', live: 'arn' }),
    endpoint: { live: 'prometheusEndpoint' },
  },
  identity: byAdoptionFields({ workspaceID: 'id' }),
  fields: { alias: erases('remove the alias') },

  terraform: {
    sources: [
      {
        type: 'aws_prometheus_workspace',
        attributes: { id: 'id', arn: 'arn', prometheus_endpoint: 'endpoint' },
        rules: {
          kms_key_arn: noField(),
          logging_configuration: noField(
            'ACK has the Kind LoggingConfiguration for it, which is not made from Terraform. The Workspace leaves it as it is.',
          ),
        },
      },
    ],
    leavesAlone: all(
      [
        'aws_prometheus_query_logging_configuration',
        'aws_prometheus_resource_policy',
        'aws_prometheus_workspace_configuration',
      ],
      UNTOUCHED,
    ),
  },

  cloudformation: {
    sources: [
      {
        type: WORKSPACE_TYPE,
        attributes: { Ref: 'arn', Arn: 'arn', WorkspaceId: 'id', PrometheusEndpoint: 'endpoint' },
        rules: {
          ...all(['AlertManagerDefinition', 'LoggingConfiguration'], toolOnly('It becomes an object of its own.')),
          ...all(['KmsKeyArn', 'QueryLoggingConfiguration', 'WorkspaceConfiguration'], noField()),
        },
      },
    ],
    leavesAlone: { 'AWS::APS::ResourcePolicy': UNTOUCHED },
  },

  live: {
    find: [eachWorkspace('id')],
    reads: [{ call: 'amp describe-workspace --workspace-id {id}', pick: 'workspace', absent: NOT_FOUND }],
    tags: 'tags',
    match: ['alias'],
  },
});
