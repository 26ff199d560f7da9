import {
  byAdoptionFields,
  cannotExpress,
  chosenByAws,
  defineKind,
  erases,
  type Fold,
  type Input,
  into,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
} from '../../mapping/index.js';
import { type Json, textAt } from '../../model/json.js';
import { printableText } from '../../model/value.js';
import { hasSameItems } from '../common-rules.js';
import { FIREWALL_MANAGER, tagged } from '../common-writers.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const tables = listing('describe-route-tables', 'RouteTables[]', 'RouteTableId');

const DESTINATIONS = ['destinationCIDRBlock', 'destinationIPv6CIDRBlock', 'destinationPrefixListID'];

/** AWS accepts these as a route's gateway, and the controller reads them back in fields of their own. */
const GATEWAY_FIELDS = new Map([
  ['nat', 'natGatewayID'],
  ['vpce', 'vpcEndpointID'],
  ['eigw', 'egressOnlyInternetGatewayID'],
  ['tgw', 'transitGatewayID'],
  ['pcx', 'vpcPeeringConnectionID'],
]);

/** A route that differs in any field is deleted and made again, so each is written as the controller reads it. */
function asRead(routes: Input, _: Input, { layer }: RuleContext): RuleResult {
  const byDestination = new Map<string | Input, RuleResult>();
  for (const route of routes.items()) {
    const gateway = printableText(route.get('gatewayID').value);
    const destination = DESTINATIONS.map((field) => printableText(route.get(field).value)).find(Boolean) ?? route;
    // State holds a route twice, in the table and in the route's own resource.
    if (gateway === 'local' || byDestination.has(destination)) continue;

    const gatewayField = GATEWAY_FIELDS.get(gateway?.split('-')[0] ?? '') ?? 'gatewayID';
    const fields = route.entries().map(([field, input]) => [field === 'gatewayID' ? gatewayField : field, input]);
    // AWS names both the instance and its interface, whichever of them it was given.
    const leadsToInstance = layer !== 'live' && (route.has('instanceID') || route.has('networkInterfaceID'));
    const implied = leadsToInstance ? { instanceID: chosenByAws(), networkInterfaceID: chosenByAws() } : {};
    byDestination.set(destination, { ...implied, ...Object.fromEntries(fields) });
  }
  return [...byDestination.values()];
}

/** A gateway endpoint adds a route to one of AWS's own prefix lists, and the controller leaves those alone. */
function withoutEndpointRoutes(routes: readonly Json[]): Json[] {
  return routes.filter((route) => !(textAt(route, 'destinationPrefixListID') && textAt(route, 'vpcEndpointID')));
}

/** A child that is one route, from its attributes and their fields. */
function routeFold(parent: string, fields: Readonly<Record<string, string>>): Fold {
  const route = (child: Input): RuleResult =>
    Object.fromEntries(Object.entries(fields).map(([attribute, field]) => [field, child.get(attribute)]));
  return { parent, rules: { [Object.keys(fields).join(' + ')]: together('routes', route) } };
}

const PROPAGATION = cannotExpress('the routes that a VPN gateway propagates');

const TERRAFORM_RULES: Rules = {
  route: into('routes', {
    cidr_block: 'destinationCIDRBlock',
    ipv6_cidr_block: 'destinationIPv6CIDRBlock',
    egress_only_gateway_id: 'egressOnlyInternetGatewayID',
  }),
  propagating_vgws: PROPAGATION,
};

export default defineKind('RouteTable', {
  facts: { id: { status: 'routeTableID' }, arn: ec2Arn('route-table') },
  identity: byAdoptionFields({ routeTableID: 'id' }),
  fields: {
    routes: {
      ifOmitted: erases('delete the routes that are not listed'),
      evidence: 'discovery-or-trust',
      compared: (desired, live) => hasSameItems(withoutEndpointRoutes(desired), withoutEndpointRoutes(live)),
      normalise: asRead,
      // The route controller of a cluster without the VPC CNI keeps a route for each node.
      writtenBy: [tagged('A Kubernetes cluster', /^(kubernetes\.io\/cluster\/|KubernetesCluster$)/), FIREWALL_MANAGER],
      members: {
        gatewayID: { refersTo: 'ec2/InternetGateway' },
        natGatewayID: { refersTo: 'ec2/NATGateway' },
        transitGatewayID: { refersTo: 'ec2/TransitGateway' },
        vpcEndpointID: { refersTo: 'ec2/VPCEndpoint' },
        vpcPeeringConnectionID: { refersTo: 'ec2/VPCPeeringConnection' },
      },
    },
    vpcID: { ifOmitted: 'rewritten', unwritten: true, default: chosenByAws, refersTo: 'ec2/VPC' },
  },

  terraform: {
    sources: [
      { type: 'aws_route_table', attributes: { id: 'id', arn: 'arn' }, rules: TERRAFORM_RULES },
      {
        type: 'aws_default_route_table',
        attributes: { id: 'id', arn: 'arn', default_route_table_id: 'id' },
        takesOver: 'default_route_table_id',
        rules: TERRAFORM_RULES,
      },
    ],
    folds: {
      ...TAG_FOLD,
      aws_route: routeFold('route_table_id', {
        destination_cidr_block: 'destinationCIDRBlock',
        destination_ipv6_cidr_block: 'destinationIPv6CIDRBlock',
        destination_prefix_list_id: 'destinationPrefixListID',
        carrier_gateway_id: 'carrierGatewayID',
        core_network_arn: 'coreNetworkARN',
        egress_only_gateway_id: 'egressOnlyInternetGatewayID',
        gateway_id: 'gatewayID',
        instance_id: 'instanceID',
        local_gateway_id: 'localGatewayID',
        nat_gateway_id: 'natGatewayID',
        network_interface_id: 'networkInterfaceID',
        transit_gateway_id: 'transitGatewayID',
        vpc_endpoint_id: 'vpcEndpointID',
        vpc_peering_connection_id: 'vpcPeeringConnectionID',
      }),
      aws_vpn_gateway_route_propagation: { parent: 'route_table_id', rules: { vpn_gateway_id: PROPAGATION } },
    },
  },

  cloudformation: {
    sources: [{ type: 'AWS::EC2::RouteTable', attributes: { Ref: 'id', RouteTableId: 'id' } }],
    folds: {
      'AWS::EC2::Route': routeFold('RouteTableId', {
        DestinationCidrBlock: 'destinationCIDRBlock',
        DestinationIpv6CidrBlock: 'destinationIPv6CIDRBlock',
        DestinationPrefixListId: 'destinationPrefixListID',
        CarrierGatewayId: 'carrierGatewayID',
        CoreNetworkArn: 'coreNetworkARN',
        EgressOnlyInternetGatewayId: 'egressOnlyInternetGatewayID',
        GatewayId: 'gatewayID',
        InstanceId: 'instanceID',
        LocalGatewayId: 'localGatewayID',
        NatGatewayId: 'natGatewayID',
        NetworkInterfaceId: 'networkInterfaceID',
        TransitGatewayId: 'transitGatewayID',
        VpcEndpointId: 'vpcEndpointID',
        VpcPeeringConnectionId: 'vpcPeeringConnectionID',
      }),
      'AWS::EC2::VPNGatewayRoutePropagation': { parent: 'RouteTableIds', rules: { VpnGatewayId: PROPAGATION } },
    },
  },

  live: {
    // The table that came with a VPC has no tags, and must not be taken for one that the source declares.
    find: [{ call: tables.read.call, each: 'RouteTables[?Tags || !(Associations[?Main])].RouteTableId', as: 'id' }],
    reads: [tables.read],
    rules: { PropagatingVgws: PROPAGATION },
    match: ['vpcID', 'routes'],
    lookups: [
      'ec2 describe-route-tables --filters Name=vpc-id,Values={vpcID}',
      'ec2 describe-route-tables --filters Name=tag:Name,Values={tag:Name}',
    ],
  },
});
