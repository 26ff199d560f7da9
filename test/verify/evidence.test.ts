import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { planOf } from '../kinds/support.js';
import { project } from '../support/project.js';
import { CONTROLS, edited, recording } from './support.js';

const ROLE = `resource "aws_iam_role" "renamed" {
  name               = "worker"
  assume_role_policy = "{}"
}`;

function planWith(source, { objects, log }, options = {}) {
  const discovered = project({ 'ack-cluster/objects.json': objects, 'ack-cluster/controllers.log': log });
  return planOf(source, { discovered, ...options });
}

test('a logged live value goes into the manifest, and makes it ready', async () => {
  const { object } = await planWith({ 'main.tf': ROLE }, recording('observing'));
  const { verdict, spec, drift } = object('aws_iam_role.renamed');
  expect(verdict).toBe('ready');
  expect(spec.inlinePolicies.read).toContain('s3:GetObject');
  expect(drift.map(({ path }) => path)).toContainEqual(expect.stringMatching(/^inlinePolicies/));
});

test('nested values are laid over the applied spec, and silence confirms it', async () => {
  const { object } = await planWith(CONTROLS, recording('observing'));
  expect(object('Reports').spec.publicAccessBlock).toMatchObject({ blockPublicACLs: true });
  expect(object('Jobs')).toMatchObject({ verdict: 'ready', spec: recording('observing').item('jobs').spec });
  expect(object('Mail').verdict).toBe('observe');
});

test('silence does not confirm a field that the controller was told to ignore', async () => {
  const saved = recording('observing');
  saved.item('jobs').metadata.annotations['services.k8s.aws/ignore-field-drift'] = 'spec.delaySeconds';
  const { verdict, findings } = (await planWith(CONTROLS, saved)).object('Jobs');
  expect([verdict, findings.flatMap(({ fields }) => fields)]).toEqual(['observe', ['delaySeconds']]);
});

test('the folder of saved files can be given itself', async () => {
  const { objects, log } = recording('observing');
  const discovered = path.join(project({ 'saved/objects.json': objects, 'saved/sqs.log': log }), 'saved');
  expect((await planOf(CONTROLS, { discovered })).object('Jobs').verdict).toBe('ready');
});

test('silence is no evidence unless the log covers the reconcile', async () => {
  const saved = recording('observing');
  const { object, plan } = await planWith(CONTROLS, {
    ...saved,
    log: edited(saved.log, (lines) => lines.replace(/.*ack-sqs.*\n/g, '')),
  });
  expect(object('Jobs').verdict).toBe('observe');
  expect(plan.diagnostics.map(({ code }) => code)).toContain('uncovered-objects');
});

test('nor if the log was cut off, though what it shows of others still counts', async () => {
  const saved = recording('observing');
  const log = `saved at 2026-12-25T14:05:05Z\n${saved.log.replace(/^saved at .*|.*"mail".*/gm, '')}`;
  const { object } = await planWith(CONTROLS, { ...saved, log });
  expect(object('Jobs').verdict).toBe('observe');
  expect(object('Reports').spec.publicAccessBlock).toMatchObject({ blockPublicACLs: true });
});

test('readings over a day old are warned of', async ({ onTestFinished }) => {
  onTestFinished(() => void vi.useRealTimers());
  const codesAt = async (now: string) => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) });
    return (await planWith(CONTROLS, recording('observing'))).plan.diagnostics.map(({ code }) => code);
  };
  expect(await codesAt('2026-12-26T14:00:00Z')).not.toContain('stale-discovery');
  expect(await codesAt('2026-12-26T14:10:00Z')).toContain('stale-discovery');
});

test('an object of the same Kubernetes name is no evidence for another resource', async () => {
  const other = { 'main.tf': ROLE.replace('"worker"', '"other"').replace('renamed', 'worker') };
  expect((await planWith(other, recording('observing'))).object('aws_iam_role.worker').verdict).toBe('observe');
  const elsewhere = await planWith({ 'main.tf': ROLE }, recording('observing'), { account: '210987654321' });
  expect(elsewhere.object('aws_iam_role.renamed').verdict).toBe('observe');
  expect((await planWith(CONTROLS, recording('observing'), { region: 'us-east-1' })).object('Web').verdict).toBe(
    'observe',
  );
});

test('a logged value that does not fit the field is not taken', async () => {
  const saved = recording('observing');
  const log = saved.log.replace(/("InlinePolicies"\]\},"A":null,"B":).*/, '$11}]}');
  const { verdict, findings } = (await planWith({ 'main.tf': ROLE }, { ...saved, log })).object('aws_iam_role.renamed');
  expect([verdict, findings.flatMap(({ fields }) => fields)]).toEqual(['observe', ['inlinePolicies']]);
});

test("the source's secret stays secret when the log shows it", async () => {
  const secret = `variable "policy" {\n  sensitive = true\n}
resource "aws_iam_role_policy" "read" {\n  name = "read"\n  role = aws_iam_role.renamed.id\n  policy = var.policy\n}`;
  const { object } = await planWith({ 'main.tf': `${ROLE}\n${secret}` }, recording('observing'));
  const { verdict, spec, drift, findings } = object('aws_iam_role.renamed');
  expect(verdict).toBe('observe');
  expect(JSON.stringify([spec, drift, findings])).not.toContain('never-printed');
});

test("a function's environment stays out, in the form in which its controller would log it", async () => {
  const saved = recording('observing');
  Object.assign(saved.item('worker'), {
    apiVersion: 'lambda.services.k8s.aws/v1alpha1',
    kind: 'Function',
    spec: { name: 'worker', code: {}, role: 'arn:aws:iam::123456789012:role/worker' },
  });
  const log = saved.log
    .replaceAll('iam.services', 'lambda.services')
    .replaceAll('"kind":"Role"', '"kind":"Function"')
    .replace('"InlinePolicies"', '"Environment","Variables"');
  const source = { 'main.tf': 'resource "aws_lambda_function" "f" {\n function_name = "worker"\n role = "x"\n}' };

  const { verdict, spec, drift, findings } = (await planWith(source, { ...saved, log })).object(
    'aws_lambda_function.f',
  );
  expect(verdict).toBe('observe');
  expect(JSON.stringify([spec, drift, findings])).not.toContain('never-printed');
  const optedIn = await planWith(source, { ...saved, log }, { writeEnvironment: true });
  expect(optedIn.object('aws_lambda_function.f').spec.environment.variables.read).toContain('never-printed');
});
