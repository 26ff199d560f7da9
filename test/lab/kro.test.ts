import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { REFUSED_BY_KRO, soundGraph } from '../graphs/faulty-graphs.js';
import { generatedProject } from '../graphs/generated-module.js';
import { graphsIn, identifyByHand, isApplicable, WHERE } from '../graphs/support.js';
import { project } from '../support/project.js';
import { accepted, activate, expand, remove } from './kro/cluster.js';
import { kubectl, resetMoto, startController, startProxy, terraformApply, whyNotRunnable } from './support/index.js';

/** A folder with checkouts of terraform-aws-modules' repositories, and of ecs-refarch-cloudformation. */
const PUBLIC = process.env.ACK_LAB_PUBLIC_MODULES;
const SECURITY_GROUPS = path.join(import.meta.dirname, '../graphs/fixtures/security-groups');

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

function copyPublic(skip, repository: string, target: string, without: string[] = []) {
  const source = path.join(PUBLIC ?? '', repository);
  if (!PUBLIC || !existsSync(source)) skip(`not run: ACK_LAB_PUBLIC_MODULES lacks ${repository}`);
  const filter = (file: string) => !['.git', ...without].includes(path.relative(source, file));
  cpSync(source, target, { recursive: true, filter });
}

/** Two calls of the public VPC module in `networks`, and two security groups that name each other in `groups`. */
function networkProject(skip) {
  const directory = project({ 'networks/main.tf': TWO_NETWORKS });
  copyPublic(skip, 'terraform-aws-vpc', path.join(directory, 'networks/vpc'), ['examples', 'modules', 'wrappers']);
  cpSync(SECURITY_GROUPS, path.join(directory, 'groups'), { recursive: true });
  return directory;
}

async function expandAll(directory: string, namespace: string, options = {}) {
  await identifyByHand(directory, { ...WHERE, ...options });
  const { graphs, diagnostics } = await graphsIn(directory, { ...WHERE, ...options });
  expect(diagnostics).toEqual([]);
  await activate(graphs);
  await expand(graphs, namespace, true);
  await remove(graphs);
  return graphs;
}

test('kro expands two networks, queues, a cycle and nested stacks to their flat objects', async ({ skip }) => {
  const directory = networkProject(skip);
  copyPublic(skip, 'terraform-aws-sqs', path.join(directory, 'sqs'));
  // Members of these read a target group's ARN, which only a real controller could give them.
  const withTargetGroups = ['services', 'infrastructure/load-balancers.yaml'];
  copyPublic(skip, 'ecs-refarch-cloudformation', path.join(directory, 'ecs'), withTargetGroups);
  await start(skip, 'kro');
  const graphs = await expandAll(directory, 'mixed', { stack: 'ecs' });
  const applied = graphs.flatMap(({ instances }) => instances.filter(isApplicable).map(({ group }) => group.name));
  expect(applied).toEqual(expect.arrayContaining(['prod', 'dev', 'shop', 'blog', 'fifo-sqs', 'sqs-with-dlq', 'vpc']));
});

test('kro expands generated modules to their flat objects', async ({ skip }) => {
  await start(skip, 'kro');
  const graphs = [];
  // The first three have a collection that is empty in some instance.
  for (const seed of [0, 5, 21, 1, 2, 3]) {
    const [files] = fc.sample(generatedProject(`generated${seed}x`), { seed, numRuns: 1 });
    graphs.push(...(await graphsIn(project(files), WHERE)).graphs);
  }
  expect(graphs).toHaveLength(6);
  await activate(graphs);
  await expand(graphs, 'generated', true);
  await remove(graphs);
});

test('kro fills float fields from integers and text', async ({ skip }) => {
  const directory = project({});
  cpSync(path.join(SECURITY_GROUPS, '../numbers'), directory, { recursive: true });
  await start(skip, 'kro');
  const [graph] = await expandAll(directory, 'numbers');
  expect(graph.instances.filter(isApplicable)).toHaveLength(2);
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
  await kubectl(['delete', 'resourcegraphdefinitions', '--ignore-not-found', ...graphs.map(({ name }) => name)]);
});

test.for(['vpc', 'iam', 'eks'])('kro expands the examples of terraform-aws-%s', async (name, { skip }) => {
  const directory = project({});
  copyPublic(skip, `terraform-aws-${name}`, path.join(directory, name));
  await start(skip, 'kro');
  await expandAll(directory, name);
});

test('with the real controller, read-only members resolve each other and nothing is written', async ({ skip }) => {
  const directory = networkProject(skip);
  const proxy = await start(skip, 'kro', 'ec2');
  await resetMoto();
  for (const root of ['networks', 'groups']) await terraformApply(path.join(directory, root));

  const { graphs, diagnostics } = await graphsIn(directory, { observe: true });
  expect(diagnostics).toEqual([]);
  expect(graphs.map(({ instances }) => instances.filter(isApplicable).length)).toEqual([2, 2]);
  await activate(graphs);
  await expand(graphs, 'real', false);
  expect(proxy.writes()).toEqual([]);
  await remove(graphs);
});
