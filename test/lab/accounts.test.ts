import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { save } from '../migration/support.js';
import {
  ackAdopt,
  kubectl,
  resetMoto,
  run,
  startController,
  startProxy,
  terraform,
  whyNotRunnable,
} from './support/index.js';

/** Neither is the lab's own account, where an unbound namespace would lead. */
const ACCOUNTS = { prod: '111111111111', staging: '222222222222' };
const TYPES = 'queues.sqs.services.k8s.aws,roles.iam.services.k8s.aws,policies.iam.services.k8s.aws';

/** Names repeat in both accounts, so that a reply or a controller in the wrong one would find something. */
const APP = `
locals { accounts = ${JSON.stringify(ACCOUNTS)} }
provider "aws" {
  region = "us-east-1"
  assume_role { role_arn = "arn:aws:iam::\${local.accounts[terraform.workspace]}:role/deploy" }
}
resource "aws_sqs_queue" "jobs" {
  for_each      = toset(terraform.workspace == "prod" ? ["mail", "billing"] : ["mail"])
  name          = each.key
  delay_seconds = length(terraform.workspace)
}
resource "aws_iam_policy" "consume" {
  name   = "consume"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sqs:ReceiveMessage", Resource = aws_sqs_queue.jobs["mail"].arn }] })
}
resource "aws_iam_role" "worker" {
  name_prefix        = "worker-"
  description        = terraform.workspace
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
resource "aws_iam_role_policy_attachment" "consume" {
  role       = aws_iam_role.worker.name
  policy_arn = aws_iam_policy.consume.arn
}`;

const unit = (module: string, account: string, more = '') => `
terraform { source = "../../modules/${module}" }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "\${get_terragrunt_dir()}/unit.tfstate" }
}
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-HCL
    provider "aws" {
      region = "us-east-1"
      assume_role { role_arn = "arn:aws:iam::${account}:role/deploy" }
    }
  HCL
}
${more}`;

const SOURCE = {
  'app/main.tf': APP,
  'modules/events/main.tf':
    'resource "aws_sqs_queue" "events" { name = "events" }\noutput "arn" { value = aws_sqs_queue.events.arn }',
  'modules/sender/main.tf': `variable "queue" { type = string }
    resource "aws_iam_policy" "send" {
      name   = "send"
      policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sqs:SendMessage", Resource = var.queue }] })
    }`,
  'live/events/terragrunt.hcl': unit('events', ACCOUNTS.prod),
  'live/sender/terragrunt.hcl': unit(
    'sender',
    ACCOUNTS.staging,
    'dependency "events" { config_path = "../events" }\ninputs = { queue = dependency.events.outputs.arn }',
  ),
  profiles: Object.entries(ACCOUNTS)
    .map(
      ([name, id]) => `[profile ${name}]\nrole_arn = arn:aws:iam::${id}:role/read\ncredential_source = Environment\n`,
    )
    .join(''),
};

/** The source where it was deployed from, and a copy without state, where only discovery can identify anything. */
const [original, folder] = ['deployed', 'stateless'].map((name) => path.join(process.env.ACK_LAB_RUN, name));
/** Each resource that Terraform and Terragrunt made, as `deployment address`, with its ARN if it has one. */
const deployed = new Map<string, string | undefined>();

async function succeed(program: string, args: string[], cwd = folder): Promise<string> {
  const { status, stdout, stderr } = await run(program, args, {
    cwd,
    // The CLI caches an assumed role's keys in the home folder, and the next lab's moto would not know them.
    env: { HOME: process.env.ACK_LAB_RUN, AWS_CONFIG_FILE: path.join(folder, 'profiles') },
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function noteState(deployment: string, file: string): void {
  for (const { type, name, instances } of JSON.parse(readFileSync(path.join(original, file), 'utf8')).resources) {
    for (const { index_key: key, attributes } of instances) {
      deployed.set(`${deployment} ${type}.${name}${key === undefined ? '' : `["${key}"]`}`, attributes.arn);
    }
  }
}

async function generate(accountBinding: string, ...flags: string[]) {
  const each = Object.entries(ACCOUNTS);
  const config = {
    accountBinding,
    accounts: Object.fromEntries(
      each.map(([name, id]) => [
        id,
        { namespace: `${name}-${accountBinding}`, role: `arn:aws:iam::${id}:role/ack`, profile: name },
      ]),
    ),
    deployments: Object.fromEntries(each.map(([name]) => [`app-${name}`, { root: 'app', workspace: name }])),
  };
  writeFileSync(path.join(folder, 'ack-adopt.yaml'), JSON.stringify(config));
  const { status, stdout, stderr } = await ackAdopt(['generate', '.', '--json', ...flags], { cwd: folder });
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

beforeAll(async () => {
  await resetMoto();
  for (const [file, text] of Object.entries(SOURCE)) {
    for (const copy of [original, folder]) save(path.join(copy, file), text);
  }
  const app = path.join(original, 'app');
  await terraform(app, 'init');
  for (const workspace of Object.keys(ACCOUNTS)) {
    // moto sets up an account's IAM on first use, which is slow, and a create that is retried fails as a duplicate.
    await succeed('aws', ['iam', 'list-roles', '--profile', workspace]);
    await terraform(app, 'workspace', 'new', workspace);
    await terraform(app, 'apply', '-auto-approve');
    noteState(`app-${workspace}`, `app/terraform.tfstate.d/${workspace}/terraform.tfstate`);
  }
  await succeed('terragrunt', ['run', '--all', 'apply'], path.join(original, 'live'));
  for (const name of ['live/events', 'live/sender']) noteState(name, `${name}/unit.tfstate`);
  await generate('selector');
  await succeed('ack-adoption/discover.sh', ['found']);
  rmSync(path.join(folder, 'ack-adoption'), { recursive: true });
}, 900_000);

test('from init, every resource is ready with no edit but the accounts', async () => {
  const ours = async (...args: string[]) =>
    JSON.parse((await ackAdopt([...args, '.', '--json'], { cwd: original })).stdout);
  await ours('init');
  const accounts = Object.entries(ACCOUNTS).map(
    ([name, id]) => `  "${id}": { namespace: ${name}, profile: ${name} }\n`,
  );
  appendFileSync(path.join(original, 'ack-adopt.yaml'), `accounts:\n${accounts.join('')}`);
  await succeed('.ack-adopt/pull.sh', [], original);
  await ours('generate');
  await succeed('ack-adoption/discover.sh', ['found'], original);

  const { resources, diagnostics, audit } = await ours('generate', '--discovered', 'found');
  expect([diagnostics, audit.passed]).toEqual([[], true]);
  expect(resources.filter(({ verdict }) => verdict !== 'ready' && verdict !== 'folded')).toEqual([]);
  expect(resources.map(({ deployment, address }) => `${deployment} ${address}`).sort()).toEqual(
    [...deployed.keys()].sort(),
  );
});

test('discovery makes every resource ready, under the address and ARN that Terraform gave it', async () => {
  const { resources, diagnostics } = await generate('selector', '--discovered', 'found');
  expect(diagnostics).toEqual([]);
  expect(resources.filter(({ verdict }) => verdict !== 'ready' && verdict !== 'folded')).toEqual([]);
  const ours = resources.map(({ deployment, address, verdict, identifiers }) => [
    `${deployment} ${address}`,
    verdict === 'folded' ? undefined : identifiers.arn,
  ]);
  expect(new Map(ours)).toEqual(deployed);
});

test.for([
  ['selector', ['--enable-carm=false', '--feature-gates=IAMRoleSelector=true']],
  ['annotation', []],
] as const)(
  'bound by %s, the controllers adopt each object in its account and create nothing',
  async ([way, flags], { skip }) => {
    const reason = whyNotRunnable('sqs', 'iam');
    if (reason) skip(reason);
    const out = path.join(folder, 'ack-adoption');
    rmSync(out, { recursive: true, force: true });
    const objects = (await generate(way, '--discovered', 'found')).resources.filter(
      ({ verdict }) => verdict === 'ready',
    );

    await kubectl(
      ['apply', '-f', '-'],
      '{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "ack-system"}}',
    );
    await succeed('./app-prod/apply.sh', ['prepare'], out);
    const proxy = await startProxy();
    onTestFinished(proxy.stop);
    for (const service of ['sqs', 'iam']) onTestFinished((await startController(service, proxy, flags)).stop);
    const folders = new Set<string>(objects.map(({ file }) => path.join(out, path.dirname(file))));
    for (const one of folders) await kubectl(['apply', '-k', one]);

    async function adopted(): Promise<string[]> {
      const { items } = JSON.parse(await kubectl(['get', TYPES, '--all-namespaces', '-o', 'json']));
      const isSynced = ({ status }) =>
        status?.conditions?.some((one) => one.type === 'ACK.ResourceSynced' && one.status === 'True');
      return items
        .filter(isSynced)
        .map(
          ({ metadata, status: { ackResourceMetadata: own } }) =>
            `${metadata.namespace} ${own.ownerAccountID} ${own.arn}`,
        )
        .sort();
    }
    const expected = objects.map(({ deployment, address }) => {
      const arn = deployed.get(`${deployment} ${address}`);
      const [name, id] = Object.entries(ACCOUNTS).find(([, one]) => arn.includes(one));
      return `${name}-${way} ${id} ${arn}`;
    });
    expect(expected).toHaveLength(9);
    await expect.poll(adopted).toEqual(expected.sort());
    for (const one of folders) await kubectl(['delete', '-k', one]);
    // ACK's own tags are all that adoption writes.
    const writes = proxy.writes().map(({ operation }) => operation);
    expect(writes.filter((operation) => !/^(AssumeRole|(Tag|Untag)\w+)$/.test(operation))).toEqual([]);
  },
);
