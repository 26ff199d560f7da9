import { expect, it } from 'vitest';
import { findCrd } from '../../src/catalog/catalog.js';
import { planOf } from '../kinds/support.js';

const ROLE = 'resource "aws_iam_role" "web" {\n name = "web"\n assume_role_policy = "{}"\n}';
const TEXT = { type: 'string' };

async function roleWithCrd(edit: (properties) => void) {
  const schema = structuredClone(findCrd('iam', 'Role').spec);
  edit(schema.properties);
  const versions = [{ name: 'v1alpha1', schema: { openAPIV3Schema: { properties: { spec: schema } } } }];
  const spec = { group: 'iam.services.k8s.aws', names: { kind: 'Role', plural: 'roles' }, versions };
  const files = {
    'main.tf': ROLE,
    'ack-adopt.yaml': 'crds: crds.json',
    'crds.json': { kind: 'CustomResourceDefinition', spec },
  };
  return (await planOf(files, { trustSource: true })).entry('aws_iam_role.web');
}

it.each([
  ['trustedDevices', (properties) => Object.assign(properties, { trustedDevices: TEXT })],
  ['tags.scope', (properties) => Object.assign(properties.tags.items.properties, { scope: TEXT })],
  ['maxSessionDuration', (properties) => Object.assign(properties, { maxSessionDuration: TEXT })],
])("a field of the cluster's CRD that we do not know holds the object: %s", async (path, edit) => {
  expect(await roleWithCrd(edit)).toMatchObject({
    verdict: 'observe',
    reasons: [expect.stringContaining(`ACK may reset them: ${path}.`)],
  });
});

it('the same CRD holds nothing, and nor does a new way to refer to another object', async () => {
  expect((await roleWithCrd(() => {})).verdict).toBe('ready');
  const pathRef = { type: 'object', properties: { from: { type: 'object' } } };
  expect((await roleWithCrd((properties) => Object.assign(properties, { pathRef }))).verdict).toBe('ready');
});

it('a reference across namespaces is the literal, and never a *Ref', async () => {
  const Role = { Type: 'AWS::IAM::Role', Properties: { RoleName: 'feed', AssumeRolePolicyDocument: { Id: 'x' } } };
  const Properties = { TopicArn: 'news', Protocol: 'firehose', SubscriptionRoleArn: { 'Fn::ImportValue': 'role' } };
  const files = {
    'access.json': {
      Resources: { Role },
      Outputs: { Arn: { Value: { 'Fn::GetAtt': ['Role', 'Arn'] }, Export: { Name: 'role' } } },
    },
    'app.json': { Resources: { Feed: { Type: 'AWS::SNS::Subscription', Properties } } },
    'ack-adopt.yaml': 'namespace: app\nroots:\n  access.json: { namespace: access }',
  };
  const { spec } = (await planOf(files, { trustSource: true })).object('Feed');
  expect([spec.subscriptionRoleARN, spec.subscriptionRoleRef]).toEqual([
    'arn:aws:iam::123456789012:role/feed',
    undefined,
  ]);

  const unknown = await planOf(files, { trustSource: true, account: undefined });
  const { reasons } = unknown.entry('Feed');
  expect(Object.keys(unknown.object('Feed').spec)).not.toContain('subscriptionRoleRef');
  expect(unknown.entry('Feed').verdict).not.toBe('ready');
  expect(reasons).toContainEqual(expect.stringContaining('it refers to Role in another namespace'));
});
