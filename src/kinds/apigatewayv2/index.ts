import api from './api.js';
import apiMapping from './api-mapping.js';
import authorizer from './authorizer.js';
import deployment from './deployment.js';
import domainName from './domain-name.js';
import integration from './integration.js';
import route from './route.js';
import stage from './stage.js';
import vpcLink from './vpc-link.js';

export default [api, apiMapping, authorizer, deployment, domainName, integration, route, stage, vpcLink];
