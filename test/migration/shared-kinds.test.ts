// IAM, ElastiCache and MemoryDB each have a User, and their objects may have one name.
import { expect, it } from 'vitest';
import { servicesWithKind } from '../../src/catalog/catalog.js';
import { KINDS } from '../../src/kinds/index.js';
import { entriesAt } from '../../src/mcp/find-resource.js';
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
  const { generate, out } = migration({ 'main.tf': 'module "web" { source = "./users" }', 'users/main.tf': USERS });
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
