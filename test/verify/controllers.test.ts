import path from 'node:path';
import { expect, test } from 'vitest';
import { allControllers } from '../../src/catalog/catalog.js';
import { checkControllers } from '../../src/verify/check-controllers.js';
import { ackAdopt } from '../support/cli.js';
import { project } from '../support/project.js';
import { controller } from './controller.js';
import { generated, MODULES } from './support.js';

const MINIMUM = allControllers().get('sqs').version;
const sqs = (changes = {}) => controller('sqs', changes);

async function filesFor(deployments) {
  const { folder } = await generated(MODULES, { trustSource: true });
  const saved = project({ 'deployments.json': { kind: 'List', items: [controller('iam'), ...deployments] } });
  return [folder, path.join(saved, 'deployments.json')] as const;
}

function withImage(image: string, labels = {}) {
  const deployment = sqs();
  deployment.spec.template.spec.containers[0].image = image;
  return { ...deployment, metadata: { ...deployment.metadata, labels } };
}

test.each([
  ['the minimum version, in any namespace', [sqs({ version: MINIMUM, namespace: 'platform' })]],
  ['a version that is later as a number, not as text', [sqs({ version: '1.100.0' })]],
  ['a mirrored image with a digest', [withImage(`registry.example:5000/ack/sqs-controller:v${MINIMUM}@sha256:0a`)]],
  [
    'a renamed image',
    [
      withImage('mirror/ack-queues@sha256:0a', {
        'helm.sh/chart': 'sqs-chart-9.0.0',
        'app.kubernetes.io/version': '9.0.0',
      }),
    ],
  ],
  [
    'one controller for each namespace',
    [sqs({ env: { ACK_WATCH_NAMESPACE: 'a,proof' } }), sqs({ version: '0.1.0', env: { ACK_WATCH_NAMESPACE: 'b' } })],
  ],
])('passes %s', async (_, deployments) => {
  expect(checkControllers(...(await filesFor(deployments)))).toMatchObject({
    passed: true,
    services: [{ service: 'iam' }, { service: 'sqs' }],
  });
});

test.each([
  ['no controller', [], 'No Deployment runs'],
  ['an old one', [sqs({ version: '1.3.0' })], `runs 1.3.0. Upgrade it to ${MINIMUM}`],
  ['a tag that is no version', [sqs({ version: 'latest' })], 'has no version'],
  [
    'a gate that is off',
    [sqs({ env: { FEATURE_GATES: 'ReadOnlyResources=false,ResourceAdoption=true' } })],
    'ReadOnlyResources=true',
  ],
  ['a gate that is not named', [sqs({ env: { FEATURE_GATES: 'ReadOnlyResources=true' } })], 'ResourceAdoption=true'],
  [
    'a later flag that overrides the gates',
    [sqs({ args: ['--feature-gates=ResourceAdoption=true'] })],
    'ReadOnlyResources=true',
  ],
  [
    'one that watches another namespace',
    [sqs({ env: { ACK_WATCH_NAMESPACE: 'other' } })],
    'takes Queue objects in proof',
  ],
  ['one that leaves out the Kind', [sqs({ env: { RECONCILE_RESOURCES: 'Other' } })], 'No running controller'],
  ['one that is scaled to zero', [sqs({ replicas: 0 })], 'No running controller'],
  ['two of them', [sqs(), sqs({ namespace: 'old' })], 'ack-system/ack-sqs and old/ack-sqs would take the same'],
  ['a pod left from before an upgrade', [sqs({ status: { replicas: 2 } })], 'rollout'],
  ['no pod that is up', [sqs({ status: { availableReplicas: undefined } })], 'rollout'],
  ['a log of errors only', [sqs({ env: { ACK_LOG_LEVEL: 'error' } })], 'log.level=info'],
  ['a log that is not JSON', [sqs({ args: ['--enable-development-logging', '--enable-carm=true'] })], 'as JSON'],
])('fails %s', async (_, deployments, problem) => {
  expect(checkControllers(...(await filesFor(deployments)))).toMatchObject({
    passed: false,
    services: [{ problems: [] }, { problems: [expect.stringContaining(problem)] }],
  });
});

test("the command exits with 1, and names the Helm release but none of a Deployment's environment", async () => {
  const [folder, file] = await filesFor([sqs({ version: '1.3.0', env: { TOKEN: 'never-printed' } })]);
  const { status, output } = ackAdopt(['check-controllers', folder, '--deployments', file]);
  expect([status, output]).toEqual([1, expect.stringContaining('sqs: ack-system/ack-sqs, 1.3.0, Helm release sqs')]);
  expect(ackAdopt(['check-controllers', folder, '--deployments', file, '--json']).output + output).not.toContain(
    'never-printed',
  );
  expect(ackAdopt(['check-controllers', folder, '--deployments', `${file}.gone`]).status).toBe(2);
});

test('an object that ignores drift needs that gate too', async () => {
  const source = {
    'main.tf': 'resource "aws_sqs_queue" "a" {\n name = "a"\n lifecycle { ignore_changes = [policy] }\n}',
  };
  const { folder } = await generated(source, { trustSource: true, ignoreDrift: true });
  const problemsWith = (FEATURE_GATES: string) =>
    checkControllers(folder, path.join(project({ 'one.json': sqs({ env: { FEATURE_GATES } }) }), 'one.json'))
      .services[0].problems;
  const usual = 'ReadOnlyResources=true,ResourceAdoption=true';
  expect(problemsWith(usual)).toEqual([expect.stringContaining('IgnoreFieldDrift=true')]);
  expect(problemsWith(`IgnoreFieldDrift=true,${usual}`)).toEqual([]);
});
