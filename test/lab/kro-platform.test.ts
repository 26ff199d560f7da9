import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Expander } from '../../src/graphs/cel/expander.js';
import { asWritten, graphsIn, WHERE } from '../graphs/support.js';
import { project } from '../support/project.js';
import { described } from './kro/described.js';
import { copyWithModules, lacksModules } from './kro/public-modules.js';
import {
  ackAdopt,
  kubectl,
  resetMoto,
  run,
  startController,
  startProxy,
  terraformApply,
  whyNotRunnable,
} from './support/index.js';

const CONTROLLERS = ['kro', 'ec2', 'iam', 's3', 'sqs'];
const PATIENCE = { timeout: 400_000, interval: 3000 };
const CONTEXT = { region: 'eu-west-1', account: '123456789012', tags: { Team: 'shop' } };
const NEW_CIDR = '10.77.0.0/16';

function root(env: string, cidr: string, services: Record<string, string>): string {
  const calls = Object.entries(services).map(
    ([name, more]) => `module "${name}" {
      source   = "../modules/service"
      name     = "${name}"
      env      = "${env}"
      vpc_id   = module.network.vpc_id
      vpc_cidr = module.network.cidr
      ${more}
    }`,
  );
  return `provider "aws" {
      region            = "eu-west-1"
      s3_use_path_style = true
      default_tags { tags = { Team = "shop" } }
    }
    module "network" {
      source = "../modules/network"
      env    = "${env}"
      cidr   = "${cidr}"
    }
    ${calls.join('\n')}`;
}

test.skipIf(lacksModules)(
  "a platform's schemas are its modules' inputs, and no template has a constant expression",
  async () => {
    const directory = project({});
    copyWithModules(path.join(import.meta.dirname, 'proof/fixtures/service-platform'), directory);
    const graphs = (await graphsIn(directory, { ...WHERE, trustSource: true })).graphs.map(
      ({ document }) => asWritten(document).spec,
    );
    const own = ['context', 'create', 'adopt'];
    expect(Object.fromEntries(graphs.map(({ schema }) => [schema.kind, Object.keys(schema.spec)]))).toEqual({
      Network: ['env', 'cidr', ...own],
      ServiceModule: ['name', 'env', 'vpcID', 'vpcCIDR', 'port', 'visibilityTimeout', 'versioned', ...own],
    });
    const expander = new Expander();
    for (const { template } of graphs.flatMap(({ resources }) => resources)) {
      expander.rewrite(template, (expression) => {
        expect(expander.pathsIn(expression).size, expression).toBeGreaterThan(0);
        expect(expression).not.toMatch(/\b(true|false) (&&|\|\||\?)|(&& |\|\| |!)(true|false)\b/);
        return expression;
      });
    }
  },
);

const cannotRun = whyNotRunnable(...CONTROLLERS) || lacksModules;

describe.skipIf(cannotRun)('a platform of public modules', { timeout: 1_500_000 }, () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'ack-adopt-'));
  const [source, deployed, out] = ['source', 'deployed', 'out'].map((name) => path.join(folder, name));
  const controllers = new Map();
  let proxy: Awaited<ReturnType<typeof startProxy>>;
  let byTerraform: unknown;

  function write(base: string, name: string, text: string): string {
    copyWithModules(path.join(import.meta.dirname, 'kro/platform'), base);
    mkdirSync(path.join(base, name));
    writeFileSync(path.join(base, name, 'main.tf'), text);
    return path.join(base, name);
  }

  const written = (prefix: string) =>
    readdirSync(out).flatMap((file) =>
      file.startsWith(prefix) ? [parse(readFileSync(path.join(out, file), 'utf8'))] : [],
    );
  const apply = (items) =>
    kubectl(['apply', '--server-side', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  const get = async (what: string) => JSON.parse(await kubectl(['get', what, '-o', 'json']));
  const created = () => proxy.writes().filter(({ operation }) => /^Create(?!Tags)/.test(operation));

  async function notReady(types: string) {
    return (await get(types)).items.flatMap(({ metadata: { name, generation }, status }) => {
      const ready = status?.conditions?.find(({ type }) => type === 'Ready');
      return ready?.status === 'True' && ready.observedGeneration === generation ? [] : [`${name}: ${ready?.message}`];
    });
  }

  async function generateAndApply(...flags: string[]) {
    const args = ['generate', source, '--out', out, '--account', CONTEXT.account, ...flags];
    const { status, stdout, stderr } = await ackAdopt(args);
    expect(status, stdout + stderr).toBe(0);
    expect(written('rgd-').map(({ spec }) => spec.schema.kind)).toEqual(['Network', 'ServiceModule']);
    await apply(written('rgd-'));
    await expect.poll(() => notReady('rgd'), PATIENCE).toEqual([]);
    expect((await get('rgd')).items.map((rgd) => rgd.status.state)).toEqual(['Active', 'Active']);
    if (written('instance-').length === 0) return;
    await apply(written('instance-'));
    await expect.poll(() => notReady('networks,servicemodules'), PATIENCE).toEqual([]);
  }

  beforeAll(async () => {
    await resetMoto();
    const search = { search: 'port = 9200\nvisibility_timeout = 7\nversioned = false' };
    await terraformApply(write(deployed, 'test', root('test', NEW_CIDR, search)));
    byTerraform = await described(NEW_CIDR);

    await resetMoto();
    const prod = root('prod', '10.30.0.0/16', { orders: '', billing: 'visibility_timeout = 120' });
    write(source, 'prod', prod);
    await terraformApply(write(deployed, 'prod', prod));
    proxy = await startProxy();
    for (const name of CONTROLLERS) controllers.set(name, await startController(name, proxy));
  }, 1_500_000);

  afterAll(async () => {
    await kubectl(['delete', 'networks,servicemodules', '--all', '--timeout=300s']).catch(() => {});
    await kubectl(['delete', 'rgd', '--all']);
    await kubectl(['delete', 'crd', '--selector=kro.run/resource-graph-definition-name']);
    for (const controller of controllers.values()) await controller.stop();
    await proxy?.stop();
    rmSync(folder, { recursive: true });
  });

  test('the graphs stay Active through source alone, state and discovery', async () => {
    await generateAndApply();
    cpSync(path.join(deployed, 'prod/terraform.tfstate'), path.join(source, 'prod/terraform.tfstate'));
    await generateAndApply('--observe');
    expect(written('instance-')).toHaveLength(3);
    const found = path.join(folder, 'found');
    await run('./discover.sh', [found], { cwd: out, env: { AWS_ENDPOINT_URL: proxy.url } });
    await generateAndApply('--observe', '--discovered', found);
    expect(proxy.writes()).toEqual([]);
  });

  test('an instance that has lost its identifiers creates nothing', async () => {
    await kubectl(['delete', 'networks,servicemodules', '--all']);
    const writable = (entry) =>
      'readOnly' in entry
        ? { readOnly: false }
        : Object.fromEntries(Object.entries(entry).map(([key, one]) => [key, writable(one)]));
    await apply(
      written('instance-').map((one) => ({ ...one, spec: { ...one.spec, adopt: writable(one.spec.adopt) } })),
    );
    const missed = () =>
      [...controllers.values()]
        .flatMap((one) => one.log())
        .filter((entry) => /read-only resource not found/.test(JSON.stringify(entry)));
    await expect
      .poll(() => new Set(missed().map(({ controllerKind }) => controllerKind)), PATIENCE)
      .toEqual(new Set(['VPC', 'SecurityGroup', 'Bucket']));
    expect(created()).toEqual([]);
    await kubectl(['delete', 'networks,servicemodules', '--all']);
  });

  test('inputs alone create the network and the service that Terraform does', async () => {
    const instance = (kind: string, name: string, inputs: object) => ({
      apiVersion: 'kro.run/v1alpha1',
      kind,
      metadata: { name },
      spec: { ...inputs, env: 'test', context: CONTEXT, create: true },
    });
    await expect(apply([instance('Network', 'odd', { cidr: '10.9.0.0/20' })])).rejects.toThrow('spec.cidr');

    await apply([instance('Network', 'test', { cidr: NEW_CIDR })]);
    await expect.poll(() => notReady('networks'), PATIENCE).toEqual([]);
    const { vpcID } = (await get('network/test')).status;
    const inputs = { name: 'search', vpcID, vpcCIDR: NEW_CIDR, port: 9200, visibilityTimeout: 7, versioned: false };
    await apply([instance('ServiceModule', 'search', inputs)]);
    await expect.poll(() => notReady('servicemodules'), PATIENCE).toEqual([]);
    expect((await get('servicemodule/search')).status.roleARN).toMatch(/:role\/\w+-test-search-\w{8}$/);
    expect(await described(NEW_CIDR)).toEqual(byTerraform);
  });
});
