import { describe, expect, it } from 'vitest';
import { digestOf } from '../../src/model/digest.js';
import { discovered } from '../support/discovered.js';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree, terraformOf } from './deployed.js';
import { fixture, heldFor, planOf, stateOf, twinPlans } from './support.js';

const parameter = (body) => ({ 'main.tf': `resource "aws_ssm_parameter" "p" {\n name = "p"\n ${body}\n}` });

describe('Parameter', () => {
  it('is the same in both dialects', async () => {
    const { specs } = await twinPlans('ssm');
    const [spec, twin] = specs('aws_ssm_parameter.host', 'Host');
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject({ type: 'String', dataType: 'text', value: 'shop.example.com' });
    expect(specs('aws_ssm_parameter.zones', 'Zones').map(({ value }) => value)).toEqual(['a,b', 'a,b']);
  });

  it('writes a plain value although state marks it sensitive', async () => {
    const { object } = await planOf(fixture('ssm', 'state'));
    expect(object('aws_ssm_parameter.host')).toMatchObject({ verdict: 'ready', spec: { value: 'shop.example.com' } });
  });

  it('keeps back a value that the source marks', async () => {
    const files = fixture('ssm', 'state');
    const main = files['main.tf'].replace('"shop.example.com"', 'sensitive($&)');
    const { verdict, spec, facts } = (await planOf({ ...files, 'main.tf': main })).object('aws_ssm_parameter.host');
    expect([verdict, spec.value]).toEqual(['needs-discovery', undefined]);
    expect([...facts.values()]).not.toContain('shop.example.com');
  });

  it.each([
    ['a SecureString', 'type = "SecureString"\n value = "hunter2"'],
    ['a value that others change', 'type = "String"\n value = "x"\n lifecycle { ignore_changes = [value] }'],
  ])('skips %s', async (_, body) => {
    expect((await planOf(parameter(body))).entry('aws_ssm_parameter.p').verdict).toBe('skipped');
  });

  it('keeps back the value while the type may be SecureString', async () => {
    const withOpenType = (value) => ({ ...parameter(`type = var.type\n ${value}`), 'type.tf': 'variable "type" {}' });
    const unsure = (await planOf(withOpenType('value = "hunter2"'))).object('aws_ssm_parameter.p');
    expect([unsure.verdict, unsure.spec.value]).toEqual(['needs-discovery', undefined]);
    const plain = (await planOf(withOpenType('insecure_value = "x"'))).object('aws_ssm_parameter.p');
    expect(plain.spec.value).toBe('x');
  });

  it('skips one that has become a SecureString in AWS', async () => {
    const Parameters = [{ Name: 'p', Type: 'SecureString' }];
    const replies = { 'ssm describe-parameters --parameter-filters Key=Name,Values=p': { Parameters } };
    const { entry } = await planOf(parameter('type = "String"\n value = "x"'), { discovered: discovered(replies) });
    expect(entry('aws_ssm_parameter.p').verdict).toBe('skipped');
  });
});

const OPERATIONS = 'ssm-operations';
const [DOCUMENT, BASELINE] = ['aws_ssm_document.restart', 'aws_ssm_patch_baseline.linux'];

it('a document and a baseline are the same in both dialects', async () => {
  const { terraform } = await expectDialectsToAgree(OPERATIONS, { [DOCUMENT]: 'Restart', [BASELINE]: 'Linux' });
  expect(JSON.parse(terraform.object(DOCUMENT).spec.content).schemaVersion).toBe('2.2');
  expect(terraform.object(BASELINE).spec.approvalRules.patchRules).toMatchObject([
    { approveAfterDays: 0, patchFilterGroup: { patchFilters: [{ key: 'CLASSIFICATION' }, { key: 'SEVERITY' }] } },
    { approveUntilDate: '2026-01-01' },
  ]);
  expect(terraform.entry('aws_ssm_patch_group.web').reasons[0]).toContain('which nodes use a baseline');
});

describe('Document', () => {
  const Content = "schemaVersion: '2.2'\n";
  const described = { Name: 'restart', Owner: '123456789012', DocumentType: 'Command', DocumentFormat: 'YAML' };
  const found = (more = {}) =>
    planOf(terraformOf(OPERATIONS), {
      discovered: discovered({
        'ssm describe-document --name restart': { Document: { ...described, Tags: ACK_TAGS, ...more } },
        'ssm get-document --name restart --document-format YAML': { Content },
      }),
    });

  it('has the content that AWS holds, in its own format', async () => {
    const { verdict, spec } = (await found()).object(DOCUMENT);
    expect(verdict).toBe('ready');
    expect(spec).toEqual({ name: 'restart', documentType: 'Command', documentFormat: 'YAML', content: Content });
  });

  it("is not ready on the source's word", async () => {
    const { entry } = await planOf(terraformOf(OPERATIONS), { trustSource: true });
    expect(entry(DOCUMENT).reasons).toContainEqual(expect.stringContaining('never reads the content'));
  });

  it("lends its ARN to a policy only as state has it, since the provider's versions differ", async () => {
    const source = `
      resource "aws_ssm_document" "it" {
        name          = "restart"
        document_type = "Automation"
        content       = "{}"
      }
      resource "aws_iam_policy" "it" {
        name   = "run"
        policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "ssm:*", Resource = aws_ssm_document.it.arn }] })
      }`;
    const policyOf = async (more = {}) =>
      (await planOf({ 'main.tf': source, ...more }, { trustSource: true })).object('aws_iam_policy.it');
    const guessed = await policyOf();
    expect(guessed.spec.policyDocument).toBeUndefined();
    expect(guessed.verdict).not.toBe('ready');

    const arn = 'arn:aws:ssm:eu-west-1:123456789012:automation-definition/restart';
    const state = stateOf({ 'aws_ssm_document.it': { id: 'restart', arn }, 'aws_iam_policy.it': { name: 'run' } });
    expect((await policyOf(state)).spec.policyDocument).toContain(arn);
  });

  it.each([
    [{ Tags: [] }, heldFor('Adding its own tags')],
    [{ AttachmentsInformation: [{ Name: 'script.zip' }] }, heldFor('a version without them')],
    [{ Owner: 'Amazon' }, { verdict: 'skipped' }],
  ])('with %j', async (more, expected) => {
    expect((await found(more)).entry(DOCUMENT)).toMatchObject(expected);
  });
});

describe('PatchBaseline', () => {
  const STATED = '[ours]\nbaseurl=https://yum.example.com';

  function replies(configuration: string) {
    const baselines = [
      ['pb-0a', 'linux-old'],
      ['pb-0b', 'linux'],
    ];
    const reads = baselines.flatMap(([id, Name]) => [
      [
        `ssm get-patch-baseline --baseline-id ${id}`,
        {
          Name,
          OperatingSystem: 'AMAZON_LINUX_2',
          GlobalFilters: { PatchFilters: [] },
          ApprovalRules: { PatchRules: [] },
          PatchGroups: ['web'],
          Sources: [{ Name: 'ours', Products: ['AmazonLinux2'], Configuration: digestOf(configuration) }],
        },
      ],
      [
        `ssm list-tags-for-resource --resource-type PatchBaseline --resource-id ${id}`,
        { TagList: [{ Key: 'Team', Value: 'ops' }] },
      ],
    ]);
    const BaselineIdentities = baselines.map(([BaselineId, BaselineName]) => ({ BaselineId, BaselineName }));
    return {
      'ssm describe-patch-baselines --filters Key=OWNER,Values=Self': { BaselineIdentities },
      ...Object.fromEntries(reads),
    };
  }

  it('is found by its name, and keeps the empty groups that the controller compares', async () => {
    const { verdict, facts, spec } = await afterDiscovery(OPERATIONS, BASELINE, replies(STATED));
    expect([verdict, facts.get('id')]).toEqual(['ready', 'pb-0b']);
    expect([spec.globalFilters, spec.approvalRules, spec.sources[0].configuration]).toEqual([{}, {}, STATED]);
  });

  it("keeps back a repository's configuration that the source does not state", async () => {
    const { verdict, spec } = await afterDiscovery(OPERATIONS, BASELINE, replies('password=hunter2'));
    expect([verdict, spec.sources]).toEqual(['observe', undefined]);
  });

  it("leaves out state's 0 days for a rule with a date", async () => {
    const approval_rule = ['', '2026-01-01'].map((approve_until_date) => ({
      approve_after_days: 0,
      approve_until_date,
    }));
    const state = stateOf({ [BASELINE]: { id: 'pb-0b', name: 'linux', approval_rule } });
    const { spec, verdict } = (await planOf({ ...terraformOf(OPERATIONS), ...state })).object(BASELINE);
    expect(spec.approvalRules.patchRules).toEqual([{ approveAfterDays: 0 }, { approveUntilDate: '2026-01-01' }]);
    expect(verdict).toBe('observe');
  });
});
