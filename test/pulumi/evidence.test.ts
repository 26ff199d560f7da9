import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { planOf, WHERE } from '../kinds/support.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { exportedSecret, python, read, resultOf, shown, stackExport, typescript } from './support.js';

describe.each([
  ['known', 'tier: gold'],
  ['encrypted', 'tier: { secure: v1:abc }'],
])('a branch on a %s secret', (_, setting) => {
  const files = { 'Pulumi.prod.yaml': `config:\n  shop:${setting}\n` };
  const tier = 'const tier = new pulumi.Config().requireSecret("tier"); let result = "small";';

  it.each([
    'if (tier === "gold") result = "large";',
    'if (tier === "iron") result = "large";',
    'function size() { if (tier === "gold") return "large"; return "small"; } result = size();',
    'function grow() { if (tier === "iron") return; result = "large"; } grow();',
    'switch (tier) { case "gold": result = "large"; }',
    'while (tier === "gold") { result = "large"; break; }',
    'result = []; if (tier === "gold") result.push("large");',
  ])('makes secret what it may assign: %s', async (code) => {
    expect(await resultOf(typescript, `${tier} ${code}`, files)).toBe('***');
  });

  it('makes secret a variable that only it defines, and no other', async () => {
    const code = 'plain = 1\nif pulumi.Config().require_secret("tier") == "gold":\n  size = 2\nresult = [plain, size]';
    const { resources } = await read(python(`${code}\naws.sqs.Queue("q", a=plain, b=size)`, files));
    expect(shown(resources[0].attributes)).toMatchObject({ a: 1, b: '***' });
  });
});

describe.each([
  typescript(`const zones = aws.getAvailabilityZonesOutput({ filters: [{ name: "zone-type", values: ["availability-zone"] }] });
    new aws.ec2.Subnet("a", { vpcId: "vpc-1", availabilityZone: zones.names[0] });`),
  python(`zones = aws.get_availability_zones(filters=[{"name": "zone-type", "values": ["availability-zone"]}])
aws.ec2.Subnet("a", vpc_id="vpc-1", availability_zone=zones.names[0])`),
])('availability zones, %#', (files) => {
  it('are asked of discovery', async () => {
    const { plan } = await planOf(files);
    expect(plan.estate.lookups).toMatchObject([{ region: 'eu-west-1', args: ['ec2', 'describe-availability-zones'] }]);
  });

  it('are filtered and sorted as the provider does', async () => {
    const AvailabilityZones = [
      { ZoneName: 'eu-west-1b', ZoneType: 'availability-zone' },
      { ZoneName: 'eu-west-1-dub-1a', ZoneType: 'local-zone' },
      { ZoneName: 'eu-west-1a', ZoneType: 'availability-zone' },
    ];
    const replies = discovered({ 'ec2 describe-availability-zones': { AvailabilityZones } });
    const { plan } = await planOf(files, { discovered: replies });
    expect(plan.objects[0].spec.availabilityZone).toBe('eu-west-1a');
  });
});

it.each([
  ['"old"', 'new', 'new'],
  ['process.env.HOST', 'new', 'new'],
  ['pulumi.secret("new")', 'new', undefined],
  ['process.env.HOST', undefined, undefined],
])('a String parameter declared as %s and exported as %s has the value %s', async (declared, exported, expected) => {
  const value = exportedSecret(exported ? { plaintext: JSON.stringify(exported) } : { ciphertext: 'v1:abc' });
  const outputs = { name: 'host', type: 'String', value };
  const entry = { type: 'aws:ssm/parameter:Parameter', name: 'host', id: 'host', inputs: outputs, outputs };
  const state = path.join(project({ 'export.json': stackExport([entry]) }), 'export.json');
  const code = `new aws.ssm.Parameter("host", { name: "host", type: "String", value: ${declared} });`;
  const { plan } = await planOf(typescript(code), { state: [state] });
  expect(plan.objects[0].spec.value).toBe(expected);
  expect(Boolean(plan.estate.resources[0].deployed.entries.get('value').secret)).toBe(expected === undefined);
});

it('a file of values that no root reads is an error', async () => {
  const files = typescript('new aws.sqs.Queue("q");', { 'prod.tfvars': 'env = "prod"' });
  const codesOf = async (directory) => {
    const { plan } = await compile({ directory, ...WHERE, variables: [{ file: path.join(directory, 'prod.tfvars') }] });
    return plan.diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  };
  expect(await codesOf(project(files))).toEqual(['unread-values']);
  expect(await codesOf(project({ ...files, 'net/main.tf': 'variable "env" {}' }))).toEqual([]);
});

it('an import id may name its region', async () => {
  const { resources } = await read(typescript('new aws.ec2.Vpc("v", {}, { import: "vpc-1@eu-west-1" })'));
  expect(resources[0]).toMatchObject({ physicalId: 'vpc-1', environment: { region: { value: 'eu-west-1' } } });
});

it('tags_all keeps the secrecy of a default tag', async () => {
  const outputs = { tagsAll: { key: 'x', open: 'a' } };
  const code = `const provider = new aws.Provider("p", { defaultTags: { tags: { key: pulumi.secret("x") } } });
    new aws.sqs.Queue("q", {}, { provider });`;
  const files = { 'export.json': stackExport([{ type: 'aws:sqs/queue:Queue', name: 'q', outputs }]) };
  const { resources } = await read(typescript(code, files), { stateFiles: ['export.json'] });
  expect(shown(resources[0].deployed).tags_all).toEqual({ key: '***', open: 'a' });
});

it('a second export that is named for a project is an error', async () => {
  const files = { 'a.json': stackExport([]), 'b.json': stackExport([]) };
  const estate = await read(typescript('', files), { settings: { stateFiles: Object.keys(files) } });
  expect(estate.deployments[0].stateFiles).toEqual(['a.json']);
  expect(estate.diagnostics.map(({ code, at }) => `${code} ${at.file}`)).toEqual(['unmatched-state b.json']);
});

it('an export that is both named for a project and given by --state is read once', async () => {
  const files = { 'a.json': stackExport([{ type: 'aws:sqs/queue:Queue', name: 'q' }]) };
  const estate = await read(typescript('', files), { stateFiles: ['a.json'], settings: { stateFiles: ['a.json'] } });
  expect(estate.resources).toHaveLength(1);
});
