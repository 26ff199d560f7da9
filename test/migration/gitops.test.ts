import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ackAdopt, CLI, REPOSITORY } from '../support/cli.js';
import { project } from '../support/project.js';
import { call, migration, observed, queue, SVC, save, TRUSTED } from './support.js';

const FLUX = 'namespace: shop\ngitops: { tool: flux, path: infra/ack, source: infra }\n';
const SOURCE = { 'main.tf': call('orders') + queue('audit'), 'svc/main.tf': SVC };

function folderWith(config = FLUX) {
  const folder = migration({ ...SOURCE, 'ack-adopt.yaml': config });
  return { ...folder, first: folder.generate(...TRUSTED) };
}

const twins = ({ text }) =>
  (parse(text('kustomization.yaml')).patches ?? []).map(({ patch }) => JSON.parse(patch)[0].value).sort();

/** What a cluster shows of the folder's first twins. `edit` may change each object. */
async function cluster({ out }, edit = (object) => object) {
  const { objects, logs } = await observed(out, project({}));
  const list = JSON.parse(readFileSync(objects, 'utf8'));
  const items = list.items.flatMap((one) =>
    edit({ ...one, metadata: { ...one.metadata, name: `twin1-${one.metadata.name}` } }),
  );
  save(objects, JSON.stringify({ ...list, items }));
  return { objects, log: logs[0], flags: ['--objects', objects, '--logs', logs[0]] };
}

it('gives each change of stage, and each fresh reading, another name', async () => {
  const folder = folderWith();
  expect(folder.first.audit.passed).toBe(true);
  expect(existsSync(path.join(folder.out, 'apply.sh'))).toBe(false);
  expect(twins(folder)).toEqual(['twin1-audit', 'twin1-orders']);
  expect(ackAdopt(['generate', folder.directory, ...TRUSTED, '--check']).status).toBe(0);

  const { flags } = await cluster(folder);
  expect(folder.command('promote', ...flags, '--only', 'module.orders').changes.madeWritable).toHaveLength(2);
  expect(twins(folder)).toEqual(['twin1-audit']);
  folder.command('read-again');
  expect(twins(folder)).toEqual(['twin2-audit']);
  folder.edit('main.tf', call('orders') + queue('audit', { delay: 5 }));
  folder.generate(...TRUSTED);
  expect(twins(folder)).toEqual(['twin3-audit']);

  folder.command('promote', '--undo', '--only', 'module.orders.aws_sqs_queue.dead');
  expect(twins(folder)).toEqual(['twin1-orders', 'twin3-audit']);
  folder.command('promote', '--undo');
  expect(twins(folder)).toEqual(['twin2-orders', 'twin3-audit']);
  expect(ackAdopt(['audit', folder.out]).status).toBe(0);
});

it('renames an instance with a member that has its very name', async () => {
  const folder = migration({ ...SOURCE, 'svc/main.tf': SVC.replace('"jobs"', '"this"'), 'ack-adopt.yaml': FLUX });
  folder.generate(...TRUSTED);
  expect(Object.keys(await folder.writable())).toContain('orders');
  expect(twins(folder)).toEqual(['twin1-audit', 'twin1-orders']);
  expect(folder.command('promote', ...(await cluster(folder)).flags).changes.madeWritable).toHaveLength(3);
});

it('fails the audit once a twin has lost its name', () => {
  const folder = folderWith();
  save(path.join(folder.out, 'kustomization.yaml'), folder.text('kustomization.yaml').replace(/^patches:[\s\S]*/m, ''));
  expect(ackAdopt(['audit', folder.out]).output).toContain('is applied as audit, not as twin1-audit');
});

it('keeps its settings until a run says none, and renames nothing with twins off', () => {
  const folder = folderWith(FLUX.replace(' }', ', twins: false }'));
  expect(twins(folder)).toEqual([]);
  expect(folder.command('read-again').status).toBe(2);
  folder.edit('ack-adopt.yaml', 'namespace: shop\n');
  folder.generate(...TRUSTED);
  expect(parse(folder.text('cluster/flux/sync-objects.yaml')).spec).toMatchObject({ path: './infra/ack', prune: true });
  folder.edit('ack-adopt.yaml', 'namespace: shop\ngitops: { tool: none }\n');
  folder.generate(...TRUSTED);
  expect(existsSync(path.join(folder.out, 'cluster/flux'))).toBe(false);
});

it('orders an Argo CD wave by tier, and lets its twins be pruned', () => {
  const config = 'syncWaves: true\ngitops: { tool: argocd, path: ack, repository: "https://example.com/a/b.git" }\n';
  const { first } = folderWith(config);
  const { annotations } = first.yaml('sqs-queue-audit.yaml').metadata;
  expect(Object.entries(annotations).filter(([key]) => key.startsWith('argocd'))).toEqual([
    ['argocd.argoproj.io/sync-wave', '12'],
  ]);
  expect(first.diagnostics.map(({ code }) => code)).toContain('gitops-without-namespace');
});

it.each([
  ['{ tool: argocd, path: ack }', 'needs `repository`'],
  ['{ tool: flux, source: infra }', 'needs `path`'],
  ['{ tool: flux, path: <the output folder>, source: infra }', 'a path from the top'],
  ['{ tool: flux, path: ../ack, source: infra }', 'a path from the top'],
  ['{ tool: flux, path: ack, source: infra, project: a }', 'which flux does not take'],
  ['{ tool: argocd, path: ack, repository: "https://me:hunter2@example.com/a.git" }', 'no password'],
])('refuses %s', (settings, message) => {
  const run = ackAdopt(['generate', project({ ...SOURCE, 'ack-adopt.yaml': `gitops: ${settings}\n` })]);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(run.output).not.toContain('hunter2');
});

describe.skipIf(process.platform === 'win32')("the docs' job for CI", () => {
  const recipes = readFileSync(path.join(REPOSITORY, 'docs/gitops.md'), 'utf8').matchAll(/```yaml\n(.*?)```/gs);
  const { run } = Array.from(recipes, ([, text]) => parse(text))
    .find(({ jobs }) => jobs)
    .jobs.gate.steps.at(-1);

  function job({ out }, { objects, log }) {
    const programs = {
      'ack-adopt': `exec '${process.execPath}' '${CLI}' "$@"`,
      kubectl: `case "$*" in
        'get crd'*) echo crd/queues.sqs.services.k8s.aws ;;
        *custom-columns*) echo ack-system ;;
        'get deployments'*) echo '{"kind": "List", "items": []}' ;;
        logs*) grep -v '^saved at' '${log}' ;;
        get*) cat '${objects}' ;;
      esac`,
    };
    const bin = project(
      Object.fromEntries(Object.entries(programs).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`])),
    );
    for (const name of Object.keys(programs)) chmodSync(path.join(bin, name), 0o755);
    const env = { PATH: `${bin}:${process.env.PATH}` };
    return spawnSync('sh', ['-c', run], { cwd: out, env, encoding: 'utf8' });
  }

  it('passes a promotion until AWS changes under it, without the sources', async () => {
    const folder = folderWith();
    const saved = await cluster(folder);
    folder.command('promote', ...saved.flags, '--only', 'aws_sqs_queue.audit');
    rmSync(path.join(folder.directory, 'main.tf'));
    expect(job(folder, saved).status).toBe(0);

    const [{ status }] = JSON.parse(readFileSync(saved.objects, 'utf8')).items;
    const line = {
      level: 'info',
      ts: status.conditions[0].lastTransitionTime,
      msg: 'desired resource state has changed, but resource is read-only - skipping update',
      ...{ kind: 'Queue', namespace: 'shop', name: 'twin1-audit', generation: 1 },
      diff: [{ Path: { Parts: ['Spec', 'DelaySeconds'] }, A: '0', B: '60' }],
    };
    save(saved.log, `${readFileSync(saved.log, 'utf8')}[pod/ack-sqs-0/controller] ${JSON.stringify(line)}\n`);
    expect(job(folder, saved)).toMatchObject({ status: 1, stdout: expect.stringContaining('overwrite delaySeconds') });
  });

  it('passes an observation, and fails a read-only that was removed by hand', async () => {
    const folder = folderWith();
    const empty = await cluster(folder, () => []);
    expect(job(folder, empty).status).toBe(0);
    const file = 'sqs-queue-audit.yaml';
    save(path.join(folder.out, file), folder.text(file).replace(/.*read-only.*\n/, ''));
    expect(job(folder, empty)).toMatchObject({ status: 1, stdout: expect.stringContaining('is not read-only') });
  });

  it('fails a promotion of what this cluster has not observed', async () => {
    const folder = folderWith();
    folder.command('promote', ...(await cluster(folder)).flags);
    expect(job(folder, await cluster(folder, () => []))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('not applied (3)'),
    });
  });
});

it('passes no merge on files that were saved long ago', async () => {
  const folder = folderWith();
  const { objects, log, flags } = await cluster(folder);
  folder.command('promote', ...flags);
  for (const file of [objects, log]) save(file, readFileSync(file, 'utf8').replace(/\b20\d\d(?=-\d\d-\d\dT)/g, '2024'));
  const refusals = (step) => folder.command('verify', ...flags, '--before', step).objects.map(({ refusal }) => refusal);
  expect(refusals('promote')).toEqual([undefined, undefined, undefined]);
  expect(refusals('merge')).toEqual(['stale', 'stale', 'stale']);
});
