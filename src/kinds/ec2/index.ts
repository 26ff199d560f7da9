import elasticIpAddress from './elastic-ip-address.js';
import internetGateway from './internet-gateway.js';
import natGateway from './nat-gateway.js';
import routeTable from './route-table.js';
import securityGroup from './security-group.js';
import subnet from './subnet.js';
import vpc from './vpc.js';

export default [elasticIpAddress, internetGateway, natGateway, routeTable, securityGroup, subnet, vpc];
