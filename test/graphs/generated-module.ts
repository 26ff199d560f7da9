// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Terraform's templates
import fc from 'fast-check';

const oneOf = fc.constantFrom;
const word = oneOf('a', 'Orders', 'x_y', 'true', '7');
const awkward = oneOf('plain', '', 'a "quoted" \\ one', '$${aws:username}', 'open $${', 'é <&>', '}{', "it's", '$');
const quoted = (text: string) => JSON.stringify(text);

const inputs = fc.record(
  {
    label: awkward.map(quoted),
    size: oneOf('null', '0', '30', '900'),
    flag: fc.boolean().map(String),
    other: fc.boolean().map(String),
    names: fc.uniqueArray(oneOf('red', 'Green', 'blue_1'), { maxLength: 3 }).map((names) => JSON.stringify(names)),
    tags: fc.dictionary(word, awkward, { maxKeys: 3 }).map((tags) => JSON.stringify(tags)),
    extra: oneOf('null', '"x"', '""'),
  },
  { requiredKeys: [] },
);

const VARIABLES = `
variable "name" { type = string }
variable "label" { default = "none" }
variable "size" {
  type    = number
  default = 10
}
variable "flag" { default = false }
variable "other" { default = true }
variable "names" {
  type    = list(string)
  default = []
}
variable "tags" {
  type    = map(string)
  default = {}
}
variable "extra" {
  type    = string
  default = null
}
`;

const condition = oneOf(
  'var.flag',
  '!var.other',
  'var.flag && var.other',
  'var.flag || var.label == "plain"',
  'var.extra != null',
  'length(var.names) > 1',
  'contains(var.names, "red")',
  'can(regex("^a", var.label))',
);

const { text } = fc.letrec<{ text: string }>((tie) => ({
  text: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(awkward.map(quoted), oneOf('var.name', 'var.label', 'aws_sqs_queue.base.arn', 'aws_sqs_queue.base.name')),
    oneOf('coalesce(var.extra, var.name)', 'try(var.names[1], "none")', 'lookup(var.tags, "a", var.name)'),
    oneOf('join("+", var.names)', 'md5(var.label)', 'tostring(length(var.tags) * 2)', 'jsonencode(var.tags)'),
    fc.tuple(tie('text'), tie('text')).map(([a, b]) => `"\${${a}}-\${${b}}"`),
    fc.tuple(condition, tie('text'), tie('text')).map(([test, a, b]) => `(${test} ? ${a} : ${b})`),
    fc.tuple(oneOf('lower', 'upper', 'trimspace'), tie('text')).map(([name, arg]) => `${name}(${arg})`),
  ),
}));

const tags = fc.oneof(
  oneOf('null', 'var.tags', '{ for name in var.names : name => var.name }'),
  text.map((value) => `{ Own = ${value} }`),
  text.map((value) => `merge({ Own = ${value} }, var.tags)`),
  fc.tuple(condition, text).map(([test, value]) => `merge(var.tags, ${test} ? { a = ${value} } : {})`),
);

const repetition = fc.oneof(
  fc.constant({ meta: '', key: '"only"', all: (address) => `[${address}]` }),
  condition.map((test) => ({ meta: `count = ${test} ? 1 : 0`, key: '"maybe"', all: (address) => address })),
  fc.constant({ meta: 'count = length(var.names)', key: 'var.names[count.index]', all: (address) => address }),
  fc.constant({ meta: 'for_each = toset(var.names)', key: 'each.key', all: (address) => `values(${address})` }),
);

const declaration = fc.record({
  type: oneOf('queue', 'role'),
  repetition,
  tags,
  text,
  delay: fc.oneof(
    oneOf('null', '5', 'var.size'),
    condition.map((test) => `${test} ? var.size : null`),
  ),
  refers: fc.boolean(),
});

function moduleText(declarations) {
  let earlier = '[aws_sqs_queue.base.arn]';
  const blocks = declarations.map(({ type, repetition, tags, text, delay, refers }, index) => {
    const name = `"\${var.name}-${index}-\${${repetition.key}}"`;
    const policy = `jsonencode({ Statement = [{ Sid = ${text}, Resource = ${refers ? earlier : '"*"'} }] })`;
    const [resource, ...lines] =
      type === 'queue'
        ? ['aws_sqs_queue', `delay_seconds = ${delay}`, `policy = ${policy}`]
        : ['aws_iam_role', `description = ${text}`, `assume_role_policy = ${policy}`];
    earlier = `${repetition.all(`${resource}.r${index}`)}[*].arn`;
    const body = [repetition.meta, `name = ${name}`, `tags = ${tags}`, ...lines].join('\n');
    return `resource "${resource}" "r${index}" {\n${body}\n}\n`;
  });
  return `${VARIABLES}\nresource "aws_sqs_queue" "base" { name = var.name }\n
resource "aws_sqs_queue" "spare" { name = "\${var.name}-spare" }\n${blocks.join('\n')}`;
}

function callsText(name: string, given: readonly object[], prefix: string): string {
  const calls = given.map((values, index) => {
    const lines = Object.entries(values).map(([input, value]) => `${input} = ${value}`);
    return `module "${prefix}${index}" {\nsource = "./${name}"\nname = "${prefix}${index}"\n${lines.join('\n')}\n}\n`;
  });
  return calls.join('\n');
}

/** A Terraform project that calls one module a few times. `name` is the module's folder. */
export function generatedProject(name: string) {
  const calls = fc.array(inputs, { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.array(declaration, { minLength: 1, maxLength: 4 }), calls).map(([declarations, given]) => ({
    [`${name}/main.tf`]: moduleText(declarations),
    'main.tf': callsText(name, given, name),
  }));
}

/** Two projects with one module. Each call of the second has a new name, and one input that the first call may not. */
export function projectAndNewCalls() {
  const others = fc.array(inputs, { minLength: 3, maxLength: 3 });
  const calls = fc.array(inputs, { minLength: 1, maxLength: 3 });
  const declarations = fc.array(declaration, { minLength: 1, maxLength: 2 });
  return fc.tuple(declarations, calls, others).map(([blocks, given, changes]) => {
    const changed = changes.flatMap(Object.entries).map(([input, value]) => ({ ...given[0], [input]: value }));
    const module = { 'generated/main.tf': moduleText(blocks) };
    return {
      existing: { ...module, 'main.tf': callsText('generated', given, 'old') },
      fresh: { ...module, 'main.tf': callsText('generated', [given[0], ...changed], 'new') },
    };
  });
}
