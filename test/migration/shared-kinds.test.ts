// IAM, ElastiCache and MemoryDB each have a User, and their objects may have one name.
import { expect, it } from 'vitest';
import { servicesWithKind } from '../../src/catalog/catalog.js';
import { KINDS } from '../../src/kinds/index.js';
import { entriesAt } from '../../src/mcp/find-resource.js';
import { withTwins } from '../../src/migration/twins.js';
import { nextStep } from '../../src/render/next-step.js';
import { openRecord } from '../../src/stages/folder.js';
import { planOf } from '../kinds/support.js';
import { ackAdopt } from '../support/cli.js';
import { migration, TRUSTED } from './support.js';

const USERS = `
resource "aws_iam_user" "web" { name = "web" }
resource "aws_memorydb_user" "web" {
  user_name     = "web"
  access_string = "on ~* +@read"
  authentication_mode { type = "iam" }
}
`;

const IN_MODULE = { 'main.tf': 'module "web" { source = "./users" }', 'users/main.tf': USERS };

/** The folder's record, with the users of some services at other stages. */
function recordOf(directory: string, stages: Record<string, string>) {
  const { record } = openRecord({ directory });
  return { ...record, resources: record.resources.map((one) => ({ ...one, stage: stages[one.service] ?? one.stage })) };
}

it('knows every service that has a Kind of a name', () => {
  expect(KINDS.filter(({ name, service }) => !servicesWithKind(name).includes(service))).toEqual([]);
  expect(servicesWithKind('Repository')).toEqual(['ecr', 'ecrpublic']);
});

it('refuses a scope that names the objects of two services, and takes one that says which', () => {
  const { generate, command, out } = migration({ 'main.tf': USERS });
  generate(...TRUSTED);
  const refused = ackAdopt(['forget', out, '--only', 'User/web']);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('iam/User/web, memorydb/User/web')]);
  expect(command('forget', '--only', 'memorydb/User/web').changes.removed).toMatchObject([
    { address: 'aws_memorydb_user.web' },
  ]);
  expect(command('forget', '--only', 'User/web').changes.removed).toMatchObject([{ address: 'aws_iam_user.web' }]);
});

it("saves other services' objects of the same Kind, whose lines a log may mix with ours", () => {
  const { generate, text } = migration({ 'main.tf': USERS });
  generate(...TRUSTED);
  expect(text('cluster.sh')).toContain('users.elasticache.services.k8s.aws');
});

it('audits each member of a graph as itself, when only one is writable', () => {
  const { generate, out } = migration(IN_MODULE);
  const { resources } = generate(...TRUSTED);
  expect(resources.map(({ verdict }) => verdict)).toEqual(['ready', 'observe']);
  expect(new Set(resources.map(({ name, instance }) => `${name} ${instance}`)).size).toBe(1);
  expect(ackAdopt(['audit', out]).status).toBe(0);
});

it.each(['user.memorydb.services.k8s.aws/web', 'memorydb/User/web'])(
  'explains only the object that %s names',
  async (name) => {
    const { plan } = await planOf({ 'main.tf': USERS });
    expect(entriesAt(plan, name).map(({ resource }) => resource.address)).toEqual(['aws_memorydb_user.web']);
  },
);

it.each([
  ['IAM', 'path = "/a/"', 'path = "/b/"'],
  ['MemoryDB', '+@read', '+@all'],
])("does not update a graph so that a left-alone instance's %s user changes", (_, before, after) => {
  const users = `variable "name" {}\n${USERS.replace('{ name = "web" }', '{\n name = "web"\n path = "/a/"\n}').replaceAll('= "web"', '= var.name')}`;
  const call = (name: string) => `module "${name}" {\n source = "./users"\n name = "${name}"\n}\n`;
  const { generate, edit, text } = migration({ 'main.tf': call('web') + call('api'), 'users/main.tf': users });
  generate(...TRUSTED);
  const graph = text('rgd-users.yaml');
  edit('users/main.tf', users.replace(before, after));
  const { diagnostics } = generate(...TRUSTED, '--only', 'web');
  expect(diagnostics.find(({ code }) => code === 'graph-outdated')?.message).toContain(
    'would change the objects of api',
  );
  expect(text('rgd-users.yaml')).toBe(graph);
});

it('renames an instance in which one user becomes writable as its namesake ceases to be', () => {
  const config = 'namespace: shop\ngitops: { tool: flux, path: infra/ack, source: infra }\n';
  const { generate, out } = migration({ ...IN_MODULE, 'ack-adopt.yaml': config });
  generate(...TRUSTED);
  const [iam, memorydb] = ['iam', 'memorydb'].map((service) => recordOf(out, { [service]: 'promoted' }));
  const twinsAfter = (record) => withTwins(iam, record).resources.map(({ twin }) => twin);
  expect([twinsAfter(iam), twinsAfter(memorydb)]).toEqual([
    [1, 1],
    [undefined, undefined],
  ]);
});

it("still names a user's next step once its namesake is released", async () => {
  const { generate, out } = migration({ 'main.tf': USERS });
  generate(...TRUSTED);
  const { plan } = await planOf({ 'main.tf': USERS }, { trustSource: true });
  expect(nextStep(plan, recordOf(out, { iam: 'released' }))).toMatch(/discover\.sh.* 1 resource/);
  expect(nextStep(plan, recordOf(out, { memorydb: 'released' }))).toContain('Meet the Prerequisites');
});
