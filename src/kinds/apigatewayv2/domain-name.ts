import { bySpec, defineKind, into, noField } from '../../mapping/index.js';
import { eachDomain, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const ADDRESS_TYPE = noField();
const CONFIGURATIONS = into('domainNameConfigurations', { IpAddressType: ADDRESS_TYPE });

export default defineKind('DomainName', {
  facts: {
    name: { spec: 'domainName' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/domainnames/{name}' },
    target: { live: 'DomainNameConfigurations.0.ApiGatewayDomainName' },
    zoneId: { live: 'DomainNameConfigurations.0.HostedZoneId' },
  },
  identity: bySpec('name'),
  fields: {
    domainNameConfigurations: 'rewritten',
    mutualTLSAuthentication: 'rewritten',
  },
  holds: [
    UNTIL_DISCOVERED,
    (_, { deployedTags }) =>
      [...deployedTags.keys()].some((key) => key.startsWith('aws:'))
        ? "The controller compares AWS's own tags too, which no manifest can hold, and would update it at every pass."
        : undefined,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_apigatewayv2_domain_name',
        attributes: { id: 'name', domain_name: 'name', arn: 'arn' },
        rules: {
          domain_name_configuration: into('domainNameConfigurations', { ip_address_type: ADDRESS_TYPE }),
          routing_mode: noField(),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGatewayV2::DomainName',
        attributes: { Ref: 'name', DomainNameArn: 'arn', RegionalDomainName: 'target', RegionalHostedZoneId: 'zoneId' },
        rules: { DomainNameConfigurations: CONFIGURATIONS, RoutingMode: noField() },
      },
    ],
  },

  live: {
    find: [eachDomain('name')],
    reads: [{ call: 'apigatewayv2 get-domain-name --domain-name {name}', absent: NOT_FOUND }],
  },
});
