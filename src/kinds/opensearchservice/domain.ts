import { ackArn, bySpec, defineKind, type Input, type RuleResult, together, withheld } from '../../mapping/index.js';
import { COMPARED_WITH_AWS } from '../common-rules.js';
import { cloudformation, terraform } from './domain-sources.js';

const DESCRIBE = 'opensearch describe-domain --domain-name {name}';

/** The controller takes the options from the domain's configuration, but the desired state from its status. */
function autoTuneOptions(domain: Input): RuleResult {
  const options = domain.get('AutoTuneConfig');
  if (!options.isSet()) return undefined;
  const state = domain.get('AutoTuneOptions.State');
  return {
    desiredState: state.isSet() ? state : options.get('DesiredState'),
    maintenanceSchedules: options.get('MaintenanceSchedules'),
    useOffPeakWindow: options.get('UseOffPeakWindow'),
  };
}

export default defineKind('Domain', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:es:{region}:{account}:domain/{name}', live: 'ARN' }),
    endpoint: { status: 'endpoint', live: 'Endpoint' },
  },
  identity: bySpec('name'),
  fields: {
    // A block that differs from AWS's in any member is sent again, which can start a blue/green deployment.
    accessPolicies: { ...COMPARED_WITH_AWS, compared: 'as-text' },
    advancedOptions: COMPARED_WITH_AWS,
    advancedSecurityOptions: {
      ...COMPARED_WITH_AWS,
      members: { masterUserOptions: withheld('ACK would set the master user and its password again.') },
    },
    aimlOptions: COMPARED_WITH_AWS,
    autoTuneOptions: COMPARED_WITH_AWS,
    clusterConfig: COMPARED_WITH_AWS,
    cognitoOptions: COMPARED_WITH_AWS,
    domainEndpointOptions: COMPARED_WITH_AWS,
    ebsOptions: COMPARED_WITH_AWS,
    encryptionAtRestOptions: COMPARED_WITH_AWS,
    engineVersion: COMPARED_WITH_AWS,
    ipAddressType: COMPARED_WITH_AWS,
    logPublishingOptions: COMPARED_WITH_AWS,
    nodeToNodeEncryptionOptions: COMPARED_WITH_AWS,
    offPeakWindowOptions: COMPARED_WITH_AWS,
    softwareUpdateOptions: COMPARED_WITH_AWS,
    vpcOptions: {
      ...COMPARED_WITH_AWS,
      members: { securityGroupIDs: { refersTo: 'ec2/SecurityGroup' }, subnetIDs: { refersTo: 'ec2/Subnet' } },
    },
  },
  terraform,
  cloudformation,

  live: {
    find: [{ call: 'opensearch list-domain-names', each: 'DomainNames[].DomainName', as: 'name' }],
    reads: [
      {
        call: DESCRIBE,
        pick: 'DomainStatus',
        absent: ['ResourceNotFoundException'],
        errors: { AutoTuneOptions: 'DomainStatus.AutoTuneOptions.ErrorMessage' },
      },
      {
        as: 'AutoTuneConfig',
        call: 'opensearch describe-domain-config --domain-name {name}',
        pick: 'DomainConfig.AutoTuneOptions.Options',
        errors: { AutoTuneConfig: 'DomainConfig.AutoTuneOptions.Status.ErrorMessage' },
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
