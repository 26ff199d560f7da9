import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  ACCOUNT,
  composedBy,
  composition,
  definition,
  exported,
  instance,
  managed,
  manifests,
  stored,
} from '../crossplane/support.js';
import { graphsIn, isApplicable } from '../graphs/support.js';
import { project } from '../support/project.js';
import { activate, expand, remove } from './kro/cluster.js';
import { startController, startProxy, whyNotRunnable } from './support/index.js';

const WHERE = { account: ACCOUNT, region: 'eu-west-1' };
const EXAMPLE = path.join(import.meta.dirname, '../../examples/crossplane/worker.yaml');
const PUBLIC = path.join(process.env.ACK_LAB_PUBLIC_MODULES ?? '', 'crossplane-on-eks');

async function startKro(skip) {
  const reason = whyNotRunnable('kro');
  if (reason) skip(reason);
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  onTestFinished((await startController('kro', proxy)).stop);
}

test("kro expands a Composition's graph to each claim's objects, with names from patches or from the export", async ({
  skip,
}) => {
  await startKro(skip);
  const templates = ['data', 'logs'];
  const bucket = (claim: string, template: string) => {
    const name = `${claim}-x7k2p-${template[0]}9`;
    const metadata = composedBy('XStore', `${claim}-x7k2p`, template, claim);
    return stored(managed('s3/Bucket', name, {}, { metadata }), name, { bucket: name });
  };
  const workers = project({
    'worker.yaml': readFileSync(EXAMPLE),
    'mail.yaml': manifests(instance('Worker', 'mail', { name: 'mail' })),
  });
  const stores = project({
    'store.yaml': manifests(
      definition('Store', {}),
      composition('Store', { resources: templates.map((name) => ({ name, base: managed('s3/Bucket', undefined) })) }),
      instance('Store', 'shop'),
      instance('Store', 'blog'),
    ),
    'managed.yaml': exported(...['shop', 'blog'].flatMap((claim) => templates.map((one) => bucket(claim, one)))),
  });
  const patched = await graphsIn(workers, { ...WHERE, trustSource: true });
  const deployed = await graphsIn(stores, WHERE);
  const graphs = [...patched.graphs, ...deployed.graphs];
  expect(graphs.map(({ instances }) => instances.filter(isApplicable).length)).toEqual([2, 2]);
  await activate(graphs);
  await expand(graphs, 'compositions', true);
  await remove(graphs);
});

test('kro accepts the graphs of crossplane-on-eks', async ({ skip }) => {
  if (!existsSync(PUBLIC)) skip('not run: ACK_LAB_PUBLIC_MODULES lacks crossplane-on-eks');
  await startKro(skip);
  const { graphs } = await graphsIn(PUBLIC, WHERE);
  expect(graphs.length).toBeGreaterThan(5);
  await activate(graphs);
  await remove(graphs);
});
