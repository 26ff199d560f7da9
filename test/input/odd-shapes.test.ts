import { existsSync, readdirSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';
import { NO_DISCOVERY } from '../../src/model/aws-call.js';
import { fromJson } from '../../src/model/json.js';
import { unknownValue } from '../../src/model/value.js';
import { proposePlan } from '../../src/plan/build-plan.js';
import { FLAT } from '../../src/record/layout.js';
import { renderManifests } from '../../src/render/manifests.js';
import { renderCompanions } from '../../src/render/render.js';
import { fixture, planOf } from '../kinds/support.js';
import { NO_EARLIER_RUN } from '../support/project.js';

const FIXTURES = new URL('../kinds/fixtures/', import.meta.url);
const RUNS = 5;
const ODD_VALUES = [
  ...[null, true, 7, -0.5, '', 'text', '{"a":', [], [null], [7], ['text'], [[]], [{}], {}, { a: 1 }, { a: [{}] }].map(
    fromJson,
  ),
  unknownValue({ cause: 'input', message: 'nobody gave it' }),
];
const ajv = new Ajv({ allErrors: true, strict: false, validateFormats: false });

const CHOICES = {
  observe: false,
  trustSource: true,
  flat: true,
  writeEnvironment: false,
  identifiers: new Map(),
  takeOver: new Map(),
};
function replan(estate, kinds = KINDS) {
  const options = { discovery: NO_DISCOVERY, observations: [], only: [], earlier: NO_EARLIER_RUN };
  return proposePlan(estate, { ...options, kinds, choicesFor: () => CHOICES }).plan;
}

function errorsOf({ diagnostics }) {
  return diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
}

/** The value with one place in it, which `path` leads to, replaced. */
function mutated(value, [step, ...path], odd) {
  if (step === undefined) return odd;
  if (value.is === 'list' && value.items.length > 0) {
    const index = step % value.items.length;
    return { ...value, items: value.items.with(index, mutated(value.items[index], path, odd)) };
  }
  if (value.is !== 'map' || value.entries.size === 0) return odd;
  const [key, child] = [...value.entries][step % value.entries.size];
  return { ...value, entries: new Map(value.entries).set(key, mutated(child, path, odd)) };
}

function withMutation(resource, { path, odd, layer }) {
  const attributes = resource[layer];
  return attributes?.entries.size ? { ...resource, [layer]: mutated(attributes, path, ODD_VALUES[odd]) } : resource;
}

const cases = readdirSync(FIXTURES).flatMap((service) => [
  [service, 'terraform'],
  [service, 'cloudformation'],
  ...(existsSync(new URL(`${service}/applied.tfstate`, FIXTURES)) ? [[service, 'state']] : []),
]);

it.each(cases)('%s from %s, with values of any type, gives objects that fit their CRDs', async (service, input) => {
  const network = 'locals {\n subnet_ids = ["subnet-0a"]\n security_group_ids = ["sg-0a"]\n}';
  const files = { ...fixture(service, input), ...(input !== 'cloudformation' && { 'network.tf': network }) };
  const { estate } = (await planOf(files)).plan;
  const mutation = fc.record({
    path: fc.array(fc.noBias(fc.nat(999)), { minLength: 1, maxLength: 6 }),
    odd: fc.noBias(fc.nat(ODD_VALUES.length - 1)),
    layer: fc.constant(input === 'state' ? 'deployed' : 'attributes'),
  });

  const property = fc.asyncProperty(fc.tuple(...estate.resources.map(() => mutation)), async (mutations) => {
    const resources = estate.resources.map((resource, index) => withMutation(resource, mutations[index]));
    const plan = replan({ ...estate, resources });
    expect(errorsOf(plan)).toEqual([]);
    expect(plan.entries.length).toBeGreaterThanOrEqual(resources.length);
    for (const { kind, spec, resource } of plan.objects.filter(({ verdict }) => verdict !== 'needs-discovery')) {
      ajv.validate(kind.crd.spec, spec);
      expect(ajv.errors ?? [], resource.address).toEqual([]);
    }
    const record = { gated: false, scanned: '..', options: {}, resources: [], sources: [], retired: [], unsealed: {} };
    renderCompanions({
      plan,
      manifests: renderManifests(plan, [], false),
      layout: FLAT,
      graphs: [],
      diagnostics: [],
      record,
      flags: [],
      kept: [],
      handovers: [],
    });
  });
  await fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true });
});

function fail() {
  throw new TypeError('hunter2');
}
const failingRule = (kind) => ({
  ...kind,
  terraform: {
    ...kind.terraform,
    sources: kind.terraform.sources.map((source) => ({
      ...source,
      rules: { name: { is: 'write', to: 'queueName', convert: fail } },
    })),
  },
});

it.each([
  ['its name', failingRule],
  ['a check', (kind) => ({ ...kind, skip: fail })],
  ['a default', (kind) => ({ ...kind, fields: { ...kind.fields, policy: { ...kind.fields.policy, default: fail } } })],
])('a Kind that throws in %s loses its own resources and no others', async (_, broken) => {
  const source = `resource "aws_sqs_queue" "jobs" { name = "jobs" }
    resource "aws_sns_topic" "alerts" {
      name = "alerts"
      tags = { queue = aws_sqs_queue.jobs.arn }
    }`;
  const { estate } = (await planOf({ 'main.tf': source })).plan;
  const plan = replan(
    estate,
    KINDS.map((kind) => (kind.name === 'Queue' ? broken(kind) : kind)),
  );
  expect(errorsOf(plan)).toEqual([
    'ack-adopt failed while mapping aws_sqs_queue.jobs (TypeError; set ACK_ADOPT_DEBUG=1 to see where).',
  ]);
  expect(plan.entries.map(({ verdict }) => verdict)).toEqual(['skipped', 'observe']);
});
