import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { controllerDeploymentsIn } from '../../src/evidence/controller-deployments.js';
import { checkServices } from '../../src/verify/controllers.js';
import { migration, queue } from '../migration/support.js';
import { ackAdopt } from '../support/cli.js';

const [APP, AUDIT] = ['123456789012', '010987654321'];
const roleIn = (account: string) => `arn:aws:iam::${account}:role/ack`;
const ACCOUNTS = {
  [APP]: { namespace: 'app', role: roleIn(APP) },
  [AUDIT]: { namespace: 'audit', role: roleIn(AUDIT) },
};
const FLAGS = ['--region', 'us-east-1', '--trust-source'];

/** One root whose two providers are in two accounts. */
const MAIN = `
provider "aws" { allowed_account_ids = ["${APP}"] }
provider "aws" {
  alias = "audit"
  assume_role { role_arn = "arn:aws:iam::${AUDIT}:role/deployer" }
}
resource "aws_iam_policy" "app" {
  name   = "app-logs"
  policy = jsonencode({ Id = "app" })
}
resource "aws_iam_policy" "logs" {
  provider = aws.audit
  name     = "read-logs"
  policy   = jsonencode({ Id = "logs" })
}`;

const deployed = (label: string, name: string, account: string, alias = '') => {
  const arn = `arn:aws:iam::${account}:policy/${name}`;
  const attributes = {
    arn,
    id: arn,
    name,
    path: '/',
    description: '',
    policy: `{"Id":"${label}"}`,
    tags: null,
    tags_all: {},
  };
  const provider = `provider["registry.terraform.io/hashicorp/aws"]${alias}`;
  return { mode: 'managed', type: 'aws_iam_policy', name: label, provider, instances: [{ attributes }] };
};
const STATE = {
  version: 4,
  resources: [deployed('app', 'app-logs', APP), deployed('logs', 'read-logs', AUDIT, '.audit')],
};

function estate(config: object, files: object = { 'main.tf': MAIN, 'terraform.tfstate': JSON.stringify(STATE) }) {
  const source = migration({ ...files, 'ack-adopt.yaml': JSON.stringify(config) });
  const folder = path.join(source.out, 'cluster');
  return {
    ...source,
    configure: (next: object) => source.edit('ack-adopt.yaml', JSON.stringify(next)),
    files: () => (existsSync(folder) ? readdirSync(folder).sort() : []),
    yaml: (file: string) => parse(source.text(`cluster/${file}`)),
  };
}

it("makes one root's two accounts writable only once each has its namespace", async () => {
  const { generate, configure, writable, files, text, command } = estate({});
  generate(...FLAGS);
  expect([Object.values(await writable()), files()]).toEqual([[false, false], []]);
  expect(text('ADOPTION_REPORT.md')).toContain('Nothing here binds a namespace');
  expect(command('status').deployments).toMatchObject([
    {
      blockers: [{ kind: 'namespace', resources: 2 }],
      next: { why: expect.stringContaining('a namespace of its own') },
    },
  ]);

  configure({ accounts: ACCOUNTS, accountBinding: 'selector' });
  const run = generate(...FLAGS);
  expect([run.status, run.diagnostics]).toEqual([0, []]);
  expect(run.resources).toMatchObject([
    { account: APP, namespace: 'app', stage: 'promoted' },
    { account: AUDIT, namespace: 'audit', stage: 'promoted' },
  ]);
});

it('binds by selector or by annotation, apart from the objects, and leaves nothing of the other way', () => {
  const { generate, configure, files, yaml, text } = estate({ accounts: ACCOUNTS, accountBinding: 'selector' });
  generate(...FLAGS);
  expect(yaml(`selector-${AUDIT}.yaml`).spec).toEqual({ arn: roleIn(AUDIT), namespaceSelector: { names: ['audit'] } });
  expect(text('cluster/namespace-audit.yaml')).not.toContain('owner-account-id');
  expect(text('kustomization.yaml')).not.toContain('cluster');
  expect(text('ADOPTION_REPORT.md')).toContain('IAMRoleSelector=true,enableCARM=false');
  expect(text('apply.sh')).toContain('-k cluster');

  configure({ accounts: ACCOUNTS, accountBinding: 'annotation' });
  expect(generate(...FLAGS).status).toBe(0);
  expect(files()).toEqual(['kustomization.yaml', ...yaml('kustomization.yaml').resources]);
  expect(yaml('namespace-audit.yaml').metadata.annotations['services.k8s.aws/owner-account-id']).toBe(AUDIT);
  expect(yaml('role-account-map.yaml').data).toEqual({ [APP]: roleIn(APP), [AUDIT]: roleIn(AUDIT) });
  expect(text('ADOPTION_REPORT.md')).not.toContain('enableCARM=false');

  configure({ accounts: ACCOUNTS, accountBinding: 'none' });
  expect([generate(...FLAGS).status, files()]).toEqual([0, []]);
});

it('keeps the bindings of a run on another folder, and through another command', () => {
  const config = (account: string, more = {}) =>
    JSON.stringify({ account, accounts: { [account]: ACCOUNTS[account] }, ...more });
  const { directory, out, command, files } = estate(
    {},
    {
      'a/main.tf': queue('a'),
      'a/ack-adopt.yaml': config(APP, { accountBinding: 'selector' }),
      'b/main.tf': queue('b'),
      'b/ack-adopt.yaml': config(AUDIT),
    },
  );
  for (const root of ['a', 'b'])
    expect(ackAdopt(['generate', path.join(directory, root), '--out', out, ...FLAGS]).status).toBe(0);
  expect(files().filter((file) => file.startsWith('selector'))).toEqual([
    `selector-${AUDIT}.yaml`,
    `selector-${APP}.yaml`,
  ]);
  expect(command('forget', '--only', 'aws_sqs_queue.b').status).toBe(0);
  ackAdopt(['generate', path.join(directory, 'b'), '--out', out, ...FLAGS]);
  expect(files()).toContain(`selector-${APP}.yaml`);
});

it("leaves the controllers' own account unbound, and warns if two would be", () => {
  const own = { [APP]: { namespace: 'app' } };
  const { generate, configure, yaml } = estate({ accounts: { ...ACCOUNTS, ...own }, accountBinding: 'annotation' });
  expect(generate(...FLAGS)).toMatchObject({ status: 0, diagnostics: [] });
  expect(yaml('namespace-app.yaml').metadata.annotations).not.toHaveProperty(['services.k8s.aws/owner-account-id']);
  configure({ accounts: { ...own, [AUDIT]: { namespace: 'audit' } }, accountBinding: 'annotation' });
  expect(generate(...FLAGS).diagnostics).toMatchObject([{ code: 'unbound-accounts' }]);
});

it("keeps an object of no known account read-only in an account's namespace", () => {
  const bucket = { 'main.tf': 'resource "aws_ecr_repository" "it" { name = "it" }' };
  expect(estate({ namespace: 'other', accounts: ACCOUNTS }, bucket).generate(...FLAGS).totals.ready).toBe(1);
  expect(estate({ namespace: 'app', accounts: ACCOUNTS }, bucket).generate(...FLAGS).resources).toMatchObject([
    { verdict: 'observe', reasons: [expect.stringContaining(`is for the account ${APP}`)] },
  ]);
});

it('fails the audit once a binding leads elsewhere, or is gone', () => {
  const { generate, edit, text, out } = estate({ accounts: ACCOUNTS, accountBinding: 'selector' });
  generate(...FLAGS);
  const file = `cluster/selector-${AUDIT}.yaml`;
  edit(`ack-adoption/${file}`, text(file).replace(roleIn(AUDIT), roleIn(APP)));
  expect(ackAdopt(['audit', out])).toMatchObject({
    status: 1,
    output: expect.stringContaining(`bound to ${roleIn(APP)}`),
  });
  rmSync(path.join(out, file));
  expect(ackAdopt(['audit', out])).toMatchObject({ status: 1, output: expect.stringContaining('bound to no role') });
});

it.each([
  [{ [APP]: { namespace: 'app', role: roleIn(AUDIT) } }, 'selector', /role of another account/],
  [{ [APP]: { role: roleIn(APP) } }, 'selector', /no namespace/],
  [{ ...ACCOUNTS, [AUDIT]: { namespace: 'app' } }, 'selector', /shares the namespace app/],
  [{ [APP]: { namespace: 'kube-system', role: roleIn(APP) } }, 'annotation', /cannot be bound/],
  [ACCOUNTS, 'carm', /expected selector, annotation or none/],
])('refuses %j by %s', (accounts, accountBinding, message) => {
  expect(estate({ accounts, accountBinding }).generate(...FLAGS).diagnostics[0].message).toMatch(message);
});

it.each([
  ['selector', ['--feature-gates=IAMRoleSelector=true', '--enable-carm=false'], false],
  ['selector', [], true],
  ['annotation', [], false],
  ['annotation', ['--enable-carm=false'], true],
  ['annotation', ['--watch-namespace', 'app'], true],
] as const)('checks a controller for binding by %s, with %j', (boundBy, args, isDeaf) => {
  const spec = { template: { spec: { containers: [{ image: 'sqs-controller:9.0.0', args: [...args] }] } } };
  const deployments = controllerDeploymentsIn(
    { kind: 'List', items: [{ kind: 'Deployment', spec }] },
    'deployments.json',
  );
  const [{ problems }] = checkServices(deployments, [{ service: 'sqs', kind: 'Queue', namespace: 'app', boundBy }]);
  expect(problems.some((problem) => /IAMRoleSelector|owner-account-id/.test(problem))).toBe(isDeaf);
});
