// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are kro's templates
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { auditText } from '../../src/audit/audit.js';
import { checkGraph } from '../../src/audit/kro/index.js';
import { FAULTS, soundGraph } from './faulty-graphs.js';
import { graphOf, WHERE } from './support.js';

test('a sound graph has no fault', async () => {
  const { rgd, instance } = soundGraph();
  expect((await checkGraph(rgd, [instance])).faults).toEqual([]);
});

test.each(FAULTS)('finds that $fault', async ({ fault, edit }) => {
  const graph = soundGraph();
  edit(graph);
  expect((await checkGraph(graph.rgd, [graph.instance])).faults).toContainEqual(expect.stringContaining(fault));
});

test.each([
  '${schema.spec.?note.orValue("x")}',
  '${{?"a": schema.spec.?note}.a}',
  '${schema.spec.names.transformList(i, n, n + string(i)).join(",")}',
  '${cel.bind(n, schema.spec.name, json.marshal({"n": n, "size": 1}))}',
  '${"${aws:username}"}',
])('accepts %s', async (expression) => {
  const { rgd, instance, queue } = soundGraph();
  queue.template.spec.policy = expression;
  expect((await checkGraph(rgd, [instance])).faults).toEqual([]);
});

test('an instance that is held back may lack a required field, but nothing else', async () => {
  const { rgd, instance } = soundGraph();
  instance.spec = { delay: 'soon' };
  expect((await checkGraph(rgd, [], [instance])).faults).toEqual([
    'the instance orders has a spec.delay that is not of type integer.',
  ]);
});

test.each([
  ['claims the same AWS resource', (copy) => Object.assign(copy.metadata, { name: 'again' })],
  ['is no identifier', (copy) => Object.assign(copy.spec, { dlqURL: 'TODO' })],
])('the audit finds that a member %s', async (problem, edit) => {
  const { rgd, instance } = soundGraph();
  const copy = structuredClone(instance);
  edit(copy);
  const { criteria } = await auditText([rgd, instance, copy].map((json) => stringify(json)).join('---\n'));
  const messages = criteria.flatMap(({ problems }) => problems.map(({ message }) => message));
  expect(messages).toContainEqual(expect.stringContaining(problem));
});

test('no damage to a graph or instance makes the check throw', async () => {
  const places = (json) =>
    Object.entries(json).flatMap(([key, child]) => [[json, key], ...(typeof child === 'object' ? places(child) : [])]);
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.string().map((text) => `\${${text}}`),
    fc.constant({ toString: 1 }),
  );
  const property = fc.asyncProperty(fc.nat(), junk, async (index, value) => {
    const { rgd, instance } = soundGraph();
    const all = places([rgd, instance]).filter(([parent]) => !Array.isArray(parent) || parent[0] !== rgd);
    const [parent, key] = all[index % all.length];
    parent[key] = value;
    await expect(checkGraph(rgd, [instance])).resolves.toHaveProperty('faults');
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

describe('an instance that creates its resources', () => {
  async function problemsWith(name: string) {
    const { rgd, instances } = await graphOf({
      'main.tf': 'module "orders" {\nsource = "./jobs"\nname = "orders"\n}',
      'jobs/main.tf': `variable "name" { type = string }
        resource "aws_sqs_queue" "work" { name = var.name }
        resource "aws_vpc" "own" { cidr_block = "10.0.0.0/16" }`,
    });
    const [adopting] = instances;
    adopting.spec.adopt.own.vpcID = 'vpc-0123456789abcdef0';
    const fresh = { ...adopting, metadata: { name: 'next' }, spec: { name, context: WHERE, create: true } };
    const { criteria } = await auditText([rgd, adopting, fresh].map((json) => stringify(json)).join('---\n'));
    return criteria.flatMap(({ problems }) => problems.map(({ message }) => message));
  }

  test('needs no identifier', async () => {
    expect(await problemsWith('search')).toEqual([]);
  });

  test('must not have the name of a resource that another adopts', async () => {
    expect(await problemsWith('orders')).toEqual([expect.stringContaining('claims the same AWS resource')]);
  });
});
