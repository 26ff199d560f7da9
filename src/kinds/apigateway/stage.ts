import {
  all,
  bySpec,
  type CheckContext,
  defineKind,
  erases,
  fromKey,
  type Input,
  noField,
  withheld,
} from '../../mapping/index.js';
import { eachApi, NOT_FOUND, REST_API, UNTIL_DISCOVERED } from './common.js';

const OVERRIDES = 'canarySettings.stageVariableOverrides';

function canaryOverrides(_: Input, { live }: CheckContext): string | undefined {
  if (!live?.get(OVERRIDES).isSet()) return undefined;
  return 'Its canary overrides stage variables, which no manifest holds. ACK would remove the overrides.';
}

export default defineKind('Stage', {
  facts: {
    restAPIID: REST_API,
    name: { spec: 'stageName' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/restapis/{restAPIID}/stages/{name}' },
    executionArn: { built: 'arn:{partition}:execute-api:{region}:{account}:{restAPIID}/{name}' },
    url: { built: 'https://{restAPIID}.execute-api.{region}.{dnsSuffix}/{name}' },
  },
  identity: bySpec('restAPIID', 'name'),
  fields: {
    restAPIID: { refersTo: 'apigateway/RestAPI' },
    canarySettings: {
      ifOmitted: erases('remove the canary'),
      members: { stageVariableOverrides: withheld('Stage variables may hold secrets.') },
    },
    deploymentID: {
      ifOmitted: erases('move the stage to another deployment'),
      evidence: 'discovery',
      refersTo: 'apigateway/Deployment',
    },
    variables: { ifOmitted: erases('remove the stage variables that are not listed'), confidential: 'environment' },
    cacheClusterEnabled: 'rewritten',
    cacheClusterSize: 'rewritten',
    description: 'rewritten',
    documentationVersion: 'rewritten',
    tracingEnabled: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED, canaryOverrides],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_stage',
        attributes: {
          rest_api_id: 'restAPIID',
          stage_name: 'name',
          arn: 'arn',
          execution_arn: 'executionArn',
          invoke_url: 'url',
        },
        physicalId: ['{restAPIID}/{name}'],
        rules: {
          xray_tracing_enabled: 'tracingEnabled',
          ...all(['access_log_settings', 'client_certificate_id'], noField()),
        },
      },
    ],
    leavesAlone: { aws_api_gateway_method_settings: "ACK neither reads nor changes a stage's method settings." },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGateway::Stage',
        attributes: { Ref: 'name' },
        rules: {
          CanarySetting: 'canarySettings',
          ...all(['AccessLogSetting', 'ClientCertificateId', 'MethodSettings'], noField()),
        },
      },
    ],
  },

  live: {
    find: [
      eachApi('restAPIID'),
      { call: 'apigateway get-stages --rest-api-id {restAPIID}', each: 'item[].stageName', as: 'name' },
    ],
    reads: [
      {
        call: 'apigateway get-stage --rest-api-id {restAPIID} --stage-name {name}',
        absent: NOT_FOUND,
        digest: 'variables',
      },
    ],
    rules: { stageName: ['stageName', ...fromKey('restAPIID')] },
    tags: 'tags',
    match: ['restAPIID'],
  },
});
