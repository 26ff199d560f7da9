import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkGraph } from '../../src/audit/kro/index.js';
import { compile } from '../../src/compile.js';
import { toJson } from '../../src/model/json.js';
import { project } from '../support/project.js';
import { comparable, expand, refusals } from './expand.js';
import { generatedProject, projectAndNewCalls } from './generated-module.js';
import { expectedOf, graphOf, WHERE } from './support.js';

const RUNS = { seed: 20_261_225, numRuns: Number(process.env.KRO_PROPERTY_RUNS ?? 60) };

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
  await fc.assert(property, RUNS);
});

/** The call's inputs as an instance says them. Undefined if it cannot: there is no null in place of a default. */
function specFor({ inputs }, declared, module: string) {
  const spec = { context: WHERE, create: true };
  for (const [name, input] of inputs) {
    if (!new RegExp(`var\\.${name}\\b`).test(module)) continue;
    const json = toJson(input.value);
    const isDefault = input.default && JSON.stringify(json) === JSON.stringify(toJson(input.default));
    if (json === null && !isDefault && (declared[name] ?? 'default=').includes('default=')) return undefined;
    if (json !== null && (!isDefault || name in declared)) spec[name] = json;
  }
  return spec;
}

test('new inputs give the flat objects for those inputs, or the schema refuses them', {
  timeout: 900_000,
}, async () => {
  const outcomes = { equal: 0, refused: 0 };
  const property = fc.asyncProperty(projectAndNewCalls(), fc.boolean(), async ({ existing, fresh }, trustSource) => {
    const { rgd, schema } = await graphOf(existing, { ...WHERE, trustSource });
    const { plan } = await compile({ directory: project(fresh), ...WHERE, trustSource, flat: true });
    for (const unit of plan.estate.units) {
      const spec = specFor(unit, schema.spec, fresh['generated/main.tf']);
      if (!spec || refusals(rgd, spec).length > 0) {
        outcomes.refused += 1;
        continue;
      }
      const flat = plan.objects.filter(({ resource }) => resource.unit === unit.id);
      const expanded = expand(rgd, { metadata: { name: unit.name }, spec }, flat);
      expect(comparable(expanded), unit.address).toEqual(comparable(flat));
      expect(new Set(expanded.map(({ annotations }) => annotations['services.k8s.aws/read-only']))).toEqual(
        new Set(['false']),
      );
      outcomes.equal += 1;
    }
  });
  await fc.assert(property, { ...RUNS, endOnFailure: true });
  // A schema that refuses everything would pass otherwise.
  expect(outcomes.equal, JSON.stringify(outcomes)).toBeGreaterThan(outcomes.refused / 8);
  if (process.env.KRO_PROPERTY_RUNS) console.log(outcomes);
});
