import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, planOf, WHERE } from '../kinds/support.js';
import { readBack } from '../support/as-written.js';

const FIXTURES = new URL('../kinds/fixtures/', import.meta.url);
const APPLIED = readdirSync(FIXTURES).filter((service) => existsSync(new URL(`${service}/applied.tfstate`, FIXTURES)));

test.each(APPLIED)('what stands in for an attribute of %s is what Terraform stored', async (service) => {
  const files = fixture(service, 'state');
  const state = JSON.parse(files['terraform.tfstate']);
  const [, region] = /arn:aws:[\w-]+:([\w-]+):/.exec(files['terraform.tfstate']) ?? [];
  const { known, wrong } = await readBack(files['main.tf'], state, { ...WHERE, region: region ?? WHERE.region });
  // moto gives a bucket its tags only on a second apply.
  expect(wrong.filter(({ path }) => !/^aws_s3_bucket\.\w+\.tags\./.test(path))).toEqual([]);
  expect(Object.keys(known).length).toBeGreaterThan(0);
});

test('a reference to a name that AWS folds is in lower case', async () => {
  const source = `
    resource "aws_elasticache_subnet_group" "cache" { name = "Cache-Subnets" }
    resource "aws_sns_topic" "probe" { tags = { group = aws_elasticache_subnet_group.cache.name } }`;
  const { object } = await planOf({ 'main.tf': source });
  expect(object('aws_sns_topic.probe').spec.tags).toEqual([{ key: 'group', value: 'cache-subnets' }]);
});

const IN_TERRAFORM = `
  resource "aws_iam_openid_connect_provider" "ci" {
    url            = "https://id.ci.example.com"
    client_id_list = ["b", "a"]
  }
  resource "aws_route53_zone" "main" { name = "example.com." }
  resource "aws_sqs_queue" "jobs" { name = "Jobs" }
  resource "aws_sns_topic" "probe" {
    name = "probe"
    tags = { issuer = "\${aws_iam_openid_connect_provider.ci.url}:sub", zone = aws_route53_zone.main.name, queue = aws_sqs_queue.jobs.name }
  }
  resource "aws_sns_topic" "set" {
    name = "set"
    tags = { ids = join(",", aws_iam_openid_connect_provider.ci.client_id_list) }
  }`;

const IN_PULUMI = `
  import * as aws from "@pulumi/aws";
  import * as pulumi from "@pulumi/pulumi";
  const ci = new aws.iam.OpenIdConnectProvider("ci", { url: "https://id.ci.example.com", clientIdLists: ["b", "a"] });
  const zone = new aws.route53.Zone("main", { name: "example.com." });
  const jobs = new aws.sqs.Queue("jobs", { name: "Jobs" });
  new aws.sns.Topic("probe", { name: "probe", tags: { issuer: pulumi.interpolate\`\${ci.url}:sub\`, zone: zone.name, queue: jobs.name } });
  new aws.sns.Topic("set", { name: "set", tags: { ids: ci.clientIdLists.apply((ids) => ids.join(",")) } });`;

// The lab's test of the same name shows that Terraform stores these values.
test.each([
  ['main.tf', IN_TERRAFORM],
  ['index.ts', IN_PULUMI],
])('in %s, a normalised argument is read as it is stored, or is unknown', async (file, source) => {
  const { plan } = await planOf({ [file]: source }, { trustSource: true });
  const topic = (name) => plan.objects.find(({ spec }) => spec.name === name);
  expect(topic('probe').spec.tags).toEqual([
    { key: 'issuer', value: 'id.ci.example.com:sub' },
    { key: 'queue', value: 'Jobs' },
    { key: 'zone', value: 'example.com' },
  ]);
  expect([topic('set').verdict, topic('set').spec.tags]).toEqual(['observe', undefined]);
});
