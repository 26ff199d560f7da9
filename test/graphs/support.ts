import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { compile } from '../../src/compile.js';
import { digestOf } from '../../src/model/digest.js';
import { flatDocument } from '../../src/plan/ack-document.js';
import { project } from '../support/project.js';

export const WHERE = { region: 'eu-west-1', account: '123456789012' };

export async function graphsIn(directory: string, options = {}) {
  const { plan, graphs } = await compile({ directory, ...options });
  return { plan, graphs, diagnostics: plan.diagnostics.filter(({ code }) => code === 'graph-fallback') };
}

/** The graph of a project with one module, as it is written: with nothing undefined. */
export async function graphOf(files, options: object = WHERE) {
  const { plan, graphs, diagnostics } = await graphsIn(typeof files === 'string' ? files : project(files), options);
  expect([...plan.diagnostics.filter(({ severity }) => severity === 'error'), ...diagnostics]).toEqual([]);
  expect(graphs).toHaveLength(1);
  const rgd = asWritten(graphs[0].document);
  const resources = Object.fromEntries(rgd.spec.resources.map((resource) => [resource.id, resource]));
  return {
    plan,
    graph: graphs[0],
    rgd,
    schema: rgd.spec.schema,
    resources,
    spec: (id: string) => resources[id].template.spec,
    instances: graphs[0].instances.map(({ document }) => asWritten(document)),
  };
}

export function asWritten(json) {
  return JSON.parse(JSON.stringify(json));
}

/** Writes an `ack-adopt.yaml` that makes up whatever identifies each resource, as discovery would have found it. */
export async function identifyByHand(directory: string, options = {}) {
  const { plan } = await compile({ directory, ...options });
  const roots = {};
  for (const { resource, kind, facts } of plan.objects) {
    const missing = kind.identity.key.filter((fact) => !facts.has(fact));
    const madeUp = (fact) => `${kind.name.toLowerCase()}-${digestOf(`${resource.id} ${fact}`).slice(-12)}`;
    if (missing.length === 0 || Object.hasOwn(kind.facts, 'url')) continue;
    roots[resource.deployment] ??= { identifiers: {} };
    roots[resource.deployment].identifiers[resource.address] = Object.fromEntries(
      missing.map((one) => [one, madeUp(one)]),
    );
  }
  writeFileSync(path.join(directory, 'ack-adopt.yaml'), JSON.stringify({ roots }));
}

export function isApplicable({ group }) {
  return group.members.every(({ verdict }) => verdict !== 'needs-discovery');
}

/** What a graph must make of the object: its flat manifest, in which `read-only` is always spelt out. */
export function expectedOf(object) {
  const { metadata, spec } = asWritten(flatDocument(object));
  return { name: metadata.name, annotations: { 'services.k8s.aws/read-only': 'false', ...metadata.annotations }, spec };
}

/** The status that the object's controller would write, as far as its facts are known. */
export function statusOf({ kind, facts }) {
  const status = { conditions: [{ type: 'ACK.ResourceSynced', status: 'True' }] };
  for (const [name, fact] of Object.entries<{ status?: string }>(kind.facts)) {
    const keys = fact.status?.split('.') ?? [];
    const last = keys.pop();
    if (!last || !facts.has(name)) continue;
    let parent = status;
    for (const key of keys) parent = parent[key] ??= { ownerAccountID: WHERE.account, region: WHERE.region };
    parent[last] = facts.get(name);
  }
  return status;
}
