import { byAdoptionFields, convert, defineKind, erases, type Rules } from '../../mapping/index.js';
import { ec2Arn, isGiven, listing, TAG_FOLD } from './common.js';

const optionSets = listing('describe-dhcp-options', 'DhcpOptions[]', 'DhcpOptionsId');

/** Both dialects name each attribute after its option: `ntp_servers` and `NtpServers` are `ntp-servers`. */
function optionRules(...attributes: string[]): Rules {
  return Object.fromEntries(
    attributes.map((attribute) => {
      const key = attribute.replace(/_|(?<=.)(?=[A-Z])/g, '-').toLowerCase();
      return [attribute, convert('dhcpConfigurations', (values) => (isGiven(values) ? { key, values } : undefined))];
    }),
  );
}

export default defineKind('DHCPOptions', {
  facts: { id: { status: 'dhcpOptionsID' }, arn: ec2Arn('dhcp-options') },
  identity: byAdoptionFields({ dhcpOptionsID: 'id' }),
  fields: {
    vpc: {
      ifOmitted: erases('leave the VPCs that are not listed without DHCP options'),
      evidence: 'discovery-or-trust',
      refersTo: 'ec2/VPC',
    },
    // A set cannot be changed, and the controller does not try.
    dhcpConfigurations: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_vpc_dhcp_options',
        attributes: { id: 'id', arn: 'arn' },
        rules: optionRules(
          'domain_name',
          'domain_name_servers',
          'ipv6_address_preferred_lease_time',
          'netbios_name_servers',
          'netbios_node_type',
          'ntp_servers',
        ),
      },
    ],
    folds: { ...TAG_FOLD, aws_vpc_dhcp_options_association: { parent: 'dhcp_options_id', rules: { vpc_id: 'vpc' } } },
    leavesAlone: {
      aws_default_vpc_dhcp_options: 'Every new VPC joins this set, and the controller would take each one out again.',
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::DHCPOptions',
        attributes: { Ref: 'id', DhcpOptionsId: 'id' },
        rules: optionRules(
          'DomainName',
          'DomainNameServers',
          'Ipv6AddressPreferredLeaseTime',
          'NetbiosNameServers',
          'NetbiosNodeType',
          'NtpServers',
        ),
      },
    ],
    folds: { 'AWS::EC2::VPCDHCPOptionsAssociation': { parent: 'DhcpOptionsId', rules: { VpcId: 'vpc' } } },
  },

  live: {
    find: optionSets.find,
    reads: [
      optionSets.read,
      { as: 'VpcIds', call: 'ec2 describe-vpcs --filters Name=dhcp-options-id,Values={id}', pick: 'Vpcs[].VpcId' },
    ],
    rules: {
      VpcIds: 'vpc',
      DhcpConfigurations: convert('dhcpConfigurations', (options) =>
        options.items().map((option) => ({
          key: option.get('Key'),
          values: option
            .get('Values')
            .items()
            .map((value) => value.get('Value')),
        })),
      ),
    },
    match: ['vpc', 'dhcpConfigurations'],
    lookups: ['ec2 describe-dhcp-options --filters Name=tag:Name,Values={tag:Name}'],
  },
});
