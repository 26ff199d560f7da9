import { describe, expect, test } from 'vitest';
import { codes, exportedSecret, python, read, resultOf, shown, stackExport, typescript } from './support.js';

const WITH_EXPORT = { stateFiles: ['stack.json'] };

describe('config', () => {
  const files = {
    'Pulumi.yaml': 'name: shop\nruntime:\n  name: nodejs\nconfig:\n  size:\n    default: 3\n  same: x\n',
    'Pulumi.dev.yaml': 'config:\n  shop:env: d\n  shop:account: 012345678901\n  shop:on: "true"\n  shop:list: [a]\n',
    'Pulumi.prod.yaml': 'config:\n  shop:env: p\n  shop:account: 012345678901\n',
  };
  const code = `const c = new pulumi.Config();
    const result = [c.require("env"), c.get("account"), c.getNumber("size"), c.get("same"), c.getBoolean("on") ?? false, c.getObject("list") ?? [], pulumi.getStack(), pulumi.getProject()]`;

  test('comes from the chosen stack, the project and --var', async () => {
    const settings = { stack: 'org/shop/dev', variables: [{ name: 'size', value: '5' }] };
    expect(await resultOf(typescript, code, files, { settings })).toEqual([
      'd',
      '012345678901',
      5,
      'x',
      true,
      ['a'],
      'dev',
      'shop',
    ]);
  });

  test('is unknown where several stacks differ', async () => {
    expect(await resultOf(typescript, code, files)).toEqual(['?', '012345678901', 3, 'x', '?', '?', '?', 'shop']);
    expect(codes(await read(typescript(code, files)))).toEqual(['stack-not-chosen:1']);
  });

  test('is assumed unset without a stack file, and unknown with an ESC environment', async () => {
    const optional = 'result = pulumi.Config().get("a") or "default"';
    expect((await read(python(optional))).assumptions).toMatchObject([{ message: expect.stringContaining('shop:a') }]);
    expect(await resultOf(python, optional, { 'Pulumi.dev.yaml': 'environment: [aws]' })).toBe('?');
  });
});

test('a secret stays one through functions, and out of names and messages', async () => {
  const files = {
    'Pulumi.dev.yaml':
      'config:\n  shop:a:\n    secure: v1:CANARY\n  shop:b: CANARY\n  shop:o:\n    k:\n      secure: CANARY\n',
  };
  const code = `const c = new pulumi.Config(); const s = pulumi.secret("CANARY");
    const db = new aws.rds.Instance("db", { password: "CANARY" });
    const q = new aws.sqs.Queue(s, { name: "CANARY" }, { additionalSecretOutputs: ["name"] });
    for (const part of s.split("-")) new aws.sqs.Queue(part); JSON.parse(s); c.requireSecretNumber("b");
    const result = [c.require("a"), c.requireSecret("b").apply((b) => b.toLowerCase()), c.requireObject("o").k, \`x\${s}\`, JSON.stringify({ s }),
      pulumi.secret({ k: ["CANARY"] }).k[0], [s, "a"].join(), db.password, q.name, { [s]: 1 }, s.length > 1 ? "a" : "b"];`;
  expect(await resultOf(typescript, code, files)).toEqual(Array(11).fill('***'));
  const estate = await read(typescript(code, files));
  const printable = estate.resources.map(({ id, name, key, urn, attributes }) => [
    id,
    name,
    key,
    urn,
    shown(attributes),
  ]);
  expect(JSON.stringify([printable, estate.diagnostics, estate.deployments, estate.assumptions])).not.toContain(
    'CANARY',
  );
});

describe('a stack export', () => {
  const provider = 'urn:pulumi:prod::shop::pulumi:providers:aws::default::1234';
  const exported = stackExport([
    { type: 'pulumi:pulumi:Stack', name: 'shop-prod', custom: false },
    {
      type: 'pulumi:providers:aws',
      name: 'default',
      inputs: { region: 'eu-west-1', defaultTags: '{"tags":{"Team":"a"}}' },
    },
    {
      type: 'aws:dynamodb/table:Table',
      name: 'orders',
      id: 'orders-1a2b3c4',
      provider,
      outputs: {
        __meta: '{}',
        arn: 'arn:aws:dynamodb:eu-west-1:111122223333:table/o',
        name: 'orders-1a2b3c4',
        ttl: { attributeName: 't' },
        tagsAll: { Team: 'a' },
      },
    },
    {
      type: 'aws:rds/instance:Instance',
      name: 'db',
      id: 'db-1',
      outputs: {
        password: 'CANARY',
        dbName: exportedSecret({ plaintext: '"x"' }),
        username: exportedSecret({ ciphertext: 'c' }),
      },
    },
    { type: 'awsx:ec2:Vpc', name: 'net', custom: false, outputs: { vpcId: 'vpc-1' } },
    { type: 'aws:ec2/vpc:Vpc', name: 'net', parents: 'awsx:ec2:Vpc$', id: 'vpc-1', provider },
    { type: 'aws:ec2/vpc:Vpc', name: 'shared', id: 'vpc-2', external: true },
  ]);
  const code = `const t = new aws.dynamodb.Table("orders", {}); new aws.rds.Instance("db", {});
    const net = new (require("@pulumi/awsx").ec2.Vpc)("net");
    new aws.ec2.SecurityGroup("new", { vpcId: net.vpcId, name: t.name, description: pulumi.getStack() });`;

  test('supplies deployed values and the children of components', async () => {
    const estate = await read(typescript(code, { 'stack.json': exported }), WITH_EXPORT);
    const [table, db, component, group, vpc, ...others] = estate.resources;
    expect(estate.deployments).toMatchObject([{ stack: 'prod', stateFiles: ['stack.json'], incomplete: [] }]);
    expect(shown(table.deployed)).toMatchObject({
      id: 'orders-1a2b3c4',
      ttl: [{ attribute_name: 't' }],
      global_secondary_index: [],
      tags_all: { Team: 'a' },
    });
    expect([shown(table.environment.region), shown(table.environment.account)]).toEqual(['eu-west-1', '111122223333']);
    expect(shown(db.deployed)).toMatchObject({ password: '***', db_name: '***', username: '***' });
    expect(component).toMatchObject({ type: 'awsx:ec2:Vpc', skip: {} });
    expect([shown(group.attributes), group.deployed]).toEqual([
      { vpc_id: 'vpc-1', name: 'orders-1a2b3c4', description: 'prod' },
      undefined,
    ]);
    expect([vpc.type, vpc.attributes, vpc.doubts, shown(vpc.inheritedTags), others]).toEqual([
      'aws_vpc',
      undefined,
      [],
      { Team: 'a' },
      [],
    ]);
  });

  test('casts doubt on what a fully understood program lacks', async () => {
    const { resources } = await read(
      typescript('new aws.dynamodb.Table("orders", {})', { 'stack.json': exported }),
      WITH_EXPORT,
    );
    expect(resources.map(({ name, doubts }) => [name, doubts.length])).toEqual([
      ['orders', 0],
      ['db', 1],
      ['net', 1],
    ]);
  });

  test('stands for a resource whose logical name is unknown', async () => {
    const { resources } = await read(
      typescript('new aws.dynamodb.Table(process.env.N, {})', { 'stack.json': exported }),
      WITH_EXPORT,
    );
    expect(
      resources.filter(({ type }) => type === 'aws_dynamodb_table').map(({ skip, doubts }) => [Boolean(skip), doubts]),
    ).toEqual([
      [true, []],
      [false, []],
    ]);
  });

  test.each(['go', 'dotnet', 'java', 'yaml'])('is asked for by a %s project, and is enough', async (runtime) => {
    const files = { 'Pulumi.yaml': `name: shop\nruntime: ${runtime}\n`, 'stack.json': exported };
    expect((await read(files)).diagnostics).toMatchObject([
      { code: 'inventory-incomplete', remedy: expect.stringContaining('stack export') },
    ]);
    expect((await read(files, WITH_EXPORT)).resources).toHaveLength(3);
  });

  test('is a root by itself, beside Terraform state that is left alone', async () => {
    const estate = await read(
      { 'stack.json': exported, 'a.tfstate': { version: 4, resources: [] } },
      { stateFiles: ['a.tfstate', 'stack.json'] },
    );
    expect([estate.deployments.map(({ id }) => id), estate.resources.length, estate.diagnostics]).toEqual([
      ['stack.json'],
      3,
      [],
    ]);
  });

  test('that is damaged is an error', async () => {
    expect(codes(await read({ 'stack.json': { deployment: { resources: [{}] } } }, WITH_EXPORT))).toEqual([
      'invalid-state:1',
    ]);
  });
});

test('without Pulumi.yaml, the file that no other imports is the root', async () => {
  const queue = 'import * as aws from "@pulumi/aws"; new aws.sqs.Queue("q");';
  const estate = await read({ 'a.ts': queue, 'main.ts': `import "./a"; ${queue}`, 'other.ts': 'export {}' });
  expect([estate.deployments.map(({ id }) => id), new Set(estate.resources.map(({ id }) => id)).size]).toEqual([
    ['main.ts'],
    2,
  ]);
});

test('a bad file or project does not stop the rest', async () => {
  const estate = await read({
    ...typescript('import "./bad"; new aws.sqs.Queue("q")', { 'bad.ts': '\nconst = ;' }),
    'b/Pulumi.yaml': 'name: [',
    'c/Pulumi.yaml': 'name: c\nruntime: python\nmain: src/\n',
    'c/src/__main__.py': '\n\ndef (:',
  });
  const errors = estate.diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ at }) => `${at.file}:${at.line}`).sort()).toEqual([
    'b/Pulumi.yaml:1',
    'bad.ts:2',
    'c/src/__main__.py:3',
  ]);
  expect([estate.resources.length, estate.deployments.map(({ incomplete }) => incomplete.length)]).toEqual([
    1,
    [1, 2, 1],
  ]);
});
