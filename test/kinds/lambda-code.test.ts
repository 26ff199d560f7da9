import { describe, expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { heldFor, planOf, READY, stateOf, template } from './support.js';

describe('CodeSigningConfig', () => {
  const ADDRESS = 'aws_lambda_code_signing_config.strict';
  const ARN = 'arn:aws:lambda:eu-west-1:123456789012:code-signing-config:csc-0a';
  const PROFILE = 'arn:aws:signer:eu-west-1:123456789012:/signing-profiles/release/0a';
  const AllowedPublishers = { SigningProfileVersionArns: [PROFILE] };
  const CodeSigningPolicies = { UntrustedArtifactOnDeployment: 'Enforce' };
  const SPEC = {
    description: 'Releases only',
    allowedPublishers: { signingProfileVersionARNs: [PROFILE] },
    codeSigningPolicies: { untrustedArtifactOnDeployment: 'Enforce' },
  };
  const source = `resource "aws_lambda_code_signing_config" "strict" {
    description = "Releases only"
    allowed_publishers { signing_profile_version_arns = ["${PROFILE}"] }
    policies { untrusted_artifact_on_deployment = "Enforce" }
  }`;
  const stack = (more) => template({ Strict: ['AWS::Lambda::CodeSigningConfig', { AllowedPublishers, ...more }] });

  test('is the same in both dialects', async () => {
    const options = { trustSource: true, identifiers: { Strict: ARN, [ADDRESS]: ARN } };
    const objects = [
      (await planOf({ 'main.tf': source }, options)).object(ADDRESS),
      (await planOf(stack({ Description: 'Releases only', CodeSigningPolicies }), options)).object('Strict'),
    ];
    for (const { verdict, spec } of objects) expect([verdict, spec]).toEqual(['ready', SPEC]);
  });

  test.each([
    ['Releases only', READY],
    ['', heldFor('an empty description from none')],
  ])('with the description %j in state', async (description, expected) => {
    const attributes = {
      id: ARN,
      description,
      allowed_publishers: [{ signing_profile_version_arns: [PROFILE] }],
      policies: [{ untrusted_artifact_on_deployment: 'Enforce' }],
      tags_all: {},
    };
    const { entry } = await planOf({ 'main.tf': source, ...stateOf({ [ADDRESS]: attributes }) });
    expect(entry(ADDRESS)).toMatchObject(expected);
  });

  test('is found by its publishers, and keeps enforcing although the source is silent', async () => {
    const replies = {
      'lambda list-code-signing-configs': { CodeSigningConfigs: [{ CodeSigningConfigArn: ARN }] },
      [`lambda get-code-signing-config --code-signing-config-arn ${ARN}`]: {
        CodeSigningConfig: { CodeSigningConfigArn: ARN, Description: '', AllowedPublishers, CodeSigningPolicies },
      },
      [`lambda list-tags --resource ${ARN}`]: { Tags: {} },
    };
    const { verdict, spec } = (await planOf(stack({}), { discovered: discovered(replies) })).object('Strict');
    expect([verdict, spec]).toEqual(['ready', { ...SPEC, description: '' }]);
  });
});

// The controller finds one by a number in its status, which no key of adoption-fields can set.
test.each([
  ['aws_lambda_layer_version.tools', { 'main.tf': 'resource "aws_lambda_layer_version" "tools" { layer_name = "a" }' }],
  ['Tools', template({ Tools: ['AWS::Lambda::LayerVersion', { LayerName: 'a' }] })],
])('the layer version %s gets no manifest, since ACK would publish another', async (address, files) => {
  expect((await planOf(files, { trustSource: true })).entry(address)).toMatchObject({
    verdict: 'skipped',
    reasons: [expect.stringContaining('it would publish a new one')],
  });
});
