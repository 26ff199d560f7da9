import path from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { connect } from '../mcp/support.js';
import { ACCOUNT, call, migration, REGION, SVC, TRUSTED } from '../migration/support.js';
import { ackAdopt } from '../support/cli.js';
import { project } from '../support/project.js';

const context = { region: REGION, account: ACCOUNT };
const search = { name: 'search', context, create: true };

let folder: ReturnType<typeof migration>;
beforeEach(() => {
  folder = migration({
    'main.tf': call('orders') + call('one', { source: './hashed' }) + call('two', { source: './hashed' }),
    'svc/main.tf': SVC,
    'hashed/main.tf': SVC.replace('visibility', 'tags = { A = md5(var.name) }\nvisibility'),
  });
  folder.generate(...TRUSTED);
});

function write(spec: object, kind = 'Svc'): string {
  folder.edit(
    'new/search.yaml',
    stringify({ apiVersion: 'kro.run/v1alpha1', kind, metadata: { name: 'search' }, spec }),
  );
  return path.join(folder.directory, 'new');
}

const problemsOf = ({ criteria }) => criteria.flatMap(({ problems }) => problems);

it('passes an instance with its inputs, context and create, named as a file or by its folder', () => {
  const own = write(search);
  for (const given of [own, path.join(own, 'search.yaml')])
    expect(folder.command('audit', '--instances', given).status).toBe(0);
});

it('asks for no account where the identifiers are given', () => {
  const entry = (name: string) => ({ queueURL: `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/search-${name}` });
  const own = write({
    name: 'search',
    context: { region: REGION },
    adopt: { jobs: entry('jobs'), dead: entry('dead') },
  });
  expect(problemsOf(folder.command('audit', '--instances', own))).toEqual([]);
});

it.each([
  ['lacks spec.context.region, for which kro would wait', { name: 'search', create: true }, 'Svc'],
  ['lacks spec.context.account, for which kro would wait', { ...search, context: { region: REGION } }, 'Svc'],
  ['has spec.timeOut, which is not in the schema', { ...search, timeOut: 3 }, 'Svc'],
  ['claims the same AWS resource', { ...search, name: 'orders' }, 'Svc'],
  ['no graph has its Kind and version. There are: Hashed (v1alpha1), Svc (v1alpha1).', search, 'Scv'],
  ['breaks its validation (This graph only adopts, because ', search, 'Hashed'],
])("names the instance's own file: %s", (message, spec, kind) => {
  const result = folder.command('audit', '--instances', write(spec, kind));
  expect(result.status).toBe(1);
  expect(problemsOf(result)).toContainEqual({
    file: '../new/search.yaml',
    line: 1,
    message: expect.stringContaining(message),
  });
});

it('does not pass an instance without its graph, or a path with nothing to check', () => {
  const alone = JSON.parse(ackAdopt(['audit', write(search), '--json']).stdout);
  expect(problemsOf(alone)).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('--instances') }),
  );
  for (const given of ['absent', 'svc']) {
    expect(ackAdopt(['audit', folder.out, '--instances', path.join(folder.directory, given)]).status).toBe(2);
  }
});

it('checks them through the tool too, and only inside its root', async () => {
  write({ ...search, timeOut: 3 });
  const { call } = await connect(folder.directory);
  const audited = (instances: string[]) => call('audit_annotations', { path: 'ack-adoption', instances });
  expect((await audited(['new'])).text).toContain('has spec.timeOut, which is not in the schema');
  expect((await audited([project({ 'a.yaml': 'a: 1' })])).isError).toBe(true);
});

it('is told by the report which graphs take create', () => {
  const report = folder.text('ADOPTION_REPORT.md');
  expect(report).toContain('| `svc` | `Svc` | Yes |');
  expect(report).toContain('| `hashed` | `Hashed` | No, because ');
});
