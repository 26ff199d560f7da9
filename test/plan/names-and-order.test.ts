import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { KINDS } from '../../src/kinds/index.js';
import { NO_DISCOVERY } from '../../src/model/aws-call.js';
import { allocateNames, kubernetesName } from '../../src/plan/arrange/names.js';
import { wavesOf } from '../../src/plan/arrange/order.js';
import { proposePlan } from '../../src/plan/build-plan.js';
import { NO_EARLIER_RUN, project } from '../support/project.js';
import { role } from './support.js';

const SEEDED = { seed: 20, numRuns: 300 };
// RFC 1123, as Kubernetes checks a label.
const LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

it.each([
  ['orders.fifo', 'orders-fifo'],
  ['My_Table', 'my-table'],
  ['PublicSubnet1', 'public-subnet1'],
  ['VPCFlowLog', 'vpc-flow-log'],
  ['café', 'cafe'],
])('names %s %s', (logical, name) => {
  expect(kubernetesName([logical])).toBe(name);
});

it('gives valid, distinct names that a rerun keeps, whatever the order', () => {
  const logical = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 90 }),
    fc.constantFrom('a', 'A', 'a_', 'a-1', 'x'.repeat(70)),
  );
  fc.assert(
    fc.property(fc.array(logical), (words) => {
      const requests = words.map((word, index) => ({
        id: `r${index}`,
        space: 'Kind',
        choices: [[word], [word, index % 2]],
      }));
      const names = allocateNames(requests, () => false);
      for (const name of names.values()) expect(name).toMatch(LABEL);
      expect(new Set(names.values()).size).toBe(words.length);
      expect(allocateNames(requests.toReversed(), () => false)).toEqual(names);

      const named = requests.map((request) => ({ ...request, earlier: names.get(request.id) }));
      const more = [{ id: 'new', space: 'Kind', choices: [[words[0]]] }, ...named];
      expect([...allocateNames(more, () => false)]).toEqual(expect.arrayContaining([...names]));
    }),
    SEEDED,
  );
});

it('puts a cycle into one wave, and what waits for it after', () => {
  const waves = wavesOf(new Map(Object.entries({ vpc: [], web: ['vpc', 'db'], db: ['vpc', 'web'], app: ['web'] })));
  expect(Object.fromEntries(waves)).toEqual({ vpc: 1, web: 2, db: 2, app: 3 });
});

it('orders a wave by the tier that each service declares', async () => {
  const source = `
    resource "aws_cloudwatch_log_group" "app" { name = "app" }
    resource "aws_sqs_queue" "jobs" { name = "jobs" }
    resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
    ${role('app')}`;
  const { plan, settings } = await compile({ directory: project({ 'main.tf': source }) });
  const servicesOf = ({ objects }) => objects.map(({ kind }) => kind.service);
  expect(servicesOf(plan)).toEqual(['iam', 'ec2', 'sqs', 'cloudwatchlogs']);

  const { plan: retiered } = proposePlan(plan.estate, {
    kinds: KINDS.map((kind) => (kind.service === 'sqs' ? { ...kind, tier: 'access' } : kind)),
    discovery: NO_DISCOVERY,
    observations: [],
    only: [],
    choicesFor: (root) => settings.choicesFor(root),
    earlier: NO_EARLIER_RUN,
  });
  expect(servicesOf(retiered)).toEqual(['sqs', 'iam', 'ec2', 'cloudwatchlogs']);
});

it('puts everything after what it depends on', () => {
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(fc.nat(30))), (needs) => {
      const graph = new Map(needs.map((own, id) => [String(id), own.filter((need) => need < id).map(String)]));
      const waves = wavesOf(graph);
      for (const [id, own] of graph) expect(waves.get(id)).toBe(1 + Math.max(0, ...own.map((need) => waves.get(need))));
    }),
    SEEDED,
  );
});
