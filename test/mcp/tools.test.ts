import { appendFileSync, cpSync, existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { filesIn, REPOSITORY } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

const bucket = (name) => `resource "aws_s3_bucket" "${name}" { bucket = "acme-${name}" }\n`;

function shop(): string {
  const directory = project({});
  cpSync(path.join(REPOSITORY, 'examples/shop'), directory, {
    recursive: true,
    filter: (file) => !file.includes('ack-adoption'),
  });
  return directory;
}

it('converts a mixed estate through all seven tools', async () => {
  const directory = shop();
  const { call } = await connect(directory);
  const args = { path: '.' };

  const detected = await call('detect_iac', args);
  expect(detected.data.flavours.sort()).toEqual(['cloudformation', 'pulumi', 'terraform']);

  const inventory = await call('inventory', { ...args, verdict: 'needs-discovery' });
  expect(inventory.data.resources.map(({ address }) => address)).toEqual(['aws_subnet.private']);
  expect(inventory.text).toMatch(/aws_subnet.private \(terraform, terraform\/main.tf:\d+\): needs-discovery/);

  const mapped = await call('map_resource', { ...args, address: 'aws_vpc.main' });
  expect(mapped.text).toContain('{"vpcID":"vpc-0a1b2c3d4e5f60718"}');
  expect(existsSync(path.join(directory, 'ack-adoption'))).toBe(false);

  const manifest = await call('generate_manifest', { ...args, address: 'aws_s3_bucket_versioning.reports' });
  expect(manifest.data.files.map((file) => file.path)).toEqual(['s3-bucket-reports.yaml']);
  expect((await call('generate_rgd', args)).text).toContain('kind: ResourceGraphDefinition');
  expect((await call('write_report', { ...args, section: 'prerequisites' })).text).toContain('Minimum version');
  expect((await call('audit_annotations', args)).data).toMatchObject({ passed: true });
});

it('verifies a cluster from saved files', async () => {
  const directory = project({ 'main.tf': bucket('logs'), 'objects.json': { kind: 'List', items: [] } });
  const { call } = await connect(directory);
  await call('run_adoption', { path: '.' });
  const { data, text } = await call('verify_adoption', { path: '.', objects: 'objects.json' });
  expect(data.totals).toEqual([{ outcome: 'not-applied', count: 1 }]);
  expect(text).toContain('aws_s3_bucket.logs: not-applied');
});

it('lists every tool in 20 KB, with flat schemas', async () => {
  const { client, tools } = await connect(project({}));
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(20_000);
  for (const { name, description, inputSchema } of tools) {
    expect(JSON.stringify(inputSchema), name).not.toMatch(/"(\$ref|anyOf|oneOf|const)"/);
    expect(Object.values(inputSchema.properties).filter(({ type }) => type === 'object')).toEqual([]);
    expect(description.length).toBeLessThan(250);

    // A client that checks a call against the list must let the unlisted arguments through.
    const whole = JSON.parse((await client.readResource({ uri: `ack-adopt://schemas/${name}` })).contents[0].text);
    const isAbridged = Object.keys(whole.inputSchema.properties).length > Object.keys(inputSchema.properties).length;
    expect([inputSchema.additionalProperties, whole.outputSchema.required], name).toEqual([
      isAbridged,
      expect.arrayContaining(['next']),
    ]);
  }
});

it('changes no file through a tool that says it only reads', async () => {
  const directory = project({ 'main.tf': bucket('logs'), 'saved.json': { kind: 'List', items: [] } });
  const { tools, call } = await connect(directory);
  await call('run_adoption', { path: '.' });
  appendFileSync(path.join(directory, 'main.tf'), bucket('more'));
  const before = filesIn(directory);
  const others = {
    verify_adoption: { path: '.', objects: 'saved.json' },
    read_reference: { name: 'kro-patterns' },
    check: { path: '.', what: 'controllers', file: 'saved.json' },
  };

  for (const { name, annotations } of tools) {
    const writes = /^((generate|write|run)_|init|configure|promote|release|forget)/.test(name);
    expect(annotations, name).toMatchObject({
      readOnlyHint: !writes,
      openWorldHint: false,
      ...(writes && { destructiveHint: true }),
    });
    if (!writes) expect((await call(name, others[name] ?? { path: '.' })).isError, name).toBe(false);
  }
  expect(filesIn(directory)).toEqual(before);
});

it('gives the same folder in any order, and none on a preview', async () => {
  const orders = [['run_adoption'], ['write_report', 'generate_rgd', 'generate_manifest'], ['generate_rgd']];
  const folders = [];
  for (const order of orders) {
    const directory = shop();
    const { call } = await connect(directory);
    for (const tool of order) expect((await call(tool, { path: '.', preview: true })).data.written).toBe(false);
    expect(existsSync(path.join(directory, 'ack-adoption'))).toBe(false);
    await Promise.all(order.map((tool) => call(tool, { path: '.' })));
    folders.push(filesIn(path.join(directory, 'ack-adoption')));
  }
  expect(folders.slice(1)).toEqual([folders[0], folders[0]]);
});

it.each([
  ['aws_vpc', 'VPC', /adoption-fields with the keys vpcID/],
  ['AWS::IAM::Policy', 'Role', /folds into/],
  ['aws:s3/bucket:Bucket', 'Bucket', /Without publicAccessBlock, ACK would/],
  ['aws.sqs.Queue', 'Queue', /queueURL/],
  ['aws_glue_job', undefined, /is skipped/],
])('explains the bare type %s', async (type, kind, text) => {
  const { call } = await connect(project({}));
  const answer = await call('map_resource', { type });
  expect([answer.data.mappings[0].kind, answer.text]).toEqual([kind, expect.stringMatching(text)]);
});

it('says how to fix a wrong call', async () => {
  const { call } = await connect(project({ 'main.tf': bucket('logs') }));
  for (const [tool, args, message] of [
    ['inventory', { path: '.', trust_source: true }, /trust_source/],
    ['inventory', { path: '.', only: ['nope'] }, /Try one of/],
    ['map_resource', { path: '.', address: 'aws_s3_bucket.log' }, /such as: aws_s3_bucket.logs/],
    ['map_resource', {}, /Give a type/],
    ['audit_annotations', {}, /either path or yaml/],
    ['write_report', { path: '.', section: 'Costs' }, /It has: Inventory/],
    ['read_reference', { name: '../package.json' }, /There are: /],
  ]) {
    expect(await call(tool, args)).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  }
});

it('keeps every result small, and pages through everything', async () => {
  const tf = 'resource "aws_vpc" "network" {\n count = 1500\n cidr_block = "10.0.0.0/16"\n}\n';
  const roots = Array.from({ length: 200 }, (_, index) => [
    `team-${index}/main.tf`,
    index % 2 ? bucket(`b${index}`) : 'oops {',
  ]);
  const { call } = await connect(project({ 'big/main.tf': tf, ...Object.fromEntries(roots) }));

  for (const tool of [
    'detect_iac',
    'inventory',
    'map_resource',
    'run_adoption',
    'generate_manifest',
    'write_report',
    'audit_annotations',
  ]) {
    const { isError, result } = await call(tool, { path: '.' });
    expect(isError).toBe(false);
    // JSON takes about three characters a token.
    expect(JSON.stringify(result).length / 3, tool).toBeLessThan(8000);
  }

  const addresses = new Set();
  for (let offset = 0; offset !== undefined; ) {
    const { data } = await call('inventory', { path: '.', type: 'VPC', search: 'network[14', offset });
    for (const { address } of data.resources) addresses.add(address);
    offset = data.nextOffset;
  }
  // 14, 140 to 149 and 1400 to 1499.
  expect(addresses.size).toBe(111);
});

it('reuses its work until a file changes, appears or goes', async () => {
  const directory = project({ 'main.tf': bucket('a') });
  const { call } = await connect(directory);
  async function inventory() {
    const steps = [];
    const { data } = await call('inventory', { path: '.' }, { onprogress: ({ message }) => steps.push(message) });
    return [data.matching, steps.length > 0 ? 'read' : 'reused'];
  }

  expect(await inventory()).toEqual([1, 'read']);
  await call('run_adoption', { path: '.' });
  expect(await inventory()).toEqual([1, 'reused']);
  appendFileSync(path.join(directory, 'main.tf'), bucket('b'));
  expect((await inventory())[0]).toBe(2);
  writeFileSync(path.join(directory, 'more.tf'), bucket('c'));
  expect((await inventory())[0]).toBe(3);
  rmSync(path.join(directory, 'main.tf'));
  expect((await inventory())[0]).toBe(1);
});

it('stops when cancelled, writes nothing, and goes on serving', async () => {
  const directory = project(
    Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`r${index}/main.tf`, bucket(`b${index}`)])),
  );
  const { call } = await connect(directory);
  const cancel = new AbortController();
  await expect(
    call('run_adoption', { path: '.' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  ).rejects.toThrow();
  expect((await call('inventory', { path: '.' })).data.matching).toBe(400);
  expect(existsSync(path.join(directory, 'ack-adoption'))).toBe(false);
});

describe('the root folder', () => {
  it('bounds every path, through links too', async () => {
    const outside = project({ 'main.tf': bucket('outside'), 'secret.tfvars': 'name = "outside"' });
    const root = project({ 'infra/main.tf': bucket('inside') });
    symlinkSync(outside, path.join(root, 'link'));
    const { call } = await connect(root);

    for (const [tool, args] of [
      ['inventory', { path: outside }],
      ['inventory', { path: 'link' }],
      ['audit_annotations', { path: 'link' }],
      ['run_adoption', { path: 'infra', out: path.join(outside, 'out') }],
      ['run_adoption', { path: 'infra', out: 'link/out' }],
      ['inventory', { path: 'infra', varFiles: ['link/secret.tfvars'] }],
    ]) {
      expect((await call(tool, args)).text, JSON.stringify(args)).toMatch(/outside the allowed folders/);
    }
    expect(Object.keys(filesIn(outside))).toEqual(['main.tf', 'secret.tfvars']);

    symlinkSync(path.join(outside, 'main.tf'), path.join(root, 'infra/linked.tf'));
    expect((await call('inventory', { path: 'infra' })).text).not.toContain('aws_s3_bucket.outside');
  });
});

it('serves the references and the prompts', async () => {
  const { client, call } = await connect(project({}));
  const { resources } = await client.listResources();
  expect(resources.map(({ name }) => name)).toEqual([
    'adoption-fields-ref.md',
    'adoption-hazards.md',
    'examples-iac-to-ack.md',
    'iac-to-ack-mapping.md',
    'kro-patterns.md',
  ]);
  expect((await client.readResource({ uri: resources[0].uri })).contents[0].text).toContain('vpcID');
  expect((await call('read_reference', { name: 'adoption-fields-ref', search: 'queueURL' })).text).toContain(
    'get-queue-url',
  );

  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['adopt', 'decommission']);
  expect((await client.getPrompt({ name: 'adopt', arguments: { path: 'infra' } })).messages[0].content.text).toContain(
    'infra',
  );
});
