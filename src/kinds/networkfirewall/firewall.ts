import { all, bySpec, type CheckContext, defineKind, erases, type Input, into, noField } from '../../mapping/index.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import type { Skip } from '../../model/estate.js';
import { FIREWALL_MANAGER } from '../common-writers.js';
import { NOT_FOUND } from './common.js';

const NAMED = '--firewall-name {name}';
const ADDRESS_TYPE = noField('The controller neither reads nor changes it, and would always see a difference.');
const PANICS = 'The controller panics on reading a firewall for which AWS gives no logging configuration.';

function mayLackLogging(spec: Input, { live }: CheckContext): string | undefined {
  if (!live) return spec.get('loggingConfiguration').isSet() ? undefined : `${PANICS} ${RUN_DISCOVERY}`;
  const isAbsent = live.get('LoggingConfiguration').value?.is === 'null';
  return isAbsent ? `${PANICS} Turn logging on and discover again, or keep it in the IaC.` : undefined;
}

function ifOutsideSubnets(_: Input, { live, attributes }: CheckContext): Skip | undefined {
  const signs = ['TransitGatewayId', 'transit_gateway_id', 'NatGatewayMappings'];
  if (!signs.some((sign) => (live ?? attributes).get(sign).isSet())) return undefined;
  return {
    reason: 'It is attached to a gateway, and the CRD requires a VPC and subnets.',
    alternative: 'Keep it in the IaC.',
  };
}

export default defineKind('Firewall', {
  facts: {
    name: { spec: 'firewallName', partOf: { arn: /[^/]+$/ } },
    arn: {
      status: 'firewall.firewallARN',
      built: 'arn:{partition}:network-firewall:{region}:{account}:firewall/{name}',
      live: 'FirewallArn',
    },
    id: { status: 'firewall.firewallID', live: 'FirewallId' },
  },
  identity: bySpec('name'),
  fields: {
    loggingConfiguration: {
      ifOmitted: erases('stop the logs that are not listed'),
      evidence: 'discovery-or-trust',
      writtenBy: [FIREWALL_MANAGER],
    },
    firewallPolicyARN: { ifOmitted: 'rewritten', writtenBy: [FIREWALL_MANAGER] },

    // An update changes nothing but the two above.
    deleteProtection: 'ignored',
    description: 'ignored',
    encryptionConfiguration: 'ignored',
    firewallPolicyChangeProtection: 'ignored',
    subnetChangeProtection: 'ignored',
    subnetMappings: 'ignored',
    tags: 'ignored',
    vpcID: 'ignored',
  },
  skip: ifOutsideSubnets,
  holds: [mayLackLogging],

  terraform: {
    sources: [
      {
        type: 'aws_networkfirewall_firewall',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        rules: {
          name: 'firewallName',
          subnet_mapping: into('subnetMappings', { ip_address_type: ADDRESS_TYPE }),
          ...all(
            [
              'availability_zone_change_protection',
              'availability_zone_mapping',
              'enabled_analysis_types',
              'transit_gateway_id',
            ],
            noField(),
          ),
        },
      },
    ],
    folds: {
      aws_networkfirewall_logging_configuration: {
        parent: 'firewall_arn',
        rules: { logging_configuration: into('loggingConfiguration'), enable_monitoring_dashboard: noField() },
      },
    },
    leavesAlone: { aws_networkfirewall_resource_policy: 'The controller neither reads nor changes resource policies.' },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::NetworkFirewall::Firewall',
        attributes: { Ref: 'arn', FirewallArn: 'arn', FirewallId: 'id' },
        rules: {
          SubnetMappings: into('subnetMappings', { IPAddressType: ADDRESS_TYPE }),
          ...all(
            [
              'AvailabilityZoneChangeProtection',
              'AvailabilityZoneMappings',
              'EnabledAnalysisTypes',
              'NatGatewayMappings',
              'NoSourcePreservation',
              'ProxySettings',
              'TransitGatewayId',
              'VpcEndpoint',
            ],
            noField(),
          ),
        },
      },
    ],
    folds: {
      'AWS::NetworkFirewall::LoggingConfiguration': {
        parent: { namedBy: ['FirewallArn', 'FirewallName'] },
        rules: { LoggingConfiguration: into('loggingConfiguration'), EnableMonitoringDashboard: noField() },
      },
    },
  },

  live: {
    find: [{ call: 'network-firewall list-firewalls', each: 'Firewalls[].FirewallName', as: 'name' }],
    reads: [
      { call: `network-firewall describe-firewall ${NAMED}`, pick: 'Firewall', absent: NOT_FOUND },
      {
        as: 'LoggingConfiguration',
        call: `network-firewall describe-logging-configuration ${NAMED}`,
        pick: 'LoggingConfiguration',
      },
    ],
    rules: { SubnetMappings: into('subnetMappings', { IPAddressType: ADDRESS_TYPE }) },
  },
});
