import { defineService } from '../../mapping/index.js';
import api from './api.js';
import apiMapping from './api-mapping.js';
import authorizer from './authorizer.js';
import deployment from './deployment.js';
import domainName from './domain-name.js';
import integration from './integration.js';
import route from './route.js';
import stage from './stage.js';
import vpcLink from './vpc-link.js';

export default defineService('apigatewayv2', {
  tier: 'workload',
  kinds: [api, apiMapping, authorizer, deployment, domainName, integration, route, stage, vpcLink],
  iam: { prefix: 'apigateway', actions: { '*': ['GET'] } },
});
