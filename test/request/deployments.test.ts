import { expect, it } from 'vitest';
import { applied, migration, queue, summed } from '../migration/support.js';
import { state } from '../terraform/support.js';

const [PROD, STAGING] = ['111111111111', '022222222222'];
const FLAGS = ['--region', 'eu-west-1', '--trust-source'];
const APP = `variable "size" { default = 1 }\n${queue('jobs', { name: 'jobs-${terraform.workspace}', delay: 'var.size' })}`;
const ACCOUNTS = `accounts:\n  ${PROD}: { namespace: prod }\n  ${STAGING}: { namespace: staging }\n`;
const DEPLOYMENTS = `deployments:
  app-prod:    { root: app, workspace: prod, varFiles: app/prod.tfvars, account: "${PROD}" }
  app-staging: { root: ./app/, workspace: staging, account: ${STAGING} }
`;
const estate = (config) => migration({ 'app/main.tf': APP, 'app/prod.tfvars': 'size = 9', 'ack-adopt.yaml': config });
const queuesIn = async (out) =>
  (await applied(out)).map(({ json: { metadata, spec }, isWritable }) => [
    spec.queueName,
    spec.delaySeconds,
    metadata.namespace,
    isWritable,
  ]);

it("deploys one root twice, each with its workspace, variables and account's namespace", async () => {
  const { generate, out } = estate(`${ACCOUNTS + DEPLOYMENTS}roots:\n  app: { vars: { size: 4 } }\n`);
  const run = generate(...FLAGS);
  expect([run.status, run.diagnostics]).toEqual([0, []]);
  expect(run.resources).toMatchObject([
    { deployment: 'app-prod', root: 'app', account: PROD },
    { deployment: 'app-staging', root: 'app', account: STAGING },
  ]);
  expect(await queuesIn(out)).toEqual([
    ['jobs-prod', '9', 'prod', true],
    ['jobs-staging', '4', 'staging', true],
  ]);
});

it.each([
  [['--only', 'app-staging']],
  [['--exclude', 'app-prod']],
  [['--only', 'app', '--exclude', 'app-prod::aws_sqs_queue.jobs']],
])('takes one deployment with %j, and leaves the other alone', (flags) => {
  const { generate } = estate(ACCOUNTS + DEPLOYMENTS);
  generate(...FLAGS, '--only', 'app-prod');
  expect(generate(...FLAGS, ...flags).changes).toMatchObject({
    added: [{ deployment: 'app-staging' }],
    kept: [{ deployment: 'app-prod' }],
  });
});

it('makes neither of two accounts writable in one namespace, unless one is there already', async () => {
  const together = estate(DEPLOYMENTS);
  expect(together.generate(...FLAGS).resources[0].reasons).toEqual([expect.stringContaining('accounts:')]);
  expect(Object.values(await together.writable())).toEqual([false, false]);

  const inTurn = estate(DEPLOYMENTS);
  inTurn.generate(...FLAGS, '--only', 'app-staging');
  for (const flags of [['--only', 'app-prod'], []]) {
    inTurn.generate(...FLAGS, ...flags);
    expect(await inTurn.writable()).toEqual({ jobs: false, 'app-staging-jobs': true });
  }
});

it('tells namesakes apart in the first run that knows their accounts', () => {
  const deployments = (accounts) =>
    `deployments:\n  a: { root: app${accounts[0]} }\n  b: { root: app${accounts[1]} }\n`;
  const { generate, edit } = migration({
    'app/main.tf': 'resource "aws_ecr_repository" "web" { name = "web" }',
    'ack-adopt.yaml': deployments(['', '']),
  });
  const skipped = generate(...FLAGS).resources.filter(({ verdict }) => verdict === 'skipped');
  expect(skipped).toMatchObject([{ deployment: 'b', reasons: [expect.stringContaining('.web of a (')] }]);
  edit('ack-adopt.yaml', ACCOUNTS + deployments([`, account: ${PROD}`, `, account: ${STAGING}`]));
  expect([generate(...FLAGS).totals.skipped, generate(...FLAGS, '--check').stale]).toEqual([0, []]);
});

it('takes a root in a new workspace for no root that could not be read', () => {
  const { generate } = estate('');
  generate(...FLAGS, '--account', PROD);
  expect(generate(...FLAGS, '--account', PROD, '--workspace', 'prod').totals.skipped).toBe(0);
});

it('makes a second account wait in a gated folder too, where the first has yet to be promoted', () => {
  const { generate } = estate(DEPLOYMENTS);
  generate(...FLAGS, '--gated', '--only', 'app-staging');
  expect(generate(...FLAGS, '--only', 'app-prod').totals).toMatchObject({ ready: 0, observe: 1 });
});

it('takes two runs with --workspace for two deployments, and finds their objects again once they have names', async () => {
  const { generate, edit, out } = estate(ACCOUNTS);
  generate(...FLAGS, '--workspace', 'prod', '--account', PROD, '--var', 'size=9');
  const second = generate(...FLAGS, '--workspace', 'staging', '--account', STAGING);
  expect(second.changes).toMatchObject({
    added: [{ deployment: 'app@staging' }],
    kept: [{ deployment: 'app@prod' }],
    madeReadOnly: [],
  });
  const before = await queuesIn(out);

  edit('ack-adopt.yaml', ACCOUNTS + DEPLOYMENTS);
  expect([summed(generate(...FLAGS)), await queuesIn(out)]).toEqual([{}, before]);
});

it.each([
  ['deployments:\n  a: { workspace: prod }', /yaml:2: deployments.a: expected a root/],
  ['deployments:\n  a b: { root: app }', /expected a name/],
  ['deployments:\n  a: { root: app, wrokspace: x }', /no such option.*workspace.*root/],
  ['accounts:\n  1234: { namespace: a }', /account id of 12 digits/],
  [`accounts:\n  ${PROD}: { namespaces: a }`, /namespace, role, profile/],
  ['deployments:\n  a: { root: ap }', /root ap, which was not found/],
])('explains %j', (config, message) => {
  expect(estate(config).generate(...FLAGS).diagnostics[0].message).toMatch(message);
});

it("uses no state of another account than the deployment's", () => {
  const { generate, edit } = estate(`${ACCOUNTS + DEPLOYMENTS}roots:\n  app: { state: prod.json }\n`);
  const attributes = { name: 'jobs-prod', arn: `arn:aws:sqs:eu-west-1:${PROD}:jobs-prod` };
  edit('prod.json', JSON.stringify(state(['aws_sqs_queue.jobs', attributes])));
  const { diagnostics, resources } = generate(...FLAGS);
  expect(diagnostics).toMatchObject([
    { severity: 'error', message: expect.stringContaining(`${PROD}, but app-staging is in ${STAGING}`) },
  ]);
  expect(resources[1]).toMatchObject({ deployment: 'app-staging', account: STAGING, verdict: 'observe' });
});
