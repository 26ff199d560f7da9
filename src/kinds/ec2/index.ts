import { defineService } from '../../mapping/index.js';
import dhcpOptions from './dhcp-options.js';
import egressOnlyInternetGateway from './egress-only-internet-gateway.js';
import elasticIpAddress from './elastic-ip-address.js';
import flowLog from './flow-log.js';
import instance from './instance.js';
import internetGateway from './internet-gateway.js';
import launchTemplate from './launch-template.js';
import managedPrefixList from './managed-prefix-list.js';
import natGateway from './nat-gateway.js';
import networkAcl from './network-acl.js';
import routeTable from './route-table.js';
import securityGroup from './security-group.js';
import subnet from './subnet.js';
import transitGateway from './transit-gateway.js';
import transitGatewayVpcAttachment from './transit-gateway-vpc-attachment.js';
import vpc from './vpc.js';
import vpcEndpoint from './vpc-endpoint.js';
import vpcEndpointServiceConfiguration from './vpc-endpoint-service-configuration.js';
import vpcPeeringConnection from './vpc-peering-connection.js';

export default defineService('ec2', {
  tier: 'network',
  kinds: [
    dhcpOptions,
    egressOnlyInternetGateway,
    elasticIpAddress,
    flowLog,
    instance,
    internetGateway,
    launchTemplate,
    managedPrefixList,
    natGateway,
    networkAcl,
    routeTable,
    securityGroup,
    subnet,
    transitGateway,
    transitGatewayVpcAttachment,
    vpc,
    vpcEndpoint,
    vpcEndpointServiceConfiguration,
    vpcPeeringConnection,
  ],
  isPartOfCluster: (_, spec) => JSON.stringify(spec.tags ?? []).includes('"kubernetes.io/'),
  underliesClusters: true,
});
