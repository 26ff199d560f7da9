import { byAdoptionFields, defineKind, toolOnly, withheld } from '../../mapping/index.js';
import { API, partOfApi, terraformPart, UNTIL_DISCOVERED } from './common.js';

export default defineKind('Deployment', {
  facts: { apiID: API, id: { status: 'deploymentID' } },
  identity: byAdoptionFields({ apiID: 'apiID', deploymentID: 'id' }),
  fields: {
    apiID: { refersTo: 'apigatewayv2/API' },
    description: 'rewritten',
    stageName: withheld('If the deployment were ever gone, ACK would redeploy the API to that stage.'),
  },
  holds: [UNTIL_DISCOVERED],
  terraform: {
    sources: [
      terraformPart('aws_apigatewayv2_deployment', { triggers: toolOnly('It tells Terraform when to deploy again.') }),
    ],
  },
  cloudformation: {
    sources: [{ type: 'AWS::ApiGatewayV2::Deployment', attributes: { Ref: 'id', DeploymentId: 'id' } }],
  },
  live: partOfApi('get-deployments', 'DeploymentId', ['description']),
});
