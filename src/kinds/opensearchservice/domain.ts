import { ackArn, bySpec, type Draft, defineKind, type Input, together } from '../../mapping/index.js';
import { cloudformation, terraform } from './domain-sources.js';

const DESCRIBE = 'opensearch describe-domain --domain-name {name}';

/** A block that differs from AWS's in any member is sent again, which can start a blue/green deployment. */
const COMPARED_WITH_AWS = [
  'accessPolicies',
  'advancedOptions',
  'advancedSecurityOptions',
  'aimlOptions',
  'autoTuneOptions',
  'clusterConfig',
  'cognitoOptions',
  'domainEndpointOptions',
  'ebsOptions',
  'encryptionAtRestOptions',
  'engineVersion',
  'ipAddressType',
  'logPublishingOptions',
  'nodeToNodeEncryptionOptions',
  'offPeakWindowOptions',
  'softwareUpdateOptions',
  'vpcOptions',
];

/** The controller takes the options from the domain's configuration, but the desired state from its status. */
function autoTuneOptions(domain: Input): Draft {
  const options = domain.get('AutoTuneConfig');
  if (!options.isSet()) return undefined;
  const state = domain.get('AutoTuneOptions.State');
  return {
    desiredState: state.isSet() ? state : options.get('DesiredState'),
    maintenanceSchedules: options.get('MaintenanceSchedules'),
    useOffPeakWindow: options.get('UseOffPeakWindow'),
  };
}

export default defineKind('opensearchservice', 'Domain', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:es:{region}:{account}:domain/{name}', live: 'ARN' }),
    endpoint: { status: 'endpoint', live: 'Endpoint' },
  },
  identity: bySpec('name'),
  ifOmitted: {
    rewritten: COMPARED_WITH_AWS,
    withheld: {
      'advancedSecurityOptions.masterUserOptions': 'ACK would set the master user and its password again.',
    },
  },
  onlyDiscovered: COMPARED_WITH_AWS,
  comparedAsText: ['accessPolicies'],
  references: { 'vpcOptions.securityGroupIDs': 'ec2/SecurityGroup', 'vpcOptions.subnetIDs': 'ec2/Subnet' },
  terraform,
  cloudformation,

  live: {
    find: [{ call: 'opensearch list-domain-names', each: 'DomainNames[].DomainName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'DomainStatus', absent: ['ResourceNotFoundException'] },
      {
        as: 'AutoTuneConfig',
        call: 'opensearch describe-domain-config --domain-name {name}',
        pick: 'DomainConfig.AutoTuneOptions.Options',
      },
      {
        as: 'Tags',
        using: { call: DESCRIBE, each: 'DomainStatus.ARN', as: 'arn' },
        call: 'opensearch list-tags --arn {arn}',
        pick: 'TagList',
      },
    ],
    rules: { DomainName: 'name', 'AutoTuneOptions + AutoTuneConfig': together('autoTuneOptions', autoTuneOptions) },
  },
});
