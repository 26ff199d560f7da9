import {
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  erases,
  type Input,
  noField,
  type RuleResult,
  toolOnly,
} from '../../mapping/index.js';
import { FIXED, hasSameItems, pluck } from '../common-rules.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const services = listing(
  'describe-vpc-endpoint-service-configurations',
  "ServiceConfigurations[?ServiceState!='Deleted' && ServiceState!='Deleting']",
  'ServiceId',
);

const LOAD_BALANCERS = { ...FIXED, refersTo: 'elbv2/LoadBalancer' };
const UNMANAGED = 'The endpoint service has no field for it, and the controller leaves it as it is.';
const GONE = ['Deleting', 'Deleted', 'Failed', 'Closed'];

/** AWS goes on listing a region that was removed, and the controller passes over it. */
function activeRegions(regions: Input): RuleResult {
  return regions.items().flatMap((region) => {
    const state = region.get('ServiceState').string();
    return state === undefined || GONE.includes(state) ? [] : region.get('Region');
  });
}

export default defineKind('VPCEndpointServiceConfiguration', {
  facts: {
    id: { status: 'serviceID' },
    arn: ec2Arn('vpc-endpoint-service'),
    serviceName: { status: 'serviceName', live: 'ServiceName' },
  },
  identity: byAdoptionFields({ serviceID: 'id' }),
  fields: {
    allowedPrincipals: {
      ifOmitted: erases('stop the principals that are not listed from connecting'),
      evidence: 'discovery-or-trust',
    },
    supportedRegions: {
      ifOmitted: erases('withdraw the service from the regions that are not listed'),
      // AWS adds the service's own region.
      evidence: 'discovery',
      compared: hasSameItems,
    },
    acceptanceRequired: { ifOmitted: 'rewritten', default: chosenByAws },
    privateDNSName: 'rewritten',
    gatewayLoadBalancerARNs: LOAD_BALANCERS,
    networkLoadBalancerARNs: LOAD_BALANCERS,
    supportedIPAddressTypes: { ...FIXED, default: chosenByAws },
  },

  terraform: {
    sources: [{ type: 'aws_vpc_endpoint_service', attributes: { id: 'id', arn: 'arn', service_name: 'serviceName' } }],
    folds: {
      ...TAG_FOLD,
      aws_vpc_endpoint_service_allowed_principal: {
        parent: 'vpc_endpoint_service_id',
        rules: { principal_arn: 'allowedPrincipals' },
      },
    },
    leavesAlone: all(
      [
        'aws_vpc_endpoint_connection_accepter',
        'aws_vpc_endpoint_connection_notification',
        'aws_vpc_endpoint_service_private_dns_verification',
      ],
      UNMANAGED,
    ),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::VPCEndpointService',
        attributes: { Ref: 'id', ServiceId: 'id' },
        rules: {
          ...all(['ContributorInsightsEnabled', 'PayerResponsibility'], noField()),
          PrivateDnsNameConfiguration: toolOnly('AWS reports it, and it is no setting.'),
        },
      },
    ],
    folds: {
      'AWS::EC2::VPCEndpointServicePermissions': {
        parent: 'ServiceId',
        rules: { AllowedPrincipals: 'allowedPrincipals', TransitGatewayAttachmentAllowedPrincipals: noField() },
      },
    },
    leavesAlone: { 'AWS::EC2::VPCEndpointConnectionNotification': UNMANAGED },
  },

  live: {
    find: services.find,
    reads: [
      services.read,
      {
        as: 'AllowedPrincipals',
        call: 'ec2 describe-vpc-endpoint-service-permissions --service-id {id}',
        pick: 'AllowedPrincipals',
      },
    ],
    rules: {
      AllowedPrincipals: pluck('allowedPrincipals', 'Principal'),
      SupportedRegions: convert('supportedRegions', activeRegions),
    },
    match: ['networkLoadBalancerARNs', 'gatewayLoadBalancerARNs', 'privateDNSName'],
  },
});
