import { expect } from 'vitest';
import { asWritten, expectedOf, isApplicable, statusOf } from '../../graphs/support.js';
import { kubectl, run } from '../support/index.js';

const PATIENCE = { timeout: 400_000, interval: 2000 };

const resourceOf = ({ kind }) => `${kind.crd.plural}.${kind.service}.services.k8s.aws`;

async function list(resources: string[], namespace: string) {
  const text = await kubectl(['get', [...new Set(resources)].join(','), '-n', namespace, '-o', 'json']);
  return JSON.parse(text).items;
}

function apply(documents, ...args: string[]) {
  const items = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: documents });
  return kubectl(['apply', '--server-side', '--force-conflicts', '--validate=false', '-f', '-', ...args], items);
}

/** Applies the graphs and waits until kro has accepted them all. */
export async function activate(graphs) {
  await apply(
    graphs.map(({ document }) => document),
    '--validate=true',
  );
  async function complaints() {
    const rgds = await list(['resourcegraphdefinitions'], 'default');
    return graphs.flatMap(({ name }) => {
      const { state, conditions = [] } = rgds.find(({ metadata }) => metadata.name === name).status ?? {};
      const refusal = conditions.find(({ type, status }) => type === 'GraphAccepted' && status === 'False');
      if (state === 'Active') return [];
      return [{ name, refusal: refusal?.message, conditions: conditions.map(({ message }) => message) }];
    });
  }
  await expect.poll(async () => (await complaints()).filter(({ refusal }) => !refusal), PATIENCE).toEqual([]);
  expect(await complaints()).toEqual([]);
}

/** Applies the graphs, and gives those that neither the API server nor kro refuses. */
export async function accepted(graphs) {
  const items = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: graphs.map(({ document }) => document) });
  await run('kubectl', ['create', '--validate=false', '-f', '-'], { input: items });
  async function inState(...states) {
    const rgds = await list(['resourcegraphdefinitions'], 'default');
    return graphs.filter(({ name }) =>
      rgds.some((rgd) => rgd.metadata.name === name && states.includes(verdictOn(rgd))),
    );
  }
  await expect.poll(() => inState('Unknown'), PATIENCE).toEqual([]);
  return inState('True');
}

function verdictOn({ status }) {
  return status?.conditions?.find(({ type }) => type === 'GraphAccepted')?.status ?? 'Unknown';
}

/**
 * Applies the instances that are not held back, and waits until kro has made exactly their flat objects. With
 * `playControllers`, each object gets the status that its controller would give it.
 */
export async function expand(graphs, namespace: string, playControllers: boolean) {
  const instances = graphs.flatMap((graph) => graph.instances.filter(isApplicable));
  const members = instances.flatMap(({ group }) => group.members);
  expect(members.length).toBeGreaterThan(0);
  await kubectl(['create', 'namespace', namespace]);
  await apply(asWritten(instances.map(({ document }) => document)), '-n', namespace);

  const keyOf = (kind: string, name: string) => `${kind}/${name}`;
  const memberOf = new Map(members.map((member) => [keyOf(member.kind.name, member.name), member]));
  async function unfinished() {
    const fresh = (await list(members.map(resourceOf), namespace)).filter(({ status }) => !status);
    const reports = fresh.map(({ apiVersion, kind, metadata: { name } }) => {
      return { apiVersion, kind, metadata: { name }, status: statusOf(memberOf.get(keyOf(kind, name))) };
    });
    if (playControllers && reports.length > 0) await apply(reports, '-n', namespace, '--subresource=status');

    const applied = await list(
      graphs.map(({ plural }) => `${plural}.kro.run`),
      namespace,
    );
    return applied.flatMap(({ metadata, status: { conditions = [] } = {} }) => {
      const ready = conditions.find(({ type }) => type === 'Ready');
      return ready?.status === 'True' ? [] : [`${metadata.name}: ${ready?.message}`];
    });
  }
  await expect.poll(unfinished, PATIENCE).toEqual([]);

  const objects = await list(members.map(resourceOf), namespace);
  const actual = new Map(objects.map((object) => [keyOf(object.kind, object.metadata.name), object]));
  expect([...actual.keys()].sort()).toEqual([...memberOf.keys()].sort());
  for (const [key, member] of memberOf) {
    const { metadata, spec } = actual.get(key);
    const expected = expectedOf(member);
    expect(metadata.annotations, key).toMatchObject(expected.annotations);
    // A real controller fills in the fields that it initialises late.
    if (playControllers) expect(spec, key).toEqual(expected.spec);
    else expect(spec, key).toMatchObject(expected.spec);
  }
}

/** Takes the graphs away, so that the next test may use their names, and its controllers find none of their objects. */
export async function remove(graphs) {
  const crds = graphs.map(({ plural }) => `${plural}.kro.run`);
  await kubectl(['delete', crds.join(','), '--all', '--all-namespaces']);
  await kubectl(['delete', 'resourcegraphdefinitions', ...graphs.map(({ name }) => name)]);
  await kubectl(['delete', 'crd', '--ignore-not-found', ...crds]);
}
