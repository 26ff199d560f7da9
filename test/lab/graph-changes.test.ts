import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compatible, SCHEMA_CHANGES } from '../graphs/schema-changes.js';
import { firstRelease, migration } from '../migration/support.js';
import { aws, kubectl, resetMoto, run, startController, startProxy, whyNotRunnable } from './support/index.js';

const PATIENCE = { timeout: 240_000, interval: 2000 };
const listOf = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
const get = async (...args: string[]) => JSON.parse(await kubectl(['get', ...args, '-o', 'json'])).items;

async function start(skip, ...names: string[]) {
  const reason = whyNotRunnable(...names);
  if (reason) skip(reason);
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  for (const name of names) onTestFinished((await startController(name, proxy)).stop);
  return proxy;
}

/** By name: `takes`, `refuses`, or what kro says while it has not decided on the newest version. */
async function verdicts() {
  const entries = (await get('resourcegraphdefinitions')).map(({ metadata, status }) => {
    const current = (status?.conditions ?? []).filter((one) => one.observedGeneration === metadata.generation);
    const said = current.map(({ message }) => message).join('; ');
    const isReady = current.some(({ type, status }) => type === 'Ready' && status === 'True');
    const verdict = said.includes('breaking changes') ? 'refuses' : `pending: ${said}`;
    return [metadata.name, isReady ? 'takes' : verdict];
  });
  return Object.fromEntries(entries);
}

async function applyGraphs(schemas: Record<string, object>) {
  const template = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `\${schema.metadata.name}` } };
  const graphs = Object.entries(schemas).map(([kind, schema]) => ({
    apiVersion: 'kro.run/v1alpha1',
    kind: 'ResourceGraphDefinition',
    metadata: { name: kind.toLowerCase() },
    spec: {
      schema: { apiVersion: 'v1alpha1', kind, scope: 'Namespaced', ...schema },
      resources: [{ id: 'map', template }],
    },
  }));
  await kubectl(['apply', '--server-side', '--validate=false', '-f', '-'], listOf(graphs));
  const pending = async () => Object.entries(await verdicts()).filter(([, one]) => one.startsWith('pending'));
  await expect.poll(pending, PATIENCE).toEqual([]);
}

async function isAdmitted(kind: string, spec) {
  const input = JSON.stringify({ apiVersion: 'kro.run/v1alpha1', kind, metadata: { name: 'probe' }, spec });
  return (await run('kubectl', ['create', '--dry-run=server', '--validate=false', '-f', '-'], { input })).status === 0;
}

test('kro refuses the schema changes that we expect it to, and takes what we write instead', async ({ skip }) => {
  await start(skip, 'kro');
  const changes = Object.entries(SCHEMA_CHANGES).map(([title, change], index) => ({ title, index, ...change }));
  const mended = changes.filter(({ admits }) => admits);
  const schemas = (plain, ours) =>
    Object.fromEntries([
      ...changes.map((change) => [`Plain${change.index}`, plain(change)]),
      ...mended.map((change) => [`Ours${change.index}`, ours(change)]),
    ]);
  await applyGraphs(
    schemas(
      ({ live }) => live,
      ({ live }) => live,
    ),
  );
  await applyGraphs(
    schemas(
      ({ wanted }) => wanted,
      ({ live, wanted }) => compatible(live, wanted),
    ),
  );

  const said = await verdicts();
  for (const { title, index, kro, admits, refuses } of changes) {
    expect.soft(said[`plain${index}`], title).toBe(kro === 'refuses' ? 'refuses' : 'takes');
    if (kro === 'ignores') expect.soft(await isAdmitted(`Plain${index}`, admits), title).toBe(false);
    if (!admits) continue;
    expect.soft(said[`ours${index}`], title).toBe('takes');
    expect.soft(await isAdmitted(`Ours${index}`, admits), title).toBe(true);
    if (refuses) expect.soft(await isAdmitted(`Ours${index}`, refuses), title).toBe(false);
  }
});

test('instances of the first release move to a new graph, and AWS keeps their queues', async ({ skip }) => {
  const proxy = await start(skip, 'kro', 'sqs');
  const names = ['billing-dead', 'billing-jobs', 'orders-dead', 'orders-jobs'];
  await resetMoto();
  for (const name of names) await aws('sqs', 'create-queue', '--queue-name', name, '--region', 'eu-west-1');
  await kubectl(['create', 'namespace', 'infra']);

  const { rerun, out } = firstRelease();
  async function apply(...graphs: string[]) {
    for (const graph of graphs) await kubectl(['apply', '-f', path.join(out, `rgd-${graph}.yaml`)]);
    await expect.poll(verdicts, PATIENCE).toMatchObject(Object.fromEntries(graphs.map((graph) => [graph, 'takes'])));
    for (const name of ['orders', 'billing']) await kubectl(['apply', '-f', path.join(out, `instance-${name}.yaml`)]);
  }
  async function syncedQueues() {
    const isSynced = ({ type, status }) => type === 'ACK.ResourceSynced' && status === 'True';
    const queues = (await get('queues.sqs.services.k8s.aws', '-n', 'infra')).filter(({ status }) =>
      status?.conditions?.some(isSynced),
    );
    return queues.map(({ metadata: { name, labels } }) => `${labels['kro.run/instance-kind']} ${name}`);
  }
  await apply('svc');
  await expect.poll(syncedQueues, PATIENCE).toEqual(names.map((name) => `Svc ${name}`));

  const { diagnostics } = rerun('--move', 'orders', '--move', 'billing');
  await apply('svc', 'svc-v2');
  expect(await syncedQueues()).toEqual(names.map((name) => `Svc ${name}`));
  const deletions = diagnostics.flatMap(({ remedy }) => /`kubectl (delete .*?)`/.exec(remedy)?.[1] ?? []);
  expect(deletions).toHaveLength(2);
  for (const command of deletions) await kubectl(command.split(' '));
  expect(await get('queues.sqs.services.k8s.aws', '-n', 'infra')).toEqual([]);

  rerun('--moved', 'orders', '--moved', 'billing');
  await kubectl(['delete', 'resourcegraphdefinition', 'svc']);
  await apply('svc-v2');
  await expect.poll(syncedQueues, PATIENCE).toEqual(names.map((name) => `SvcV2 ${name}`));
  expect(proxy.writes().filter(({ operation }) => operation !== 'TagQueue')).toEqual([]);
});

const TRUST = JSON.stringify({
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'ec2.amazonaws.com' } }],
});

test('what discovery finds in one instance applies over the graph from source alone', async ({ skip }) => {
  skip(whyNotRunnable('iam') !== undefined, whyNotRunnable('iam'));
  const proxy = await start(skip, 'kro');
  const iam = await startController('iam', proxy);
  onTestFinished(iam.stop);
  await resetMoto();
  for (const name of ['sync-run', 'sync-read', 'export-run', 'export-read']) {
    const byHand = name === 'sync-run' ? ['--description', 'By hand', '--max-session-duration', '7200'] : [];
    await aws('iam', 'create-role', '--role-name', name, '--assume-role-policy-document', TRUST, ...byHand);
  }
  const role = (name: string) =>
    `resource "aws_iam_role" "${name}" {\nname = "\${var.name}-${name}"\nassume_role_policy = jsonencode(${TRUST})\n}\n`;
  const { generate, out, directory } = migration({
    'main.tf': 'module "job" {\nsource = "./job"\nfor_each = toset(["sync", "export"])\nname = each.key\n}',
    'job/main.tf': `variable "name" { type = string }\n${role('run')}${role('read')}`,
  });
  async function apply(...flags: string[]) {
    const { status, diagnostics } = generate('--account', '123456789012', '--region', 'us-east-1', ...flags);
    expect([status, diagnostics]).toEqual([0, []]);
    await kubectl(['apply', '-f', path.join(out, 'rgd-job.yaml')]);
    await expect.poll(verdicts, PATIENCE).toMatchObject({ job: 'takes' });
    await kubectl(['apply', '-k', out]);
  }
  const roles = () => get('roles.iam.services.k8s.aws');
  await apply();
  await expect.poll(roles, PATIENCE).toHaveLength(4);

  const found = path.join(directory, 'found');
  await run('./discover.sh', [found], { cwd: out });
  await apply('--discovered', found);
  const switches = async () =>
    (await roles()).map(({ metadata }) => metadata.annotations['services.k8s.aws/read-only']);
  await expect.poll(switches, PATIENCE).toEqual(Array(4).fill('false'));
  // ACK does not notice a change to an annotation alone.
  await iam.restart();
  const adopted = async () => (await roles()).filter(({ metadata }) => metadata.finalizers?.length > 0);
  await expect.poll(adopted, PATIENCE).toHaveLength(4);
  const { spec } = (await roles()).find(({ spec }) => spec.name === 'sync-run');
  expect(spec).toMatchObject({ description: 'By hand', maxSessionDuration: 7200 });
  expect(proxy.writes().filter(({ operation }) => operation !== 'TagRole')).toEqual([]);
});
