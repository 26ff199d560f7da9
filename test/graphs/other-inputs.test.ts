// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's templates
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compile.js';
import { state } from '../plan/support.js';
import { project } from '../support/project.js';
import { comparable, expand, refusals } from './expand.js';
import { graphOf, WHERE } from './support.js';

const block = (type: string, name: string, ...lines: string[]) =>
  `resource "${type}" "${name}" {\n${lines.join('\n')}\n}\n`;
const queue = (...lines: string[]) => block('aws_sqs_queue', 'job', ...lines);
const role = (description: string, ...lines: string[]) =>
  block(
    'aws_iam_role',
    'job',
    'name = var.name',
    'assume_role_policy = "{}"',
    `description = ${description}`,
    ...lines,
  );
const attachment = (...lines: string[]) =>
  block('aws_iam_role_policy_attachment', 'job', 'policy_arn = "arn:aws:iam::aws:policy/A"', ...lines);

const COUNTED = ['count = var.x', 'name = "${var.name}-${count.index}"'];
const QUEUES = queue(...COUNTED);
const KEYED_QUEUES = queue('for_each = toset(var.x)', 'name = "${var.name}-${each.key}"');
const NAMED_QUEUE = queue('name = "job-${var.x}"');
const BUCKET = block('aws_s3_bucket', 'logs', 'bucket = var.x');
const READS_X = 'path = "/${jsonencode(var.x)}/"';
const statement = (...lines: string[]) =>
  `data "aws_iam_policy_document" "d" {\nstatement {\n${lines.join('\n')}\n}\n}\n${role('data.aws_iam_policy_document.d.json', READS_X)}`;
const SET = 'type = set(string)';
const roles = (description: string) =>
  block(
    'aws_iam_role',
    'job',
    'count = var.x',
    'name = "role-${count.index}"',
    'assume_role_policy = "{}"',
    `description = ${description}`,
  );

/** A call of a module with the inputs `name` and `x`. */
function files(body: string, inputs: object, variable = '') {
  const lines = Object.entries(inputs).map(([name, json]) => `${name} = ${JSON.stringify(json)}`);
  const spare = block('aws_sqs_queue', 'spare', 'name = "${var.name}-spare"');
  return {
    'main.tf': `module "call" {\nsource = "./service"\n${lines.join('\n')}\n}`,
    'service/main.tf': `variable "name" {}\nvariable "x" {\n${variable}\n}\n${spare}${body}`,
    ...(body.includes('./inner') && { 'service/inner/main.tf': `variable "name" {}\n${queue('name = var.name')}` }),
  };
}

describe('a new instance', () => {
  test.each<[string, string, unknown, unknown, string?]>([
    ['joins a set in order', role('join(",", var.x)'), ['a', 'b'], ['z', 'c'], SET],
    ['counts the items of a set once', role('"n${length(var.x)}"'), ['a', 'b'], ['z', 'z'], SET],
    ['takes the first item of a set', role('tolist(var.x)[0]'), ['a', 'b'], ['z', 'c'], SET],
    ["builds an ARN that was a sibling's by chance", BUCKET + role('"arn:aws:s3:::${var.name}"'), 'old', 'logs'],
    ['does so in a document', BUCKET + role('jsonencode({ R = ["arn:aws:s3:::${var.name}"] })'), 'old', 'logs'],
    ['pairs members by index', QUEUES + roles('aws_sqs_queue.job[count.index].arn'), 2, 3],
    ['pairs them through a splat', QUEUES + roles('element(aws_sqs_queue.job[*].arn, count.index)'), 2, 3],
    ['folds by index', roles('"d"') + attachment('count = var.x', 'role = aws_iam_role.job[count.index].name'), 2, 3],
    ['folds by name', role('var.x') + attachment('role = var.name'), 'a', 'b'],
    ["tests a sibling's name", NAMED_QUEUE + role('endswith(aws_sqs_queue.job.name, "z") ? "z" : "y"'), 'a', 'z'],
    [
      'lists all the members of a collection',
      block('aws_iam_policy', 'job', ...COUNTED, 'policy = "{}"') +
        role('"d"', 'managed_policy_arns = aws_iam_policy.job[*].arn'),
      2,
      3,
    ],
  ])('%s', async (_, body, before, x, variable) => {
    const { rgd } = await graphOf(files(body, { name: 'old', x: before }, variable));
    const { plan } = await compile({
      directory: project(files(body, { name: 'new', x }, variable)),
      ...WHERE,
      flat: true,
    });
    const spec = { name: 'new', x, context: WHERE, create: true };
    expect(refusals(rgd, spec)).toEqual([]);
    expect(comparable(expand(rgd, { metadata: { name: 'new' }, spec }, plan.objects))).toEqual(
      comparable(plan.objects),
    );
  });

  // In each, a template reads the input too, which says nothing of the place that was settled ahead.
  test.each<[string, string, unknown, unknown]>([
    ['an argument that was off', queue('name = var.x ? "a.fifo" : "a"', 'fifo_queue = var.x'), false, true],
    [
      'a block that was off',
      block('aws_s3_bucket', 'b', 'bucket = "b-${var.x}"', 'versioning { enabled = var.x }'),
      false,
      true,
    ],
    [
      'a number that meant none',
      block('aws_cloudwatch_log_group', 'g', 'name = "g${var.x}"', 'retention_in_days = var.x'),
      0,
      7,
    ],
    ['whether a text is empty', role('length(var.x) > 0 ? "set" : null', 'path = "/a${var.x}/"'), 'a', ''],
    ['how long a text is', role('length(var.x) > 1 ? "long" : null', 'path = "/a${var.x}/"'), 'ab', 'a'],
    [
      'a setting that the CRD lacks',
      block('aws_cloudwatch_log_group', 'g', 'name = "g${var.x}"', 'deletion_protection_enabled = var.x'),
      false,
      true,
    ],
    ['what coalesce chose', role('coalesce(var.x, aws_sqs_queue.spare.arn)', READS_X), '', 'other'],
    ['what try chose', role('try(var.x[1], aws_sqs_queue.spare.arn)', READS_X), ['a'], ['a', 'b']],
    ['whether try finds a member', QUEUES + role('try(aws_sqs_queue.job[1].arn, "none")'), 1, 2],
    ['whether can finds a member', QUEUES + role('can(aws_sqs_queue.job[1].arn) ? "yes" : "no"'), 1, 2],
    ["a statement's empty effect", statement('effect = var.x', 'actions = ["s3:*"]'), '', 'Deny'],
    ['the duplicates in a statement', statement('resources = [var.x, "a"]'), 'a', 'b'],
    ['a calculated index', QUEUES + roles('aws_sqs_queue.job[count.index % 2].arn'), 2, 3],
    ['the length of a block', QUEUES + role('"n${length(aws_sqs_queue.job)}"'), 2, 3],
    ['the keys of a block', KEYED_QUEUES + role('join(",", keys(aws_sqs_queue.job))'), ['a'], ['a', 'b']],
    ['a loop over a block', QUEUES + role('join(",", [for one in aws_sqs_queue.job : "q"])'), 2, 3],
    [
      'a block that repeats with another',
      KEYED_QUEUES + block('aws_sns_topic', 't', 'for_each = aws_sqs_queue.job', 'name = "t-${each.key}"'),
      ['a'],
      ['a', 'b'],
    ],
    [
      'the length of a module',
      `module "q" {\nsource = "./inner"\n${COUNTED.join('\n')}\n}\n${role('"n${length(module.q)}"')}`,
      2,
      3,
    ],
    ["a function of a sibling's name", NAMED_QUEUE + role('substr(aws_sqs_queue.job.name, 0, 6)'), 'a', 'longer'],
    [
      'a text with an ARN in it',
      NAMED_QUEUE + role('format("%s %q", aws_sqs_queue.job.arn, var.x)', 'path = "/${var.x}/"'),
      'a',
      'b',
    ],
    [
      "the body of a template's loop",
      role('"%{ for one in [var.name] }${var.x}%{ endfor }"', 'path = "/${var.x}/"'),
      'a',
      'b',
    ],
    ['a failed try', role('try("at ${index(var.x, "b")}", "none")', 'path = "/${var.x[0]}/"'), ['a'], ['b']],
    [
      'a folded resource that is switched with another',
      queue('count = var.x ? 1 : 0', 'name = "a"') +
        role('"d"') +
        attachment('count = var.x ? 1 : 0', 'role = aws_iam_role.job.name'),
      true,
      false,
    ],
    [
      'the member that a resource is folded into',
      role('"d${var.x}"') +
        block('aws_iam_role', 'other', 'name = "other"', 'assume_role_policy = "{}"') +
        attachment('role = var.x ? aws_iam_role.job.name : aws_iam_role.other.name'),
      true,
      false,
    ],
  ])('is refused an input that would change %s', async (_, body, before, after) => {
    const { rgd } = await graphOf(files(body, { name: 'old', x: before }));
    const refused = (x: unknown) => refusals(rgd, { name: 'old', x, context: WHERE, create: true });
    expect([refused(before), refused(after)]).toEqual([[], [expect.stringContaining('spec.x')]]);
  });

  test.each(['length(%) == 0', 'length(%) <= 0', '0 == length(%)'])(
    "is still taken once state gives the sibling's ARN in %s",
    async (condition) => {
      const isOff = condition.replace('%', 'var.name');
      const policy = `redrive_policy = ${isOff} ? null : jsonencode({ deadLetterTargetArn = var.name, maxReceiveCount = 4 })`;
      const arn = `arn:aws:sqs:${WHERE.region}:${WHERE.account}:old-spare`;
      const [spare, job] = state({
        'aws_sqs_queue.spare': { name: 'old-spare', arn },
        'aws_sqs_queue.job': {
          name: 'job',
          redrive_policy: JSON.stringify({ deadLetterTargetArn: arn, maxReceiveCount: 4 }),
        },
      }).resources;
      const { rgd } = await graphOf({
        ...files('module "q" {\nsource = "./inner"\nname = aws_sqs_queue.spare.arn\n}', { name: 'old', x: 0 }),
        'service/inner/main.tf': `variable "name" {}\n${queue('name = "job"', policy)}`,
        'terraform.tfstate': {
          version: 4,
          resources: [
            { ...spare, module: 'module.call' },
            { ...job, module: 'module.call.module.q' },
          ],
        },
      });
      expect(refusals(rgd, { name: 'new', context: WHERE, create: true })).toEqual([]);
    },
  );

  test('is refused where a function hides an input in a made-up name', async () => {
    const body = block('random_id', 'r', 'byte_length = 2') + queue('name = lower("${var.x}-${random_id.r.hex}")');
    const { schema } = await graphOf(files(body, { name: 'old', x: 'a' }));
    expect(schema.spec.create).toContain('the inputs do not give job its queueName');
  });

  test('is refused where the module has a setting that the CRD lacks', async () => {
    const body = block('aws_cloudwatch_log_group', 'g', 'name = var.name', 'log_group_class = var.x');
    const { schema } = await graphOf(files(body, { name: 'old', x: 'INFREQUENT_ACCESS' }));
    expect(schema.spec.create).toContain('it lacks the log_group_class of aws_cloudwatch_log_group');
  });

  test('is told where leaving an input out does not give the default', async () => {
    const given = files(queue('name = var.name', 'delay_seconds = var.x'), { name: 'a', x: null }, 'default = 5');
    const { schema } = await graphOf({ ...given, 'more.tf': 'module "b" {\nsource = "./service"\nname = "b"\n}' });
    expect(schema.spec.x).toBe(`integer | description="Left out, it is null, and not the module's default."`);
  });
});

describe('a password that the source does not mark is in no graph or instance', () => {
  const secret = (text: string) =>
    block('aws_secretsmanager_secret', 's', 'count = var.x != "" ? 1 : 0', 'name = var.name') +
    block(
      'aws_secretsmanager_secret_version',
      's',
      'secret_id = aws_secretsmanager_secret.s[0].id',
      `secret_string = ${text}`,
    );

  test.each([
    ['if it is encoded', secret('base64encode(var.x)')],
    ['if JSON escapes it', secret('jsonencode({ key = var.x })')],
    [
      'if an output has it in a URL',
      `${role('"d"')}output "url" { value = "amqp://me:hunter2@\${aws_sqs_queue.spare.url}" }`,
    ],
  ])('%s', async (_, body) => {
    const { rgd, instances } = await graphOf(files(body, { name: 'old', x: 'hunter2&' }));
    expect(JSON.stringify([rgd, instances])).not.toContain('hunter2');
  });

  test('if it is in the default of a list', async () => {
    const body = `variable "passwords" {\ntype = list(string)\ndefault = ["hunter2"]\n}\n${role('"n${length(var.passwords)}"')}`;
    const { schema } = await graphOf(files(body, { name: 'old', x: 0, passwords: [] }));
    expect(schema.spec.passwords).toBe('[]string | required=true');
  });
});
