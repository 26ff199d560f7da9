import { appendFileSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { auditFolder, auditText } from '../../src/audit/audit.js';
import { prepare, write } from '../../src/generate.js';
import { project } from '../support/project.js';

const SOURCE = {
  'main.tf': `
    resource "aws_s3_bucket" "reports" { bucket = "acme-reports" }
    resource "aws_vpc" "known" { cidr_block = "10.0.0.0/16" }
    resource "aws_vpc" "lost" { cidr_block = "10.1.0.0/16" }
    import {
      to = aws_vpc.known
      id = "vpc-0123456789abcdef0"
    }
    module "jobs" {
      source = "./jobs"
      name   = "jobs"
    }`,
  'jobs/main.tf': `
    variable "name" { type = string }
    resource "aws_sqs_queue" "work" { name = var.name }
    resource "aws_sqs_queue" "dead" { name = "\${var.name}-dead" }`,
};
const BUCKET = 's3-bucket-reports.yaml';
const KNOWN = 'ec2-vpc-known.yaml';
const LOST = 'needs-discovery/ec2-vpc-lost.yaml';

async function output() {
  const request = { directory: project(SOURCE), region: 'eu-west-1', account: '123456789012' };
  const prepared = await prepare(request);
  await write(prepared, request, false);
  const at = (file) => path.join(prepared.folder, file);
  function edit(file, from, to) {
    const text = readFileSync(at(file), 'utf8');
    expect(text.replace(from, to)).not.toBe(text);
    writeFileSync(at(file), text.replace(from, to));
  }
  return { at, edit, folder: prepared.folder, directory: request.directory };
}

function failures(audit) {
  const failed = audit.criteria.filter(({ status }) => status === 'failed');
  return Object.fromEntries(
    failed.map(({ number, problems }) => [number, problems.map(({ message }) => message).join('\n')]),
  );
}

describe('untouched output', () => {
  it('passes all eight criteria, from the output folder or the scanned one', async () => {
    const { folder, directory } = await output();
    for (const audit of [await auditFolder(folder), await auditFolder(directory)]) {
      expect(audit.criteria.map(({ status }) => status)).toEqual(Array(8).fill('passed'));
    }
  });

  it('leaves criteria 1 and 7 unchecked without adoption.json', async () => {
    const { folder, at } = await output();
    rmSync(at('adoption.json'));
    const { passed, criteria } = await auditFolder(folder);
    expect(passed).toBe(true);
    expect(criteria.filter(({ status }) => status === 'not-checked').map(({ number }) => number)).toEqual([1, 7]);
  });
});

it.each([
  [1, 'a lost manifest', ({ at }) => rmSync(at(BUCKET)), /aws_s3_bucket.reports has 0 objects/],
  [1, 'a copied manifest', ({ at }) => copyFileSync(at(BUCKET), at('copy.yaml')), /has the same name/],
  [
    1,
    'a second claim under another name',
    ({ at, edit }) => [copyFileSync(at(KNOWN), at('copy.yaml')), edit('copy.yaml', 'name: known', 'name: other')],
    /claims the same AWS resource/,
  ],
  [1, 'an observed object made writable', ({ edit }) => edit(BUCKET, /.*read-only.*\n/, ''), /is observe, but/],
  [2, 'no deletion policy', ({ edit }) => edit(BUCKET, /.*deletion-policy.*\n/, ''), /deletion-policy/],
  [2, 'another adoption policy', ({ edit }) => edit(BUCKET, 'adopt-or-create', 'adopt'), /adoption-policy/],
  [2, 'a template that deletes', ({ edit }) => edit('rgd-jobs.yaml', 'retain', 'delete'), /deletion-policy/],
  [3, 'a misspelt key', ({ edit }) => edit(KNOWN, 'vpcID', 'vpcId'), /without the key vpcID/],
  [3, 'broken JSON', ({ edit }) => edit(KNOWN, 'abcdef0"}', 'abcdef0"'), /not a JSON object/],
  [3, 'a placeholder id', ({ edit }) => edit(KNOWN, 'vpc-0123456789abcdef0', 'REPLACE_ME'), /no identifier/],
  [3, 'no command', ({ edit }) => edit(LOST, /# TODO.*\n/, ''), /TODO\(discovery\)/],
  [3, 'a held-back object made writable', ({ edit }) => edit(LOST, /.*read-only.*\n/, ''), /must be read-only/],
  [3, 'an unlisted object', ({ edit }) => edit('ADOPTION_REPORT.md', /aws ec2 describe-vpcs.*/g, ''), /not listed/],
  [
    4,
    'an adopting instance that creates',
    ({ edit }) => edit('instance-jobs.yaml', 'spec:', 'spec:\n  create: true'),
    /Remove its `create`/,
  ],
  [4, 'a graph with no instance', ({ at }) => rmSync(at('instance-jobs.yaml')), /has no instance/],
  [
    4,
    'a graph of no unit',
    ({ at }) => copyFileSync(at('rgd-jobs.yaml'), at('rgd-other.yaml')),
    /stands for no module/,
  ],
  [5, 'a short-form intrinsic', ({ edit }) => edit(BUCKET, 'name: acme-reports', 'name: !Ref Name'), /!Ref/],
  [5, 'a long-form intrinsic', ({ edit }) => edit(BUCKET, 'name: acme-reports', 'name: { "Fn::Sub": x }'), /Fn::Sub/],
  [5, 'a Terraform variable', ({ edit }) => edit(BUCKET, 'acme-reports', '${var.name}'), /\$\{var\./],
  [6, 'broken YAML', ({ at }) => appendFileSync(at(BUCKET), 'x: [\n'), /Not valid YAML/],
  [
    6,
    'an unknown field',
    ({ at }) => appendFileSync(at(BUCKET), '  versionning: {}\n'),
    /spec.versionning is no field/,
  ],
  [6, 'a wrong type', ({ edit }) => edit(BUCKET, 'acme-reports', 'yes'), /spec.name must be string/],
  [6, 'an annotation that is no string', ({ edit }) => edit(KNOWN, '"true"', 'true'), /read-only must be string/],
  [7, 'a changed source', ({ at }) => appendFileSync(at('../main.tf'), '\n'), /has changed/],
  [7, 'a removed source', ({ at }) => rmSync(at('../jobs/main.tf')), /is gone/],
  [8, 'a lost section', ({ edit }) => edit('ADOPTION_REPORT.md', '## Apply order', '## Order'), /"Apply order"/],
  [8, 'a lost report', ({ at }) => rmSync(at('ADOPTION_REPORT.md')), /report is missing/],
])('fails criterion %i on %s', async (criterion, _, spoil, message) => {
  const generated = await output();
  spoil(generated);
  const audit = await auditFolder(generated.folder);
  expect(audit.passed).toBe(false);
  expect(failures(audit)[criterion]).toMatch(message);
});

it('takes a tag inside a JSON string for a leftover, unless the author wrote it so', async () => {
  const policy = `'{"Statement":[{"Resource":"!Ref Jobs"}]}'`;
  const template = `Resources: { Jobs: { Type: AWS::SQS::Queue, Properties: { QueueName: jobs, RedrivePolicy: ${policy} } } }`;
  const request = { directory: project({ 'stack.yaml': template }) };
  const prepared = await prepare(request);
  expect((await write(prepared, request, false)).audit.passed).toBe(true);
  expect(failures(await auditText(prepared.manifests.files[0].content))[5]).toMatch(/!Ref/);
});

describe("someone else's manifests", () => {
  const vpc = (annotations) => `
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: main
  annotations:
    services.k8s.aws/adoption-policy: adopt-or-create
    services.k8s.aws/deletion-policy: retain
    ${annotations}
spec:
  cidrBlocks: [10.0.0.0/16]
---
apiVersion: v1
kind: Namespace
metadata: { name: infra }`;

  it('pass when they are right', async () => {
    const audit = await auditText(vpc(`services.k8s.aws/adoption-fields: '{"vpcID": "vpc-0123"}'`));
    expect(audit).toMatchObject({ passed: true, objects: 1 });
  });

  it('fail when a TODO comment is all that stands between them and a duplicate', async () => {
    expect(failures(await auditText(vpc('# TODO(discovery): aws ec2 describe-vpcs')))[3]).toMatch(
      /create a second VPC/,
    );
  });

  it('fail when there are none', async () => {
    expect(failures(await auditFolder(project({ 'notes.txt': '' })))[2]).toMatch(/no ACK object/);
  });
});
