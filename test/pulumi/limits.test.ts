import { readdirSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDeployments } from '../../src/deployments/index.js';
import { loadPulumi } from '../../src/frontends/pulumi/index.js';
import { frontendInput, project } from '../support/project.js';
import { python, read, resultOf, typescript } from './support.js';

test('a program that would write a file does not', async () => {
  const target = project({});
  const file = JSON.stringify(path.join(target, 'written'));
  const script = await read(typescript(`require("fs").writeFileSync(${file}, "x"); new aws.sqs.Queue("q")`));
  const code = await read(python(`open(${file}, "w").write("x")\naws.sqs.Queue("q")`));
  expect([script.resources.length, code.resources.length, readdirSync(target)]).toEqual([1, 1, []]);
});

test('only files in the scanned directory are read, and only while they cannot have changed', async () => {
  const outside = JSON.stringify(path.join('..', path.basename(project({ 'a.txt': 'outside' })), 'a.txt'));
  const code = `const fs = require("fs"); const result = [fs.readFileSync("a.txt", "utf8"), fs.readFileSync(${outside}, "utf8")];
    fs.writeFileSync("a.txt", ""); result.push(fs.readFileSync("a.txt"));`;
  expect(await resultOf(typescript, code, { 'a.txt': 'inside' })).toEqual(['inside', '?', '?']);
});

test.each([
  ['an endless loop', typescript('while (true) {}')],
  ['an endless Python loop', python('while True:\n  pass')],
  ['endless recursion', python('def f():\n  f()\nf()')],
  ['a huge range', python('range(10 ** 12)')],
  ['a list that doubles', typescript('let a = [1]; for (;;) a = [...a, ...a]')],
  ['a tree that doubles', typescript('let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; JSON.stringify(a)')],
  ['deep brackets', typescript(`${'['.repeat(5000)}${']'.repeat(5000)}`)],
  ['deep Python brackets', python(`${'['.repeat(5000)}${']'.repeat(5000)}`)],
  [
    'components without end',
    typescript('class C extends pulumi.ComponentResource { constructor() { new C() } } new C()'),
  ],
  ['an alias that holds itself', typescript('', { 'Pulumi.dev.yaml': 'config: &a [*a]' })],
])('%s is refused', async (_, files) => {
  const { diagnostics, deployments: roots } = await read(files);
  expect(diagnostics[0]).toMatchObject({ severity: 'error', code: 'limit-exceeded' });
  expect(roots[0].incomplete).not.toEqual([]);
});

test.each([
  ['const result = /^(a+)+$/.test("a".repeat(50) + "!")', false],
  ['const result = "a".repeat(1e9)', '?'],
  ['const result = { a: 1 }; result.self = result', { a: 1, self: '?' }],
  ['const result = Object.keys(JSON.parse(\'{"__proto__": 1}\'))', ['__proto__']],
  ['const result = "".constructor.constructor("return 1")()', '?'],
])('%s does no harm', async (code, expected) => {
  expect(await resultOf(typescript, code)).toEqual(expected);
});

test('ten thousand resources are read', async () => {
  const code =
    'const all = []; for (let i = 0; i < 10000; i++) all.push(new aws.sqs.Queue(`q${i}`, { policy: JSON.stringify([all[i - 1]?.arn]) }))';
  const { resources } = await read(typescript(code));
  expect(new Set(resources.map(({ id }) => id)).size).toBe(10_000);
});

const SHARED = [
  '#[#]',
  '#(#)',
  '#(#, #)',
  '[#, #]',
  '(# + #)',
  '(# * #)',
  '(# % #)',
  '(# == #)',
  '(# in #)',
  '{"k": #}',
  '#.apply(#)',
  '#.k',
  '#.join(#)',
  '#.get(#, #)',
  '#.replace(#, #)',
  '#.pop()',
];
const LANGUAGES = [
  {
    language: typescript,
    setup:
      'let a = [1], o = { k: a }, u = process.env.U, r = new aws.sqs.Queue("r"), n = null, f = (x) => x; class C extends pulumi.ComponentResource { constructor(x, args) { super("t", x); this.k = args.k } }',
    forms: [
      ...SHARED,
      '(# ? # : #)',
      '(# ?? #)',
      '({ ...#, [#]: # })',
      '[...#]',
      '((x) => #)',
      '#.map(#)',
      '#.push(#)',
      '`${#}`',
      'JSON.stringify(#)',
      'Object.entries(#)',
      'new C(#, #)',
      'new aws.s3.Bucket(#, { versioning: #, policy: # }, #)',
      'new aws.Provider("p", #)',
      'aws.iam.getPolicyDocument(#)',
    ],
    statements: [
      'x = #;',
      'if (#) { o = # } else { throw # }',
      'for (const x of #) { if (#) break; a = # }',
      '[a, o] = #;',
      'o[#] = #;',
      'try { (#) } catch { (#) }',
    ],
  },
  {
    language: python,
    setup: 'import os\na = [1]; o = {"k": a}; u = os.getenv("U"); r = aws.sqs.Queue("r"); n = None; f = lambda x: x',
    forms: [
      ...SHARED,
      '(# if # else #)',
      '(# or #)',
      '{**#, #: #}',
      '[# for x in # if #]',
      '#[#:#]',
      '#.format(#)',
      '#.update(#)',
      'sorted(#)',
      'dict(#)',
      'zip(#, #)',
      'len(#)',
      'json.dumps(#)',
      'f(*#, **#)',
      'aws.s3.Bucket(#, tags=#, opts=#)',
    ],
    statements: ['x = #', 'if #:\n  o = #', 'for x, y in #:\n  a += #', 'a, *o = #', 'o[#] = #', 'del o[#]'],
  },
];

test.each(LANGUAGES)(
  'arbitrary programs never crash the interpreter (%#)',
  async ({ language, setup, forms, statements }) => {
    const fill = (templates, part) =>
      fc
        .tuple(fc.constantFrom(...templates), part, part, part, part)
        .map(([template, ...parts]) => template.replace(/#/g, () => parts.pop()));
    let expression = fc.constantFrom('a', 'o', 'u', 'r', 'r.arn', 'n', 'f', '(1)', '(-2.5)', '"k"', 'aws');
    for (let depth = 0; depth < 3; depth++) expression = fc.oneof(expression, fill(forms, expression));

    const directory = project(language(''));
    const input = frontendInput(directory);
    const readText = input.workspace.readText.bind(input.workspace);
    const property = fc.asyncProperty(
      fc.array(fill(statements, expression), { minLength: 1, maxLength: 6 }),
      async (lines) => {
        const files = language([setup, ...lines].join('\n'));
        input.workspace.readText = (file) => files[file] ?? readText(file);
        const { deployments: roots, resources, diagnostics } = await readDeployments([loadPulumi], input);
        const isRefused = diagnostics.some(({ code }) => code === 'syntax-error');
        expect([roots.length, isRefused || resources[0].name]).toEqual([1, isRefused || 'r']);
      },
    );
    await fc.assert(property, { seed: 9, numRuns: Number(process.env.FUZZ_RUNS ?? 500) });
  },
);
