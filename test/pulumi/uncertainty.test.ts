import { describe, expect, test } from 'vitest';
import { codes, python, read, resultOf, shown, stackExport, typescript } from './support.js';

describe('a value that may have changed is unknown, never stale', () => {
  test.each([
    ['let result = 1; if (u) result = 2', '?'],
    ['const result = [1]; if (u) result.push(2)', '?'],
    ['const result = { a: 1, b: 1 }; if (u) result.a = 2', { a: '?', b: 1 }],
    ['const result = { a: 1 }; result[u] = 2', '?'],
    ['const o = {}; if (u) o.a = 1; const result = Object.keys(o)', '?'],
    ['const a = [1]; const result = [2]; (u ? a : result).push(3)', '?'],
    ['const by = { a: [1] }; by[u].push(2); const result = by.a', '?'],
    ['let result = 0; for (const x of u) result++', '?'],
    ['let result = 0; while (true) { if (u) break; result++ }', '?'],
    ['let result = 0; for (const x of [1, 2]) { if (u) continue; result = x }', '?'],
    ['function f() { if (u) return 1; return 2 } const result = f()', '?'],
    ['let result = 1; function f() { if (u) return; result = 2 } f()', '?'],
    ['const result = { a: [1] }; require("lodash").merge(result, u)', '?'],
    ['const result = [2, 1]; result.sort((a, b) => a - b)', '?'],
    ['let result = 1; setTimeout(() => { result = 2 })', '?'],
    ['let result = 1; pulumi.output(1).apply(() => { result = 2 })', '?'],
    ['let result = 1; outer: for (;;) { result = 2; break outer }', '?'],
    ['let result = 1; try { aws.ec2.getVpc({}) } catch { result = 2 }', '?'],
    ['const o = { a: 1, ...u, b: 2 }; const result = [o.a, o.b, o.c]', ['?', 2, '?']],
    ['if (!u) throw new Error("unset"); const result = 1', 1],
    ['let result = 1; if (u) { const result = 2 }', 1],
  ])('%s', async (code, expected) => {
    expect(await resultOf(typescript, `const u = process.env.U; ${code}`)).toEqual(expected);
  });

  test.each([
    'result = [1]\nrandom.shuffle(result)',
    'result = [1, 2]\nresult.remove(1)',
    'result = [x for x in [1] if u]',
    'result = 1\nmatch u:\n  case "a": result = 2',
    'result = {"a": 1}\nresult.clear()',
    'result = 1\ntry:\n  result = {}["a"]\nexcept KeyError:\n  pass',
  ])('%s', async (code) => {
    expect(await resultOf(python, `import os, random\nu = os.environ.get("U")\n${code}`)).toBe('?');
  });
});

test('a resource under an unknown condition may not exist, and the next one does', async () => {
  const estate = await read(
    typescript(`function f() { if (process.env.A) return; new aws.sqs.Queue("late") } f();
      if (process.env.B) new aws.sqs.Queue("yes"); else new aws.sqs.Queue("no");
      new aws.sqs.Queue("always");`),
  );
  expect(estate.resources.map(({ name, exists }) => `${name} ${shown(exists)}`)).toEqual([
    'late ?',
    'yes ?',
    'no ?',
    'always true',
  ]);
  expect(estate.deployments[0].incomplete).toEqual([]);
});

test('a loop over an unknown gives one resource without the first values, and an incomplete inventory', async () => {
  const estate = await read(
    typescript(`let n = 0; for (const zone of (await aws.getAvailabilityZones()).names) {
      new aws.ec2.Subnet(\`net-\${n}\`, { cidrBlock: \`10.0.\${n++}.0/24\` }) }`),
  );
  expect(estate.resources.map(({ name, exists, attributes }) => [name, shown(exists), shown(attributes)])).toEqual([
    ['net', '?', { cidr_block: '?' }],
  ]);
  expect(codes(estate)).toEqual(['inventory-incomplete:3']);
});

test.each([
  'require("@acme/infra").network()',
  'require("./missing")',
  'eval("1")',
  'new (require("@pulumi/awsx").ec2.Vpc)("v")',
  'new aws.s3.Bucket("b").onObjectCreated("e", () => {})',
  'new aws.lambda.CallbackFunction("f", { callback: () => {} })',
  'function* g() { yield make() } g()',
  'function walk(d) { for (const f of require("fs").readdirSync(d)) walk(f) } walk(".")',
])('code that may create resources out of sight is reported with its line: %s', async (code) => {
  const estate = await read(typescript(code));
  expect(codes(estate)).toEqual(['inventory-incomplete:2']);
  expect(estate.diagnostics[0].remedy).toContain('pulumi stack export');
  expect(estate.deployments[0].incomplete[0]).toContain('index.ts:2');
});

test('constructors and files that the program does not reach get a note', async () => {
  const unused = { 'unused.ts': 'import * as aws from "@pulumi/aws"; new aws.sqs.Queue("q")' };
  expect(codes(await read(typescript('if (false) new aws.sqs.Queue("q")', unused)))).toEqual([
    'not-imported:1',
    'not-reached:2',
  ]);
});

test('unknown arguments and transformations are doubts', async () => {
  const { resources } = await read(
    typescript(`new aws.sqs.Queue("plain", {});
      new aws.sqs.Queue("spread", { ...JSON.parse(process.env.A) });
      new aws.sqs.Queue("own", {}, { transforms: [(a) => a] });
      pulumi.runtime.registerStackTransformation((a) => a); new aws.sqs.Queue("stack", {});`),
  );
  expect(resources.map(({ doubts }) => doubts.length)).toEqual([0, 1, 1, 1]);
});

test.each([
  typescript(`new aws.sqs.Queue("tagged", {}, { transforms: [(a) => ({ ...a, props: { tags: {} } })] });
    const quiet = (a) => ({ props: a.props, opts: pulumi.mergeOptions(a.opts, { ignoreChanges: ["tags"] }) });
    const own = new aws.sqs.Queue("own", {}, { transformations: [quiet] });
    new aws.sqs.Queue("child", {}, { parent: own });
    pulumi.runtime.registerStackTransformation((a) => { a.opts.ignoreChanges = ["tags"]; return a; });
    new aws.sqs.Queue("stack", {});`),
  python(`def quiet(a): return pulumi.ResourceTransformationResult(a.props, pulumi.ResourceOptions(ignore_changes=["tags"]))
aws.sqs.Queue("tagged", opts=pulumi.ResourceOptions(transformations=[lambda a: None]))
own = aws.sqs.Queue("own", opts=pulumi.ResourceOptions(transformations=[quiet]))
aws.sqs.Queue("child", opts=pulumi.ResourceOptions(parent=own))
pulumi.runtime.register_stack_transformation(quiet)
aws.sqs.Queue("stack")`),
])('a transformation that names ignoreChanges may leave any field to others (%#)', async (files) => {
  expect((await read(files)).resources.map(({ ignoredChanges }) => ignoredChanges)).toEqual([[], ['*'], ['*'], ['*']]);
});

test('the export says which changes a transformation had Pulumi ignore', async () => {
  const code = `new aws.sqs.Queue("a", {}, { ignoreChanges: ["policy"], transformations: [(a) => ({ opts: { ignoreChanges: [] } })] });`;
  const exported = stackExport([{ type: 'aws:sqs/queue:Queue', name: 'a', ignoreChanges: ['delaySeconds'] }]);
  const { resources } = await read(typescript(code, { 'stack.json': exported }), { stateFiles: ['stack.json'] });
  expect(resources.map(({ ignoredChanges }) => ignoredChanges)).toEqual([['policy', 'delay_seconds']]);
});

test.each([
  'const result = require("fs").readFileSync("Pulumi.yaml").toString("base64")',
  'const result = require("path").basename(__dirname)',
  'const result = require("path").basename(require("path").resolve(".."))',
])('what is not modelled is unknown, not wrong: %s', async (code) => {
  expect(await resultOf(typescript, code)).toBe('?');
});

test('a package that is known to be harmless leaves the inventory whole', async () => {
  expect(codes(await read(typescript('require("mime-types").lookup("a.txt")')))).toEqual([]);
});

test('an unknown in ignoreChanges may name any attribute', async () => {
  const { resources } = await read(
    typescript('new aws.sqs.Queue("q", {}, { ignoreChanges: ["tags", process.env.A] })'),
  );
  expect(resources[0].ignoredChanges).toEqual(['tags', '*']);
});

test('--region does not stand in for the unknown region of an explicit provider', async () => {
  const code = `const provider = new aws.Provider("replica", { region: process.env.REPLICA_REGION });
    new aws.sqs.Queue("replica", {}, { provider }); new aws.sqs.Queue("own");`;
  const { resources } = await read(typescript(code), { settings: { region: 'eu-west-1' } });
  expect(resources.map(({ environment }) => shown(environment.region))).toEqual(['?', 'eu-west-1']);
});
