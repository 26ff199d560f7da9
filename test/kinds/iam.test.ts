import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, heldFor, planOf, READY, twinPlans } from './support.js';

const POLICY = 'arn:aws:iam::123456789012:policy/shop/read-reports';
const TRUST = { Version: '2012-10-17', Statement: [] };

function roleWithPolicy(Resource) {
  const policy = { Statement: [{ Resource, Effect: 'Allow', Action: 's3:*' }], Version: '2012-10-17' };
  const main = `resource "aws_iam_role" "r" {
    name               = "r"
    assume_role_policy = ${JSON.stringify(JSON.stringify(TRUST))}
    inline_policy {
      name   = "p"
      policy = ${JSON.stringify(JSON.stringify(policy, null, 2))}
    }
  }`;
  return { 'main.tf': main };
}

describe('IAM from source', () => {
  it.each([
    ['aws_iam_role.web', 'Web', { policies: [POLICY], maxSessionDuration: 7200, inlinePolicies: { send: {} } }],
    ['aws_iam_policy.reports', 'Reports', { name: 'read-reports', path: '/shop/' }],
    ['aws_iam_user.deployer', 'Deployer', { path: '/ci/', inlinePolicies: { send: {} } }],
    ['aws_iam_group.analysts', 'Analysts', { path: '/', policies: [POLICY] }],
    ['aws_iam_instance_profile.web', 'WebProfile', { role: 'web' }],
    ['aws_iam_openid_connect_provider.ci', 'Ci', { url: 'https://ci.example.com', clientIDs: ['sts.amazonaws.com'] }],
    ['aws_iam_service_linked_role.scaling', 'Scaling', { awsServiceName: 'autoscaling.amazonaws.com' }],
  ])('%s is the same in both dialects', async (address, logicalId, values) => {
    const [spec, twin] = (await twinPlans('iam')).specs(address, logicalId);
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject(values);
  });

  it('builds the identifiers that Terraform recorded', async () => {
    const [{ terraform }, state] = [await twinPlans('iam'), await planOf(fixture('iam', 'state'))];
    for (const address of ['aws_iam_policy.reports', 'aws_iam_openid_connect_provider.ci']) {
      expect(terraform.object(address).adoptionFields).toEqual({ arn: state.object(address).facts.get('arn') });
    }
  });
});

describe('Role from state', () => {
  it("keeps the policies that the parent's stale entry lacks, and is not ready on state alone", async () => {
    const files = fixture('iam', 'state');
    const parent = JSON.parse(files['terraform.tfstate']).resources.find(({ type }) => type === 'aws_iam_role');
    expect(parent.instances[0].attributes).toMatchObject({ managed_policy_arns: [], inline_policy: [] });

    const { verdict, spec } = (await planOf(files)).object('aws_iam_role.web');
    expect([verdict, spec.policies, Object.keys(spec.inlinePolicies)]).toEqual(['observe', [POLICY], ['send']]);
  });
});

describe('inline policies', () => {
  // As provider 6.46 was seen to send it.
  const SENT = '{"Version":"2012-10-17","Statement":[{"Action":"s3:*","Effect":"Allow","Resource":"a\\u0026b"}]}';

  it('are the text that Terraform sends', async () => {
    const { object } = await planOf(roleWithPolicy('a&b'), { trustSource: true });
    expect(object('aws_iam_role.r')).toMatchObject({ verdict: 'ready', spec: { inlinePolicies: { p: SENT } } });
  });

  it('keep that text when the AWS CLI shows the same document parsed', async () => {
    const replies = {
      'iam get-role --role-name r': { Role: { RoleName: 'r', AssumeRolePolicyDocument: TRUST } },
      'iam list-attached-role-policies --role-name r': { AttachedPolicies: [{ PolicyArn: POLICY }] },
      'iam list-role-policies --role-name r': { PolicyNames: ['p'] },
      'iam get-role-policy --role-name r --policy-name p': { PolicyName: 'p', PolicyDocument: JSON.parse(SENT) },
    };
    const { object } = await planOf(roleWithPolicy('a&b'), { discovered: discovered(replies) });
    const spec = { inlinePolicies: { p: SENT }, policies: [POLICY] };
    expect(object('aws_iam_role.r')).toMatchObject({ verdict: 'ready', spec });
  });

  it('survive URL-decoding, and the role is held for the one put that this causes', async () => {
    const { object, entry } = await planOf(roleWithPolicy('a+b%20'), { trustSource: true });
    const decoded = new URLSearchParams(`p=${object('aws_iam_role.r').spec.inlinePolicies.p}`).get('p');
    expect(JSON.parse(decoded).Statement[0].Resource).toBe('a+b%20');
    expect(entry('aws_iam_role.r').reasons).toEqual([expect.stringContaining('holds + or %')]);
  });

  it.each(['user', 'group'])('hold a %s for that put too', async (principal) => {
    async function entryWith(key) {
      const main = `resource "aws_iam_${principal}" "p" { name = "p" }
        resource "aws_iam_${principal}_policy" "read" {
          name = "read"
          ${principal} = aws_iam_${principal}.p.name
          policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::docs/${key}" }] })
        }`;
      return (await planOf({ 'main.tf': main }, { trustSource: true })).entry(`aws_iam_${principal}.p`);
    }
    expect(await entryWith('c++/*')).toMatchObject(heldFor('The inline policy read holds + or %'));
    expect(await entryWith('cpp/*')).toMatchObject(READY);
  });
});
