import {
  bySpec,
  convert,
  defineKind,
  fromKey,
  type Input,
  noField,
  type RuleResult,
  withRules,
} from '../../mapping/index.js';
import { setting } from '../common-writers.js';
import { API, eachApi, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

function routeSettings(blocks: Input): RuleResult {
  return new Map(
    blocks
      .items()
      .map((block) => [block.get('route_key').string() ?? block.refuse('has no route_key'), withRules(block)]),
  );
}

export default defineKind('Stage', {
  facts: {
    apiID: API,
    name: { spec: 'stageName' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/apis/{apiID}/stages/{name}' },
    executionArn: { built: 'arn:{partition}:execute-api:{region}:{account}:{apiID}/{name}' },
  },
  identity: bySpec('apiID', 'name'),
  awsOwned: { live: 'ApiGatewayManaged' },
  fields: {
    apiID: { refersTo: 'apigatewayv2/API' },
    accessLogSettings: 'rewritten',
    autoDeploy: 'rewritten',
    clientCertificateID: 'rewritten',
    defaultRouteSettings: 'rewritten',
    deploymentID: {
      ifOmitted: 'rewritten',
      evidence: 'discovery',
      refersTo: 'apigatewayv2/Deployment',
      writtenBy: [setting('Each automatic deployment', (spec) => spec.get('autoDeploy').boolean() === true)],
    },
    description: 'rewritten',
    routeSettings: 'rewritten',
    stageVariables: { ifOmitted: 'rewritten', confidential: 'environment' },
  },
  needsAckTagsFirst: true,
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_apigatewayv2_stage',
        attributes: { id: 'name', name: 'name', api_id: 'apiID', arn: 'arn', execution_arn: 'executionArn' },
        physicalId: ['{apiID}/{name}'],
        rules: { name: 'stageName', route_settings: convert('routeSettings', routeSettings) },
      },
    ],
  },

  cloudformation: {
    sources: [{ type: 'AWS::ApiGatewayV2::Stage', attributes: { Ref: 'name' }, rules: { AccessPolicyId: noField() } }],
  },

  live: {
    find: [
      eachApi('apiID'),
      { call: 'apigatewayv2 get-stages --api-id {apiID}', each: 'Items[].StageName', as: 'name' },
    ],
    reads: [
      {
        call: 'apigatewayv2 get-stage --api-id {apiID} --stage-name {name}',
        absent: NOT_FOUND,
        digest: 'StageVariables',
      },
    ],
    rules: { StageName: ['stageName', ...fromKey('apiID')] },
    match: ['apiID'],
  },
});
