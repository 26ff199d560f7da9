import { cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { REFUSED_BY_KRO, soundGraph } from '../kro/faulty-graphs.js';
import { generatedProject } from '../kro/generated-module.js';
import { graphsIn, identifyByHand, isApplicable, WHERE } from '../kro/support.js';
import { project } from '../support/project.js';
import { accepted, activate, expand, remove } from './kro/cluster.js';
import { resetMoto, startController, startProxy, terraformApply, whyNotRunnable } from './support/index.js';

/** A folder with checkouts of terraform-aws-modules' repositories, and of ecs-refarch-cloudformation. */
const PUBLIC = process.env.ACK_LAB_PUBLIC_MODULES;
const SECURITY_GROUPS = path.join(import.meta.dirname, '../kro/fixtures/security-groups');

const TWO_NETWORKS = `
provider "aws" { region = "eu-west-1" }
module "prod" {
  source             = "./vpc"
  name               = "prod"
  cidr               = "10.0.0.0/16"
  azs                = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
  private_subnets    = ["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"]
  public_subnets     = ["10.0.101.0/24", "10.0.102.0/24", "10.0.103.0/24"]
  enable_nat_gateway = true
  tags               = { Stage = "prod" }
}
module "dev" {
  source          = "./vpc"
  name            = "dev"
  cidr            = "10.1.0.0/16"
  azs             = ["eu-west-1b", "eu-west-1c"]
  private_subnets = ["10.1.1.0/24", "10.1.2.0/24"]
  public_subnets  = ["10.1.101.0/24", "10.1.102.0/24"]
}
output "subnets" { value = module.prod.private_subnets }
`;

async function start(skip, ...names: string[]) {
  const reason = whyNotRunnable(...names);
  if (reason) skip(reason);
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  for (const name of names) onTestFinished((await startController(name, proxy)).stop);
  return proxy;
}

function copyOfPublic(skip, repository: string, files = {}, into = '.') {
  if (!PUBLIC || !existsSync(path.join(PUBLIC, repository)))
    skip(`not run: ACK_LAB_PUBLIC_MODULES lacks ${repository}`);
  const directory = project(files);
  const filter = (source: string) => into === '.' || !['examples', 'modules'].includes(path.basename(source));
  for (const entry of readdirSync(path.join(PUBLIC, repository)).filter((name) => !name.startsWith('.'))) {
    cpSync(path.join(PUBLIC, repository, entry), path.join(directory, into, entry), { recursive: true, filter });
  }
  return directory;
}

test('kro expands generated modules to their flat objects', async ({ skip }) => {
  await start(skip, 'kro');
  const graphs = [];
  for (let seed = 0; seed < 25; seed += 1) {
    const [files] = fc.sample(generatedProject(`generated${seed}x`), { seed, numRuns: 1 });
    graphs.push(...(await graphsIn(project(files), WHERE)).graphs);
  }
  expect(graphs).toHaveLength(25);
  await activate(graphs);
  await expand(graphs, 'generated', true);
  await remove(graphs);
});

test('kro refuses the graphs that the audit says it would', async ({ skip }) => {
  await start(skip, 'kro');
  const graphs = REFUSED_BY_KRO.map(({ fault, edit }, index) => {
    const graph = soundGraph();
    graph.rgd.metadata.name = `faulty-${index}`;
    graph.schema.kind = `Faulty${index}`;
    edit(graph);
    return { fault, name: graph.rgd.metadata.name, document: graph.rgd };
  });
  const sound = [{ name: 'queues', plural: 'queues', document: soundGraph().rgd }];
  await activate(sound);
  expect((await accepted(graphs)).map(({ fault }) => fault)).toEqual([]);
  await remove(sound);
});

test.for([
  ['terraform-aws-sqs', {}],
  ['terraform-aws-vpc', {}],
  ['terraform-aws-iam', {}],
  ['terraform-aws-eks', {}],
  ['ecs-refarch-cloudformation', { stack: 'prod' }],
] as const)('kro expands the graphs of %s to their flat objects', async ([repository, options], { skip }) => {
  const directory = copyOfPublic(skip, repository);
  await start(skip, 'kro');
  await identifyByHand(directory, { ...WHERE, ...options });
  const { graphs, diagnostics } = await graphsIn(directory, { ...WHERE, ...options });
  expect(diagnostics).toEqual([]);
  await activate(graphs);
  await expand(graphs, repository, true);
  await remove(graphs);
});

test('with real controllers, read-only members resolve each other and nothing is written', async ({ skip }) => {
  const networks = copyOfPublic(skip, 'terraform-aws-vpc', { 'main.tf': TWO_NETWORKS }, 'vpc');
  const groups = project({});
  cpSync(SECURITY_GROUPS, groups, { recursive: true });
  const proxy = await start(skip, 'kro', 'ec2');
  await resetMoto();

  const graphs = [];
  for (const directory of [networks, groups]) {
    await terraformApply(directory);
    const built = await graphsIn(directory, { observe: true });
    expect(built.diagnostics).toEqual([]);
    graphs.push(...built.graphs);
  }
  expect(graphs.map(({ name, instances }) => [name, instances.filter(isApplicable).length])).toEqual([
    ['vpc', 2],
    ['pair', 2],
  ]);
  await activate(graphs);
  await expand(graphs, 'real', false);
  expect(proxy.writes()).toEqual([]);
  await remove(graphs);
});
