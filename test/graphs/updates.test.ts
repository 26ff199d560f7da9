import { expect, it } from 'vitest';
import { checkGraph } from '../../src/audit/kro/index.js';
import { misfits, readSimpleSchema } from '../../src/audit/kro/simple-schema.js';
import { Expander } from '../../src/graphs/cel/expander.js';
import { NoUpdateError } from '../../src/graphs/updates/compatible.js';
import { passesRules, readDeclared } from '../../src/graphs/updates/declared.js';
import { compatibleStatus, typeProbes } from '../../src/graphs/updates/status.js';
import { compatible, SCHEMA_CHANGES } from './schema-changes.js';

const expander = new Expander();

function isAdmitted(schema, spec) {
  const faults = [];
  const declared = readSimpleSchema(schema.spec, schema.types ?? {}, faults);
  expect(faults).toEqual([]);
  return misfits(spec, declared, 'spec', true).length === 0 && passesRules(spec, readDeclared(schema), expander);
}

it.each(Object.entries(SCHEMA_CHANGES))('when %s', (_, { live, wanted, kro, admits, refuses }) => {
  if (!admits) return expect(() => compatible(live, wanted)).toThrow(NoUpdateError);
  const schema = compatible(live, wanted);
  expect(JSON.stringify(schema) === JSON.stringify(wanted)).toBe(kro === 'takes');
  expect(isAdmitted(schema, admits)).toBe(true);
  if (refuses) expect(isAdmitted(schema, refuses)).toBe(false);
  expect(compatible(schema, wanted), 'a rerun changes nothing').toEqual(schema);
});

it('goes on admitting an instance that stays', () => {
  const live = { spec: { env: 'string | enum="a,b"', size: 'integer | required=true' } };
  const schema = compatible(live, { spec: { env: 'string | enum="c"' } }, [{ env: 'a', size: 1 }]);
  const specs = [{ env: 'a', size: 1 }, { env: 'c' }, { env: 'b' }];
  expect(specs.map((spec) => isAdmitted(schema, spec))).toEqual([true, true, false]);
});

it('keeps the fields of a status, and tells whether each keeps its type', async () => {
  const cel = (source) => `\${${source}}`;
  const live = { arn: cel('q.status.queueARN'), url: cel('q.status.queueURL'), size: cel('q.spec.queueName') };
  const next = compatibleStatus(live, { url: `at ${cel('q.status.queueURL')}`, size: cel('size(q.spec.queueName)') });
  expect(Object.keys(next).sort()).toEqual(['arn', 'size', 'url']);

  const template = { apiVersion: 'sqs.services.k8s.aws/v1alpha1', kind: 'Queue', metadata: { name: 'q' } };
  const schema = { apiVersion: 'v1alpha1', kind: 'Probe', spec: {}, status: typeProbes(live, next, expander) };
  const { faults } = await checkGraph(
    { metadata: { name: 'probe' }, spec: { schema, resources: [{ id: 'q', template }] } },
    [],
  );
  expect(faults.filter((fault) => fault.includes('status'))).toEqual([expect.stringContaining('schema.status.size')]);
});
