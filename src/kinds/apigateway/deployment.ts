import { byAdoptionFields, defineKind, fromKey, noField, toolOnly, withheld } from '../../mapping/index.js';
import { eachApi, NOT_FOUND, REST_API, UNTIL_DISCOVERED } from './common.js';

const LIST = 'apigateway get-deployments --rest-api-id {restAPIID}';
const OF_STAGE = noField('It set up the stage when the deployment was made. The controller leaves the stage as it is.');

export default defineKind('Deployment', {
  facts: { restAPIID: REST_API, id: { status: 'id' } },
  identity: byAdoptionFields({ restAPIID: 'restAPIID', id: 'id' }),
  fields: {
    restAPIID: { refersTo: 'apigateway/RestAPI' },
    description: 'rewritten',
    cacheClusterEnabled: 'ignored',
    cacheClusterSize: 'ignored',
    canarySettings: 'ignored',
    stageDescription: 'ignored',
    tracingEnabled: 'ignored',
    variables: 'ignored',
    stageName: withheld('If the deployment were ever gone, ACK would redeploy the API to that stage.'),
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_deployment',
        attributes: { id: 'id', rest_api_id: 'restAPIID' },
        physicalId: ['{restAPIID}/{id}'],
        rules: { variables: OF_STAGE, triggers: toolOnly('It tells Terraform when to deploy again.') },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGateway::Deployment',
        attributes: { Ref: 'id', DeploymentId: 'id' },
        rules: { StageDescription: OF_STAGE, DeploymentCanarySettings: 'canarySettings' },
      },
    ],
  },

  live: {
    find: [eachApi('restAPIID'), { call: LIST, each: 'items[].id', as: 'id' }],
    reads: [{ call: LIST, pick: 'items', where: { id: '{id}' }, absent: NOT_FOUND }],
    rules: { id: fromKey('restAPIID') },
    match: ['restAPIID', 'description'],
  },
});
