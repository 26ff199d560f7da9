import { defineService } from '../../mapping/index.js';
import apiIntegrationResponse from './api-integration-response.js';
import apiKey from './api-key.js';
import apiMethodResponse from './api-method-response.js';
import authorizer from './authorizer.js';
import deployment from './deployment.js';
import integration from './integration.js';
import method from './method.js';
import resource from './resource.js';
import restApi from './rest-api.js';
import stage from './stage.js';
import vpcLink from './vpc-link.js';

export default defineService('apigateway', {
  tier: 'workload',
  kinds: [
    apiIntegrationResponse,
    apiKey,
    apiMethodResponse,
    authorizer,
    deployment,
    integration,
    method,
    resource,
    restApi,
    stage,
    vpcLink,
  ],
  iam: { actions: { '*': ['GET'] } },
});
