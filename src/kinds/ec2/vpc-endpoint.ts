import {
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  erases,
  into,
  noField,
  toolOnly,
} from '../../mapping/index.js';
import { ON_CREATE } from '../common-rules.js';
import { storedOtherwise } from '../resource-policy.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const endpoints = listing(
  'describe-vpc-endpoints',
  "VpcEndpoints[?State!='deleted' && State!='deleting']",
  'VpcEndpointId',
);

export default defineKind('VPCEndpoint', {
  facts: { id: { status: 'vpcEndpointID' }, arn: ec2Arn('vpc-endpoint') },
  identity: byAdoptionFields({ vpcEndpointID: 'id' }),
  awsOwned: { live: 'RequesterManaged' },
  fields: {
    routeTableIDs: {
      ifOmitted: erases('take the endpoint out of the route tables that are not listed'),
      evidence: 'discovery-or-trust',
      refersTo: 'ec2/RouteTable',
    },
    subnetIDs: {
      ifOmitted: erases('take the endpoint out of the subnets that are not listed'),
      evidence: 'discovery-or-trust',
      refersTo: 'ec2/Subnet',
    },

    // Any difference sends a ModifyVpcEndpoint, even in a field that the call cannot change.
    dnsOptions: { ifOmitted: 'rewritten', default: chosenByAws },
    ipAddressType: { ifOmitted: 'rewritten', default: chosenByAws },
    policyDocument: { ifOmitted: 'rewritten', default: chosenByAws, doubt: storedOtherwise },
    privateDNSEnabled: { ifOmitted: 'rewritten', default: false },
    serviceName: 'rewritten',
    serviceNetworkARN: 'rewritten',
    serviceRegion: { ifOmitted: 'rewritten', default: chosenByAws },
    vpcEndpointType: { ifOmitted: 'rewritten', default: 'Gateway' },
    vpcID: { ifOmitted: 'rewritten', refersTo: 'ec2/VPC' },

    securityGroupIDs: { ifOmitted: 'ignored', refersTo: 'ec2/SecurityGroup' },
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
      aws_vpc_endpoint_policy: { parent: 'vpc_endpoint_id', rules: { policy: 'policyDocument' } },
      aws_vpc_endpoint_private_dns: { parent: 'vpc_endpoint_id', rules: { private_dns_enabled: 'privateDNSEnabled' } },
      aws_vpc_endpoint_route_table_association: {
        parent: 'vpc_endpoint_id',
        rules: { route_table_id: 'routeTableIDs' },
      },
      aws_vpc_endpoint_subnet_association: { parent: 'vpc_endpoint_id', rules: { subnet_id: 'subnetIDs' } },
      aws_vpc_endpoint_security_group_association: {
        parent: 'vpc_endpoint_id',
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
