// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's and kro's templates
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkGraph, loadGraphCheck } from '../../src/audit/kro/index.js';
import { decideGraphs } from '../../src/graphs/index.js';
import { project } from '../support/project.js';
import { graphOf, graphsIn, WHERE } from './support.js';

/** A project that calls the module once for each set of arguments. The calls are named a, b, c. */
function calling(module: string, ...calls: string[]) {
  const blocks = calls.map((args, index) => `module "${'abc'[index]}" {\nsource = "./thing"\n${args}\n}`);
  return { 'thing/main.tf': module, 'main.tf': blocks.join('\n') };
}

const queue = (name: string, ...lines: string[]) => `resource "aws_sqs_queue" "${name}" {\n${lines.join('\n')}\n}\n`;
const NAME = 'variable "name" {}\n';
const MAIN = NAME + queue('main', 'name = var.name');
const beside = (...lines: string[]) => MAIN + queue('other', 'name = "${var.name}-other"', ...lines);

const QUEUE_WITH_DLQ = {
  'main.tf': 'module "orders" {\nsource = "./queue-with-dlq"\nqueue_name = "orders"\n}',
  'queue-with-dlq/main.tf': `
    variable "queue_name" { type = string }
    variable "max_receive_count" {
      type        = number
      default     = 5
      description = "Tries before a message is \\"dead\\" | gone."
    }
    variable "unused" { default = 1 }
    ${queue('dlq', 'name = "${var.queue_name}-dlq"')}
    ${queue(
      'this',
      'name = var.queue_name',
      'redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dlq.arn, maxReceiveCount = var.max_receive_count })',
    )}`,
};
const REDRIVE =
  '{"deadLetterTargetArn":"${dlq.status.ackResourceMetadata.arn}","maxReceiveCount":${string(schema.spec.maxReceiveCount)}}';

describe('a module', () => {
  test('gives a schema of the inputs in use, and templates that read like it', async () => {
    const { rgd, schema, spec, instances } = await graphOf(QUEUE_WITH_DLQ);
    expect([rgd.metadata.name, schema.kind]).toEqual(['queue-with-dlq', 'QueueWithDLQ']);
    expect(schema.spec).toMatchObject({
      queueName: 'string | required=true',
      maxReceiveCount: `integer | default=5 description="Tries before a message is 'dead' ' gone."`,
      adopt: { queue: { queueURL: expect.stringMatching(/^string \| minLength=1 /) } },
    });
    expect(schema.spec).not.toHaveProperty('unused');
    expect(spec('dlq').queueName).toBe('${schema.spec.queueName}-dlq');
    expect(spec('queue').redrivePolicy).toBe(REDRIVE);
    expect(instances[0].spec).toEqual({
      queueName: 'orders',
      maxReceiveCount: 5,
      context: WHERE,
      adopt: { dlq: { readOnly: true }, queue: { readOnly: true } },
    });
  });

  test('keeps its references with no account, and its instance lacks the identifiers', async () => {
    const { spec, schema, instances } = await graphOf(QUEUE_WITH_DLQ, {});
    expect(spec('queue').redrivePolicy).toBe(REDRIVE);
    expect(schema.spec.adopt).toEqual((await graphOf(QUEUE_WITH_DLQ)).schema.spec.adopt);
    expect(instances[0].spec.adopt).toEqual({ dlq: { readOnly: true }, queue: { readOnly: true } });
  });

  test('never borrows a name for an instance whose own is generated', async () => {
    const module = `${MAIN}variable "exact" {}\n${queue('other', 'name = var.exact ? "${var.name}-x" : null')}`;
    const { spec, schema, instances } = await graphOf(calling(module, 'name="a"\nexact=true', 'name="b"\nexact=false'));
    expect(spec('other').queueName).toBe('${schema.spec.adopt.other.queueName}');
    expect(schema.spec.create).toContain('the inputs do not give other its queueName');
    expect(instances.map((instance) => instance.spec.adopt.other.queueName)).toEqual(['a-x', undefined]);
  });

  test('is promoted member by member', async () => {
    const files = calling(beside('kms_master_key_id = data.aws_kms_key.k.id'), 'name = "a"');
    files['thing/main.tf'] += 'data "aws_kms_key" "k" { key_id = "alias/k" }';
    const { instances } = await graphOf(files, { ...WHERE, trustSource: true });
    expect(instances[0].spec.adopt).toEqual({ main: { readOnly: false }, other: { readOnly: true } });
  });

  test('gives its outputs as status', async () => {
    const files = calling(
      `${beside()}output "queue_arn" { value = aws_sqs_queue.main.arn }
      output "spare" { value = aws_sqs_queue.other.arn }`,
      'name = "a"',
    );
    files['main.tf'] += `\n${queue('outside', 'name = "x"', 'tags = { A = module.a.queue_arn }')}`;
    expect((await graphOf(files)).schema.status).toEqual({
      queueARN: '${main.status.ackResourceMetadata.arn}',
      spare: '${other.status.ackResourceMetadata.arn}',
    });
  });

  test('inlines the modules that it calls', async () => {
    const outer = `${MAIN}module "audit" {\nsource = "../inner"\nname = "\${var.name}-audit"\n}`;
    const { spec, resources } = await graphOf({ ...calling(outer, 'name = "a"'), 'inner/main.tf': MAIN });
    expect(spec('auditMain').queueName).toBe('${schema.spec.name}-audit');
    expect(resources.auditMain.template.metadata.name).toBe('${schema.metadata.name}-audit-main');
  });

  test('in CloudFormation keeps allowed values, conditions and the order of a document', async () => {
    const { schema, spec, resources } = await graphOf({
      'root.json': {
        Resources: { Jobs: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'jobs.yaml' } } },
      },
      'jobs.yaml': `
Parameters:
  Stage: { Type: String, Default: prod, AllowedValues: [dev, prod] }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Dead: { Type: AWS::SQS::Queue, Properties: { QueueName: !Sub "\${Stage}-dead" } }
  Work:
    Type: AWS::SQS::Queue
    Condition: IsProd
    Properties:
      QueueName: work
      RedrivePolicy: { maxReceiveCount: 3, deadLetterTargetArn: !GetAtt Dead.Arn }`,
    });
    expect(schema.spec.stage).toBe('string | default="prod" enum="dev,prod"');
    expect(resources.work.includeWhen).toEqual(['${schema.spec.stage == "prod"}']);
    expect(spec('work').redrivePolicy).toBe(
      '{"maxReceiveCount":3,"deadLetterTargetArn":"${dead.status.ackResourceMetadata.arn}"}',
    );
  });
});

describe('a value', () => {
  const tag = async (expression: string, ...calls: string[]) => {
    const module = `variable "flag" { default = true }\n${beside(`tags = { T = ${expression} }`)}`;
    const built = await graphOf(calling(module, 'name = "a"', ...calls));
    return { ...built, template: built.spec('other').tags.T };
  };

  test.each([
    ['"$${aws:username}/${var.name}"', '${"${aws:username}"}/${schema.spec.name}'],
    ['var.flag ? "on" : upper(var.name)', '${schema.spec.flag ? "on" : schema.spec.name.upperAscii()}'],
    ['"is ${var.flag}"', 'is ${string(schema.spec.flag)}'],
    ['try(var.name.x, format("${var.name}-%s", "z"))', '${schema.spec.name}-z'],
    ['"${aws_sqs_queue.main.arn}/*"', '${main.status.ackResourceMetadata.arn}/*'],
    ['aws_sqs_queue.main.name', '${main.spec.queueName}'],
  ])('%s is written %s', async (expression, expected) => {
    expect((await tag(expression)).template).toBe(expected);
  });

  test('has only the part that CEL cannot express precomputed, and that is reported', async () => {
    const { template, graph, instances } = await tag('"${var.name}-${substr(md5(var.name), 0, 4)}"', 'name = "b"');
    expect(template).toBe('${schema.spec.name}-${schema.spec.adopt.other.name}');
    expect(instances.map(({ spec }) => spec.adopt.other.name)).toEqual(['0cc1', '92eb']);
    expect(graph.precomputed).toEqual([{ field: 'adopt.other.name', reason: expect.stringContaining('from name') }]);
  });

  test('is not made up from a sibling that is not known yet', async () => {
    const { spec } = await graphOf(calling(beside('tags = { T = md5(aws_sqs_queue.main.arn) }'), 'name = "a"'), {});
    expect(spec('other')).not.toHaveProperty('tags');
  });

  test('that only some instances set is absent from the others', async () => {
    const module = `variable "delay" { default = null }\n${beside('delay_seconds = var.delay')}`;
    const { spec, schema } = await graphOf(calling(module, 'name = "a"\ndelay = 3', 'name = "b"'));
    expect(schema.spec.delay).toBe('integer');
    expect(spec('other')).toContain(
      '.merge(has(schema.spec.delay) ? {"delaySeconds": dyn(string(schema.spec.delay))} : {})',
    );
  });
});

describe('a secret is in no graph or instance', () => {
  const SECRET = 'variable "word" {\nsensitive = true\ndefault = "hunter2"\n}\nvariable "flag" { default = true }\n';
  test.each([
    ['as a value', SECRET + beside('tags = { T = var.word }')],
    ['in a branch not taken', SECRET + beside('tags = { T = var.flag ? "x" : var.word }')],
    ['as a literal in a branch not taken', SECRET + beside('tags = { T = var.flag ? "x" : sensitive("hunter2") }')],
    ['in a condition', SECRET + beside('tags = { T = nonsensitive(var.word == "") ? "x" : "y" }')],
    ['overridden in a merge', SECRET + beside('tags = merge({ T = var.word }, { T = var.name })')],
    [
      'beside an attribute in use',
      `variable "db" { default = { user = "u", word = "hunter2" } }\n${beside('tags = { T = var.db.user }')}`,
    ],
    [
      'unmarked, in a condition',
      `variable "password" { default = "hunter2" }\n${beside('count = var.password != "" ? 1 : 0')}`,
    ],
    [
      'unmarked and blandly named, but given to a secret',
      `variable "word" { default = "hunter2" }
      resource "aws_secretsmanager_secret" "s" { name = var.name }
      resource "aws_secretsmanager_secret_version" "s" {
        secret_id     = aws_secretsmanager_secret.s.id
        secret_string = var.word
      }
      ${beside('count = var.word != "" ? 1 : 0')}`,
    ],
  ])('%s', async (_, module) => {
    const { rgd, instances, graph } = await graphOf(calling(module, 'name = "a"'));
    expect(JSON.stringify([rgd, instances, graph.precomputed])).not.toContain('hunter2');
  });
});

describe('a resource', () => {
  const FLAG = 'variable "flag" {}\n';
  const BOTH = ['name = "a"\nflag = true', 'name = "b"\nflag = false'];
  const OPTIONAL = queue('dlq', 'count = var.flag ? 1 : 0', 'name = "${var.name}-dlq"');

  test('with a condition has includeWhen', async () => {
    const { resources } = await graphOf(calling(FLAG + MAIN + OPTIONAL, ...BOTH));
    expect(resources.dlq.includeWhen).toEqual(['${schema.spec.flag}']);
  });

  test('that others can do without is a collection of none or one', async () => {
    const reader = beside('tags = { Dead = var.flag ? aws_sqs_queue.dlq[0].arn : "none" }');
    const { resources, spec } = await graphOf(calling(FLAG + reader + OPTIONAL, ...BOTH));
    expect(resources.dlq.forEach).toEqual([{ name: '${schema.spec.flag ? [schema.metadata.name + "-dlq"] : []}' }]);
    expect(spec('other').tags.Dead).toBe('${schema.spec.flag ? dlq[0].status.ackResourceMetadata.arn : "none"}');
  });

  test('is not excluded by way of a collection that reads a conditional one', async () => {
    const module = `${FLAG}${NAME}${OPTIONAL}
      ${queue('shard', 'count = var.flag ? 2 : 0', 'name = "${var.name}-${count.index}"', 'tags = { D = aws_sqs_queue.dlq[0].arn }')}
      ${queue('top', 'name = var.name', 'policy = jsonencode({ Resource = aws_sqs_queue.shard[*].arn })')}`;
    const { resources } = await graphOf(calling(module, ...BOTH));
    expect(resources.dlq.includeWhen).toBeUndefined();
  });

  test('in a loop has forEach over the keys of its input, and is found by name', async () => {
    const module = `${NAME}variable "delays" { type = map(number) }
      ${queue('dead', 'for_each = var.delays', 'name = "${var.name}-${each.key}-dead"')}
      ${queue('job', 'for_each = var.delays', 'name = "${var.name}-${each.key}"', 'delay_seconds = each.value', 'tags = { D = aws_sqs_queue.dead[each.key].arn }')}`;
    const { resources, spec, schema, instances } = await graphOf(
      calling(module, 'name = "a"\ndelays = { mail = 1, sms = 2 }'),
    );
    expect(resources.job.forEach).toEqual([{ key: '${schema.spec.delays.map(k, k).sort()}' }]);
    expect(spec('job')).toMatchObject({
      queueName: '${schema.spec.name}-${key}',
      delaySeconds: '${string(schema.spec.delays[key])}',
      tags: { D: expect.stringContaining('dead.filter(m, m.metadata.name == schema.metadata.name + "-dead-" + key') },
    });
    expect(schema.spec.delays).toBe('map[string]integer | required=true');
    expect(instances[0].spec.adopt.job).toEqual({ mail: { readOnly: true }, sms: { readOnly: true } });
  });

  test('in a cycle reads the identifier that the instance has for the other', async () => {
    const { rgd, spec, instances } = await graphOf(path.join(import.meta.dirname, 'fixtures/security-groups'));
    expect(spec('app').egressRules[0].userIDGroupPairs).toMatchObject([{ groupID: '${db.status.id}' }]);
    expect(spec('db').ingressRules[0].userIDGroupPairs).toMatchObject([{ groupID: '${schema.spec.adopt.app.id}' }]);
    expect(spec('app').vpcID).toBe('${schema.spec.vpcID}');
    expect((await checkGraph(rgd, [], instances)).faults).toEqual([]);
  });

  test.each(['instance', 'namespace', 'json', '_1'])('named %s gets an id that kro takes', async (name) => {
    const { rgd, instances } = await graphOf(calling(MAIN + queue(name, 'name = "x"'), 'name = "a"'));
    expect((await checkGraph(rgd, instances)).faults).toEqual([]);
  });
});

describe('modules', () => {
  test('of one name get a graph and a kind each', async () => {
    const call = (name: string) => `module "${name}" {\nsource = "./${name}/queues"\nname = "${name}"\n}\n`;
    const files = {
      'main.tf': call('red') + call('blue'),
      'red/queues/main.tf': beside(),
      'blue/queues/main.tf': beside(),
    };
    const { graphs } = await graphsIn(project(files), WHERE);
    expect(graphs.map(({ name, kind, plural }) => [name, kind, plural]).sort()).toEqual([
      ['blue-queues', 'BlueQueues', 'bluequeues'],
      ['red-queues', 'RedQueues', 'redqueues'],
    ]);
  });

  test.each([
    ['main differs from the flat object in metadata.annotations', { adoptionFields: { queueURL: 'another' } }],
    ['main does not fit its CRD at spec.delaySeconds', { spec: { queueName: 'a', delaySeconds: 1 } }],
    ['would be over 250 KiB', { spec: { queueName: 'a', policy: 'x'.repeat(260_000) } }],
  ])('fall back to flat manifests if the check finds that %s', async (reason, damage) => {
    const { plan } = await graphOf(calling(beside(), 'name = "a"'));
    Object.assign(plan.groups[0].members[0], damage);
    const { graphs, plan: decided } = await decideGraphs({ plan }, loadGraphCheck);
    expect(graphs).toEqual([]);
    expect(decided.diagnostics).toMatchObject([{ code: 'graph-fallback', message: expect.stringContaining(reason) }]);
  });

  test('fall back to flat manifests if a collection is too long', async () => {
    const module = queue('shard', 'count = 1001', 'name = "q${count.index}"');
    const { graphs, diagnostics } = await graphsIn(project(calling(module, '')), WHERE);
    expect(graphs).toEqual([]);
    expect(diagnostics).toMatchObject([
      { code: 'graph-fallback', message: expect.stringContaining('at most 1000 times'), at: { file: 'main.tf' } },
    ]);
  });
});

test.each(['string', 'number'])('an unknown %s input fits an integer field', async (type) => {
  const module = `${MAIN}variable "size" { type = ${type} }
    resource "aws_autoscaling_group" "g" {\nname = var.name\nmin_size = var.size\nmax_size = 9\n}`;
  const files = calling(module, 'name = "a"\nsize = var.size');
  const { spec, schema } = await graphOf({ ...files, 'variables.tf': 'variable "size" {}' });
  const [, cast, field] = /^\$\{(int\()?schema\.spec\.([\w.]+)/.exec(spec('g').minSize);
  expect(field.split('.').reduce((parent, name) => parent[name], schema.spec)).toMatch(cast ? /^string/ : /^integer/);
});
