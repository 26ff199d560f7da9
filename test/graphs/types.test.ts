// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's and kro's templates
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadGraphCheck } from '../../src/audit/kro/index.js';
import { decideGraphs } from '../../src/graphs/index.js';
import { graphOf } from './support.js';

const NUMBERS = path.join(import.meta.dirname, 'fixtures/numbers');

// The CRD declares `threshold` as a number, and kro converts no integer or string to one.
test('whatever fills a float field is a float', async () => {
  const { spec } = await graphOf(NUMBERS);
  expect(['input', 'sum', 'choice', 'text', 'constant'].map((id) => spec(id).threshold)).toEqual([
    '${double(schema.spec.cpu)}',
    '${double(schema.spec.cpu + 10)}',
    '${double(schema.spec.name == "web" ? 5 : 1)}',
    '${double(schema.spec.errors)}',
    3,
  ]);
});

test('a fact that its CRD keeps as an integer is read as text', async () => {
  const { spec } = await graphOf({
    'main.tf': 'module "a" { source = "./fleet" }',
    'fleet/main.tf': `
      resource "aws_launch_template" "nodes" { name = "nodes" }
      resource "aws_autoscaling_group" "group" {
        name     = "nodes"
        min_size = 1
        max_size = 2
        launch_template {
          id      = aws_launch_template.nodes.id
          version = aws_launch_template.nodes.latest_version
        }
      }`,
  });
  expect(spec('group').launchTemplate.version).toBe('${string(nodes.status.latestVersion)}');
});

test('a graph that the audit would fail is not written', async () => {
  const { plan } = await graphOf(NUMBERS);
  const check = await loadGraphCheck();
  const uncast = (rgd) => JSON.parse(JSON.stringify(rgd).replaceAll('double(', '('));
  const decided = await decideGraphs(
    { plan },
    async () =>
      (rgd, ...instances) =>
        check(uncast(rgd), ...instances),
  );
  expect(decided.graphs).toEqual([]);
  expect(decided.plan.diagnostics).toMatchObject([
    {
      code: 'graph-fallback',
      message: expect.stringMatching(
        /would fail the audit: \w+\.spec\.threshold is of type \w+, where number is wanted\.$/,
      ),
    },
  ]);
});
