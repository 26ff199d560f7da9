import path from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { call, queue, SVC, TRUSTED } from '../migration/support.js';
import { project } from '../support/project.js';
import { buildKustomization } from './proof/harness/gitops.js';
import { ackAdopt, kubectl, run } from './support/index.js';

const ROLE = `resource "aws_iam_role" "worker" {
  name               = "worker"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [] })
}
resource "aws_s3_bucket" "assets" { bucket = "assets" }
`;
const FLUX = { tool: 'flux', path: 'ack-adoption', source: 'infra', namespace: 'default' };
const ARGO = { tool: 'argocd', path: 'ack-adoption', repository: 'git@example.com:a/infra.git', namespace: 'default' };

async function generated(gitops: { tool: string }, layout: string) {
  const config = stringify({ layout, gitops, namespace: 'shop' });
  const root = project({ 'main.tf': call('orders') + queue('a') + ROLE, 'svc/main.tf': SVC, 'ack-adopt.yaml': config });
  const { status, stderr } = await ackAdopt(['generate', root, ...TRUSTED]);
  expect(status, stderr).toBe(0);
  return { root, folder: path.join(root, 'ack-adoption/cluster', gitops.tool) };
}

const built = async (folder: string) =>
  parseAllDocuments(await kubectl(['kustomize', folder])).map((one) => one.toJS());

test.for([
  [FLUX, 'flat', 'kustomizations.kustomize.toolkit.fluxcd.io'],
  [FLUX, 'folders', 'kustomizations.kustomize.toolkit.fluxcd.io'],
  [ARGO, 'flat', 'applications.argoproj.io'],
  [ARGO, 'folders', 'applications.argoproj.io'],
] as const)('the API server takes the objects for %j, %s', async ([gitops, layout, crd], { skip }) => {
  if (!process.env.ACK_LAB_CRDS) skip('ACK_LAB_CRDS names no folder of CRDs.');
  if ((await run('kubectl', ['get', 'crd', crd])).status !== 0) skip(`ACK_LAB_CRDS lacks ${crd}.`);
  const items = await built((await generated(gitops, layout)).folder);
  const apply = (list: object[]): Promise<string> =>
    kubectl(
      ['apply', '--server-side', '--dry-run=server', '--validate=strict', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items: list }),
    );

  expect((await apply(items)).trim().split('\n')).toHaveLength(3);
  await expect(apply([{ ...items[0], spec: { ...items[0].spec, prunes: true } }])).rejects.toThrow(/prunes/);
});

test.for(['flat', 'folders'])(
  '%s: the graphs are applied apart, and before their instances',
  async (layout, { skip }) => {
    if (!process.env.ACK_LAB_CRDS) skip('ACK_LAB_CRDS names no folder of CRDs.');
    const { root, folder } = await generated(FLUX, layout);
    const [cluster, graphs, objects] = await built(folder);
    const namesIn = async (unit: typeof graphs): Promise<string[]> =>
      (await buildKustomization(unit, root, path.join(project({}), 'overlay'))).map(({ metadata }) => metadata.name);

    expect(await namesIn(cluster)).toEqual(['kro-ack-adoption']);
    expect(await namesIn(graphs)).toEqual(['svc']);
    expect((await namesIn(objects)).sort()).toEqual(['twin1-a', 'twin1-assets', 'twin1-orders', 'twin1-worker']);
    expect(objects.spec.dependsOn).toContainEqual({ name: graphs.metadata.name });
    const kinds = (await built(path.join(root, objects.spec.path))).map(({ kind }) => kind);
    expect(kinds.indexOf('Role')).toBeLessThan(kinds.indexOf('Bucket'));
  },
);
