import { ackArn, byAdoptionFields, defineKind, type Input } from '../../mapping/index.js';

function emptyOrAbsent(description: Input): string | undefined {
  if (description.isSet()) return undefined;
  return 'The controller tells an empty description from none, and only AWS can say which this is.';
}

export default defineKind('CodeSigningConfig', {
  facts: {
    arn: ackArn({ live: 'CodeSigningConfigArn' }),
    id: { status: 'codeSigningConfigID', live: 'CodeSigningConfigId', partOf: { arn: /[^:]+$/ } },
  },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    allowedPublishers: 'rewritten',
    codeSigningPolicies: { ifOmitted: 'rewritten', default: { untrustedArtifactOnDeployment: 'Warn' } },
    description: { ifOmitted: 'rewritten', doubt: emptyOrAbsent },
  },

  terraform: {
    sources: [
      {
        type: 'aws_lambda_code_signing_config',
        attributes: { id: 'arn', arn: 'arn', config_id: 'id' },
        rules: { policies: 'codeSigningPolicies' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Lambda::CodeSigningConfig',
        attributes: { Ref: 'arn', CodeSigningConfigArn: 'arn', CodeSigningConfigId: 'id' },
      },
    ],
  },

  live: {
    find: [{ call: 'lambda list-code-signing-configs', each: 'CodeSigningConfigs[].CodeSigningConfigArn', as: 'arn' }],
    reads: [
      {
        call: 'lambda get-code-signing-config --code-signing-config-arn {arn}',
        pick: 'CodeSigningConfig',
        absent: ['ResourceNotFoundException'],
      },
      { as: 'Tags', call: 'lambda list-tags --resource {arn}', pick: 'Tags' },
    ],
    match: ['description', 'allowedPublishers.signingProfileVersionARNs'],
  },
});
