import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkGraph } from '../../src/audit/kro/index.js';
import { Expander, toCelValue } from '../../src/graphs/cel/expander.js';
import { generatedProject } from './generated-module.js';
import { expectedOf, graphOf, statusOf } from './support.js';

/** Does what kro does, from the two documents alone. The lab holds the same modules against kro itself. */
function expand(rgd, instance, members) {
  const expander = new Expander();
  const scope = new Map([['schema', toCelValue(instance)]]);
  const ids = rgd.spec.resources.map(({ id }) => id);
  const excluded = new Set();
  const objects = [];

  const waiting = [...rgd.spec.resources];
  while (waiting.length > 0) {
    const needs = ({ template }) => ids.filter((id) => expander.pathsIn(template).has(id));
    const next = waiting.findIndex((resource) => needs(resource).every((id) => scope.has(id) || excluded.has(id)));
    expect(next).not.toBe(-1);
    const [resource] = waiting.splice(next, 1);
    const { id, includeWhen = [], forEach, template } = resource;
    if (needs(resource).some((other) => excluded.has(other)) || expander.expand(includeWhen, scope).includes(false)) {
      excluded.add(id);
      continue;
    }
    const [variable, items] = forEach ? Object.entries(expander.expand(forEach[0], scope))[0] : ['_', [null]];
    const made = items.map((item) => expander.expand(template, new Map(scope).set(variable, toCelValue(item))));
    const observed = made.map((object) => {
      const member = members.find(({ name, kind }) => name === object.metadata.name && kind.name === object.kind);
      return { ...object, status: statusOf(member) };
    });
    scope.set(id, toCelValue(forEach ? observed : observed[0]));
    objects.push(...made);
  }
  return objects.map(({ metadata: { name, annotations }, spec }) => ({ name, annotations, spec }));
}

const byName = (a, b) => a.name.localeCompare(b.name);

test('every instance of a generated module expands to its flat objects', { timeout: 600_000 }, async () => {
  const property = fc.asyncProperty(generatedProject('generated'), async (files) => {
    const { graph, rgd, instances } = await graphOf(files);
    expect((await checkGraph(rgd, instances)).faults).toEqual([]);
    for (const [index, { group }] of graph.instances.entries()) {
      const expanded = expand(rgd, instances[index], group.members);
      expect(expanded.sort(byName)).toEqual(group.members.map(expectedOf).sort(byName));
    }
  });
  await fc.assert(property, { seed: 20_261_225, numRuns: Number(process.env.KRO_PROPERTY_RUNS ?? 60) });
});
