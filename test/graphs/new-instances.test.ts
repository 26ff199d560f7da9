// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's, CloudFormation's and kro's templates
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compile.js';
import { project } from '../support/project.js';
import { expand, refusals } from './expand.js';
import { asWritten, graphOf, WHERE } from './support.js';

const READ_ONLY = 'services.k8s.aws/read-only';

const SERVICE = {
  'main.tf': 'module "orders" {\nsource = "./service"\nname = "orders"\n}',
  'service/main.tf': `
    variable "name" { type = string }
    variable "port" { default = 8080 }
    variable "archived" { default = false }
    resource "aws_sqs_queue" "this" {
      count = true && true ? 1 : 0
      name  = var.name
    }
    resource "aws_s3_bucket" "archive" { count = var.archived ? 1 : 0 }
    resource "aws_security_group" "this" {
      name_prefix = "\${var.name}-"
      vpc_id      = "vpc-0123456789abcdef0"
      ingress {
        protocol    = "tcp"
        from_port   = var.port
        to_port     = var.port
        cidr_blocks = ["10.0.0.0/8"]
      }
    }`,
};

describe('a new instance of a module', () => {
  const search = (spec) => ({ metadata: { name: 'search' }, spec: { name: 'search', context: WHERE, ...spec } });

  test('needs its inputs alone, which reach into rules, and makes up the names that Terraform would', async () => {
    const { rgd, schema } = await graphOf(SERVICE);
    expect(schema.kind).toBe('ServiceModule');
    expect(Object.keys(schema.spec)).toEqual(['name', 'port', 'archived', 'context', 'create', 'adopt']);

    const instance = search({ port: 9200, create: true });
    expect(refusals(rgd, instance.spec)).toEqual([]);
    const [queue, group] = expand(rgd, instance, []);
    expect([queue.name, queue.spec.queueName, queue.annotations[READ_ONLY]]).toEqual(['search', 'search', 'false']);
    expect(group.spec).toMatchObject({
      name: expect.stringMatching(/^search-\w{8}$/),
      ingressRules: [{ toPort: 9200 }],
    });
  });

  test('is refused an input that turns on a resource which the graph lacks', async () => {
    const { rgd } = await graphOf(SERVICE);
    expect(refusals(rgd, search({ archived: true, create: true }).spec)).toEqual([expect.stringContaining('archived')]);
  });

  test('is refused tags that no template writes, even if another field reads that input', async () => {
    const module = `variable "name" { type = string }
      variable "tags" {\ntype = map(string)\ndefault = {}\n}
      resource "aws_sqs_queue" "a" { name = "\${var.name}-\${lookup(var.tags, "Team", "none")}" }
      resource "aws_sqs_queue" "b" {\nname = lookup(var.tags, "Name", var.name)\ntags = var.tags\n}`;
    const tagged = search({ tags: { Name: 'x' }, create: true }).spec;
    const { rgd } = await graphOf({ ...SERVICE, 'service/main.tf': module });
    expect(refusals(rgd, tagged)).toEqual([expect.stringContaining('tags')]);

    const provider = 'provider "aws" {\ndefault_tags { tags = { Env = "prod" } }\n}';
    const merged = await graphOf({
      ...SERVICE,
      'provider.tf': provider,
      'service/main.tf': module.replaceAll(/lookup\(var.tags, "\w+", (.*?)\)/g, '$1'),
    });
    expect(refusals(merged.rgd, tagged)).toEqual([]);
    expect(expand(merged.rgd, { metadata: { name: 'search' }, spec: tagged }, [])[1].spec.tags).toEqual({ Name: 'x' });
  });

  test('is refused more items where a list of all the members had only one', async () => {
    const each = 'count = length(var.names)\nname = var.names[count.index]';
    const { rgd } = await graphOf({
      'main.tf': 'module "orders" {\nsource = "./service"\nnames = ["a"]\n}',
      'service/main.tf': `variable "names" { type = list(string) }
        resource "aws_sqs_queue" "job" {\n${each}\n}
        resource "aws_iam_role" "job" {\n${each}\nassume_role_policy = jsonencode({ Statement = [{ Resource = aws_sqs_queue.job[*].arn }] })\n}`,
    });
    const refused = (names: string[]) => refusals(rgd, { names, context: WHERE, create: true });
    expect([refused(['b']), refused(['b', 'c'])]).toEqual([[], [expect.stringContaining('names')]]);
  });

  test('is read-only without create, and a member that lacks its identifier stays so', async () => {
    const { rgd } = await graphOf(SERVICE);
    const switches = (adopt) => expand(rgd, search({ adopt }), []).map(({ annotations }) => annotations[READ_ONLY]);
    const queue = { readOnly: false };
    expect(switches(undefined)).toEqual(['true', 'true']);
    expect(switches({ queue, securityGroup: { name: 'x', readOnly: false } })).toEqual(['false', 'true']);
    expect(switches({ queue, securityGroup: { name: 'x', id: 'sg-1', readOnly: false } })).toEqual(['false', 'false']);
  });
});

describe('a new instance of a nested stack', () => {
  const JOBS = `
Parameters:
  Name: { Type: String }
  Stage: { Type: String, Default: dev }
  Size: { Type: String, Default: small }
  Audited: { Type: String, Default: "no" }
Mappings:
  Sizes: { small: { Delay: 1 }, large: { Delay: 9, Release: 1.10 } }
Conditions:
  IsDev: !Equals [!Ref Stage, dev]
  IsAudited: !Equals [!Ref Audited, "yes"]
Resources:
  Work:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub "\${Name}-\${AWS::Region}"
      DelaySeconds: !FindInMap [Sizes, !Ref Size, Delay]
      VisibilityTimeout: !If [IsDev, 5, 60]
  Dead: { Type: AWS::SQS::Queue, Properties: { QueueName: !Sub "\${Name}-dead" } }
  Debug: { Type: AWS::SQS::Queue, Condition: IsDev, Properties: { QueueName: !Sub "\${Name}-debug" } }
  Audit: { Type: AWS::SQS::Queue, Condition: IsAudited, Properties: { QueueName: !Sub "\${Name}-audit" } }`;
  const files = (Parameters, template = JOBS) => ({
    'root.json': {
      Resources: { Jobs: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'jobs.yaml', Parameters } } },
    },
    'jobs.yaml': template,
  });
  const specs = (objects) => asWritten(objects.map(({ spec }) => spec));
  const inputs = (parameters) =>
    Object.fromEntries(Object.entries(parameters).map(([name, one]) => [name.toLowerCase(), one]));

  test.each([
    [{ Name: 'new' }, 'eu-west-1', 3],
    [{ Name: 'new', Stage: 'prod' }, 'us-east-2', 2],
  ])('with %j in %s has the objects of such a stack', async (parameters, region, count) => {
    const { rgd } = await graphOf(files({ Name: 'old' }));
    const context = { ...WHERE, region };
    const spec = { ...inputs(parameters), context, create: true };
    const { plan } = await compile({ directory: project(files(parameters)), ...context, flat: true });
    expect([refusals(rgd, spec), plan.objects.length]).toEqual([[], count]);
    expect(specs(expand(rgd, { metadata: { name: 'new' }, spec }, []))).toEqual(specs(plan.objects));
  });

  test.each([
    ['size', JOBS, { size: 'large' }],
    ['audited', JOBS, { audited: 'yes' }],
    [
      'region',
      JOBS.replace('!Ref Audited, "yes"', '!Ref AWS::Region, us-east-2'),
      { context: { region: 'us-east-2' } },
    ],
    ['create', JOBS.replace('5, 60', '5, !ImportValue timeout'), {}],
  ])('is refused for its %s', async (field, template, changes) => {
    const { rgd } = await graphOf(files({ Name: 'old' }, template));
    const spec = { name: 'new', context: WHERE, create: true, ...changes };
    expect(refusals(rgd, spec)).toEqual([expect.stringContaining(field)]);
  });
});
