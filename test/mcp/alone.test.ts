import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { migration, call as module, queue, SVC, TWO_MODULES, WHERE } from '../migration/support.js';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

const VPC = 'resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }\n';
const TEMPLATE = { Resources: { Logs: { Type: 'AWS::S3::Bucket', Properties: { BucketName: 'acme-logs' } } } };

describe('pasted code', () => {
  it.each([
    ['Terraform', 'resource "aws_s3_bucket" "logs" { bucket = "acme-logs" }'],
    [
      'a fenced block with CRLF',
      '\uFEFF```hcl\r\nresource "aws_s3_bucket" "logs" {\r\n  bucket = "acme-logs"\r\n}\r\n```',
    ],
    ['YAML', 'Resources:\n  Logs:\n    Type: AWS::S3::Bucket\n    Properties: { BucketName: acme-logs }\n'],
    ['JSON', JSON.stringify(TEMPLATE)],
    ['TypeScript', 'import * as aws from "@pulumi/aws";\nnew aws.s3.Bucket("logs", { bucket: "acme-logs" });'],
    ['Python', 'import pulumi_aws as aws\naws.s3.Bucket("logs", bucket="acme-logs")\n'],
    [
      'Crossplane',
      'apiVersion: s3.aws.upbound.io/v1beta1\nkind: Bucket\nmetadata:\n  name: acme-logs\nspec:\n  forProvider: { region: eu-west-1 }\n',
    ],
  ])('in %s gives its manifest and writes nothing', async (_, code) => {
    const root = project({ 'main.tf': queue('neighbour') });
    const { data } = await (await connect(root)).call('generate_manifest', { code, region: 'eu-west-1' });
    expect(data.files.map(({ content }) => parse(content))).toMatchObject([
      {
        kind: 'Bucket',
        metadata: { annotations: { 'services.k8s.aws/read-only': 'true' } },
        spec: { name: 'acme-logs' },
      },
    ]);
    expect([data.written, data.audit.passed, Object.keys(filesIn(root))]).toEqual([false, true, ['main.tf']]);
  });

  it('takes identifiers, and says where it is broken', async () => {
    const { call } = await connect(project({}));
    const settings = 'identifiers: { aws_vpc.main: vpc-0a1b2c3d4e5f60718 }';
    expect(
      (await call('map_resource', { code: VPC, settings, address: 'main' })).data.mappings[0].adoptionFields,
    ).toEqual({
      vpcID: 'vpc-0a1b2c3d4e5f60718',
    });
    expect((await call('generate_manifest', { code: `${VPC}}` })).text).toMatch(/^error: main.tf:2/);
    expect(await call('inventory', { code: 'hello' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('filename'),
    });
  });
});

it('converts one file with its variables and its modules, and writes nothing', async () => {
  const root = project({
    'main.tf': module('orders') + queue('a', { name: '${var.name}' }),
    'variables.tf': 'variable "name" { default = "from-next-door" }',
    'other.tf': queue('other'),
    'svc/main.tf': SVC,
  });
  const before = filesIn(root);
  const { call } = await connect(root);
  const args = { path: 'main.tf', region: 'eu-west-1', account: '123456789012' };
  const { data, text } = await call('generate_manifest', args);
  expect(data.files.map((file) => file.path).sort()).toEqual([
    'instance-orders.yaml',
    'rgd-svc.yaml',
    'sqs-queue-a.yaml',
  ]);
  expect(text).toContain('queueName: from-next-door');
  await call('run_adoption', args);
  expect(filesIn(root)).toEqual(before);
});

it('gives the stack name to the one template that is asked about', async () => {
  const template = 'Resources:\n  Net:\n    Type: AWS::EC2::VPC\n    Properties: { CidrBlock: 10.0.0.0/16 }\n';
  const { call } = await connect(project({ 'a.yaml': template, 'b.yaml': template }));
  const { text } = await call('map_resource', { path: 'a.yaml', address: 'Net', stack: 'core', region: 'eu-west-1' });
  expect(text).toContain('--stack-name core');
  expect(text).not.toContain('cannot belong');
});

describe('configure', () => {
  const CONFIG = '# Ours.\nregion: eu-west-1 # Dublin\nnamespace: old\nvars: { token: hunter2 }\n';
  const config = (root) => readFileSync(path.join(root, 'ack-adopt.yaml'), 'utf8');

  it('gives each deployment its own identifier, and keeps the rest of the file', async () => {
    const root = project({ 'app/main.tf': `variable "token" {}\n${VPC}`, 'ack-adopt.yaml': CONFIG });
    const { call } = await connect(root);
    const prod = 'prod: { root: app, account: 012345678901, identifiers: { aws_vpc.main: vpc-0aaaaaaaaaaaaaaaa } }';
    const first = await call('configure', { path: '.', settings: `namespace: null\ndeployments: { ${prod} }` });
    const staging = { root: 'app', account: '222222222222', identifiers: { 'aws_vpc.main': 'vpc-0bbbbbbbbbbbbbbbb' } };
    await call('configure', { path: '.', settings: { deployments: { staging } } });

    expect(JSON.stringify(first.result)).not.toContain('hunter2');
    expect(config(root)).toMatch(/^# Ours.\nregion: eu-west-1 # Dublin\nvars: .*hunter2[\s\S]*account: 012345678901/);
    const { mappings } = (await call('map_resource', { path: '.', address: 'aws_vpc.main' })).data;
    expect(mappings.map(({ deployment, adoptionFields }) => [deployment, adoptionFields.vpcID])).toEqual([
      ['prod', 'vpc-0aaaaaaaaaaaaaaaa'],
      ['staging', 'vpc-0bbbbbbbbbbbbbbbb'],
    ]);
  });

  it.each([
    ['regoin: eu-west-1', /no such option/],
    ['deployments: { prod: { account: "1" } }', /deployments.prod/],
    ['[a', /YAML map/],
  ])('refuses %s and leaves the file', async (settings, message) => {
    const root = project({ 'ack-adopt.yaml': CONFIG });
    const { isError, text } = await (await connect(root)).call('configure', { path: '.', settings });
    expect([isError, text, config(root)]).toEqual([true, expect.stringMatching(message), CONFIG]);
  });

  it('does not write through a link that leads out', async () => {
    const [root, outside] = [project({}), project({ 'ack-adopt.yaml': CONFIG })];
    symlinkSync(path.join(outside, 'ack-adopt.yaml'), path.join(root, 'ack-adopt.yaml'));
    expect((await (await connect(root)).call('configure', { path: '.', settings: 'flat: true' })).isError).toBe(true);
    expect(config(outside)).toBe(CONFIG);
  });
});

it('serves the generated files, and nothing else that lies among them', async () => {
  const { directory, generate, text, edit } = migration(TWO_MODULES);
  generate(...WHERE);
  edit('ack-adoption/ack-discovery/calls/1.json', '{"secret":1}');
  edit('ack-adoption/notes.txt', 'mine');
  const { client, call } = await connect(directory);

  const listed = (await client.listResources()).resources.filter(({ uri }) => uri.startsWith('ack-adopt://output/'));
  const names = listed.map(({ name }) => name.replace('ack-adoption/', ''));
  expect(names).toEqual(expect.arrayContaining(['ADOPTION_REPORT.md', 'discover.sh', 'rgd-svc.yaml']));
  expect((await call('read_output', { path: '.' })).data.text.split('\n')).toEqual(names.toSorted());
  for (const [index, { uri }] of listed.entries()) {
    expect((await client.readResource({ uri })).contents[0].text).toBe(text(names[index]));
  }

  for (const file of ['ack-discovery/calls/1.json', 'notes.txt', '../main.tf']) {
    expect((await call('read_output', { path: '.', file })).isError, file).toBe(true);
    await expect(client.readResource({ uri: `ack-adopt://output/ack-adoption/${file}` })).rejects.toThrow(
      /generated file|no output folder/,
    );
  }
});
