import {
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  into,
  noField,
  toolOnly,
} from '../../mapping/index.js';
import { ON_CREATE } from '../common-rules.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const endpoints = listing(
  'describe-vpc-endpoints',
  "VpcEndpoints[?State!='deleted' && State!='deleting']",
  'VpcEndpointId',
);

export default defineKind('ec2', 'VPCEndpoint', {
  facts: { id: { status: 'vpcEndpointID' }, arn: ec2Arn('vpc-endpoint') },
  identity: byAdoptionFields({ vpcEndpointID: 'id' }),
  ifOmitted: {
    erased: {
      routeTableIDs: 'take the endpoint out of the route tables that are not listed',
      subnetIDs: 'take the endpoint out of the subnets that are not listed',
    },
    // Any difference sends a ModifyVpcEndpoint, even in a field that the call cannot change.
    rewritten: [
      'dnsOptions',
      'ipAddressType',
      'policyDocument',
      'privateDNSEnabled',
      'serviceName',
      'serviceNetworkARN',
      'serviceRegion',
      'vpcEndpointType',
      'vpcID',
    ],
    ignored: ['securityGroupIDs'],
  },
  shared: ['routeTableIDs', 'subnetIDs'],
  defaults: {
    vpcEndpointType: 'Gateway',
    privateDNSEnabled: false,
    dnsOptions: chosenByAws,
    ipAddressType: chosenByAws,
    policyDocument: chosenByAws,
    serviceRegion: chosenByAws,
  },
  references: {
    vpcID: 'ec2/VPC',
    routeTableIDs: 'ec2/RouteTable',
    subnetIDs: 'ec2/Subnet',
    securityGroupIDs: 'ec2/SecurityGroup',
  },

  terraform: {
    sources: [
      {
        type: 'aws_vpc_endpoint',
        attributes: { id: 'id', arn: 'arn' },
        rules: {
          policy: 'policyDocument',
          dns_options: into('dnsOptions', { private_dns_only_for_inbound_resolver_endpoint: noField() }),
          auto_accept: ON_CREATE,
          ...all(['resource_configuration_arn', 'subnet_configuration'], noField()),
        },
      },
    ],
    folds: {
      ...TAG_FOLD,
      aws_vpc_endpoint_policy: { via: 'vpc_endpoint_id', rules: { policy: 'policyDocument' } },
      aws_vpc_endpoint_private_dns: { via: 'vpc_endpoint_id', rules: { private_dns_enabled: 'privateDNSEnabled' } },
      aws_vpc_endpoint_route_table_association: { via: 'vpc_endpoint_id', rules: { route_table_id: 'routeTableIDs' } },
      aws_vpc_endpoint_subnet_association: { via: 'vpc_endpoint_id', rules: { subnet_id: 'subnetIDs' } },
      aws_vpc_endpoint_security_group_association: {
        via: 'vpc_endpoint_id',
        rules: {
          security_group_id: 'securityGroupIDs',
          replace_default_association: toolOnly('It affects creation and destroy only.'),
        },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::VPCEndpoint',
        attributes: { Ref: 'id', Id: 'id' },
        rules: {
          DnsOptions: into('dnsOptions', { PrivateDnsOnlyForInboundResolverEndpoint: noField() }),
          ResourceConfigurationArn: noField(),
        },
      },
    ],
  },

  live: {
    find: endpoints.find,
    reads: [endpoints.read],
    rules: { Groups: convert('securityGroupIDs', (groups) => groups.items().map((group) => group.get('GroupId'))) },
    match: ['vpcID', 'serviceName', 'vpcEndpointType'],
    lookups: [
      'ec2 describe-vpc-endpoints --filters Name=vpc-id,Values={vpcID} Name=service-name,Values={serviceName}',
      'ec2 describe-vpc-endpoints --filters Name=service-name,Values={serviceName}',
    ],
  },
});
