import { expect, it } from 'vitest';
import { digestOf } from '../../src/model/digest.js';
import { discoverScript } from '../../src/render/discover/index.js';
import { planOf, stateOf, template } from '../kinds/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

it('takes the physical id of a security group without VpcId for its name', async () => {
  const StackResourceSummaries = [
    {
      LogicalResourceId: 'Sg',
      PhysicalResourceId: 'web-Sg-AbCd',
      ResourceType: 'AWS::EC2::SecurityGroup',
      ResourceStatus: 'CREATE_COMPLETE',
    },
  ];
  const files = template({ Sg: ['AWS::EC2::SecurityGroup', { GroupDescription: 'web' }] });
  const { object, plan } = await planOf(files, {
    stack: 'web',
    discovered: project({ 'web.json': { StackResourceSummaries } }),
  });
  expect(object('Sg')).toMatchObject({ adoptionFields: undefined, spec: { name: 'web-Sg-AbCd' } });
  expect(discoverScript(plan)).toMatch(/task eu-west-1 find_ec2_securitygroup/);

  const group = (GroupId: string, GroupName: string) => ({ GroupId, GroupName, Description: 'web', VpcId: 'vpc-1' });
  const replies = {
    'cloudformation list-stack-resources --stack-name web': { StackResourceSummaries },
    'ec2 describe-security-groups': { SecurityGroups: [group('sg-1', 'other'), group('sg-2', 'web-Sg-AbCd')] },
  };
  expect((await planOf(files, { stack: 'web', discovered: discovered(replies) })).object('Sg').adoptionFields).toEqual({
    id: 'sg-2',
  });
});

it.each(['key_id', 'arn'])('finds the key that an alias names by its %s', async (attribute) => {
  const key = (KeyId: string) => ({
    [`kms describe-key --key-id ${KeyId}`]: {
      KeyMetadata: { KeyId, KeyManager: 'CUSTOMER', Arn: `arn:aws:kms:eu-west-1:123456789012:key/${KeyId}` },
    },
    [`kms list-resource-tags --key-id ${KeyId}`]: { Tags: [] },
    [`kms get-key-policy --key-id ${KeyId} --policy-name default`]: { Policy: '{}' },
    [`kms get-key-rotation-status --key-id ${KeyId}`]: { KeyRotationEnabled: false },
  });
  const replies = {
    'kms list-keys': { Keys: [{ KeyId: 'k1' }, { KeyId: 'k2' }] },
    'kms list-aliases': { Aliases: [{ AliasName: 'alias/a', TargetKeyId: 'k2' }] },
    ...key('k1'),
    ...key('k2'),
  };
  const main = `resource "aws_kms_key" "k" {}\nresource "aws_kms_alias" "a" {\n name = "alias/a"\n target_key_id = aws_kms_key.k.${attribute}\n}`;
  const { object } = await planOf({ 'main.tf': main }, { discovered: discovered(replies) });
  expect([object('aws_kms_key.k').adoptionFields, object('aws_kms_alias.a').spec.targetKeyID]).toEqual([
    { keyID: 'k2' },
    'k2',
  ]);
});

it('does not hold a launch template without user data as secret', async () => {
  const main = { 'main.tf': 'resource "aws_launch_template" "t" {\n name = "t"\n image_id = "ami-1"\n}' };
  const state = stateOf({ 'aws_launch_template.t': { id: 'lt-1', name: 't', image_id: 'ami-1', user_data: '' } });
  const live = (LaunchTemplateData: object) =>
    discovered({
      'ec2 describe-launch-templates': {
        LaunchTemplates: [{ LaunchTemplateId: 'lt-1', LaunchTemplateName: 't', DefaultVersionNumber: 1 }],
      },
      'ec2 describe-launch-template-versions --launch-template-id lt-1 --versions $Latest': {
        LaunchTemplateVersions: [{ LaunchTemplateData }],
      },
    });
  const reasons = async (options) =>
    (await planOf({ ...main, ...state }, options)).entry('aws_launch_template.t').reasons.join();
  expect(await reasons({})).not.toContain('secret');
  for (const UserData of [undefined, '', digestOf('')]) {
    expect(await reasons({ discovered: live({ ImageId: 'ami-1', UserData }) }), UserData).toBe('');
  }
  expect(await reasons({ discovered: live({ ImageId: 'ami-1', UserData: digestOf('x') }) })).toMatch(
    /secret.*--write-environment/,
  );
});
