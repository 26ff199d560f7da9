import { parse } from '@cdktf/hcl2json';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EvaluationError } from '../../src/eval/call.js';
import { evaluateConstant } from '../../src/frontends/terraform/constant.js';
import { parseJsonConfiguration } from '../../src/frontends/terraform/syntax/json.js';
import { parseNative } from '../../src/frontends/terraform/syntax/native.js';
import { InputError } from '../../src/model/diagnostic.js';
import { plain } from './support.js';

const SAMPLE = `# comment { "
resource "a" "one" { /* } */ x = 1 }
resource a two {
  text = <<-EOT
    resource "not" "a_block" {
    \${"}"}
  EOT
  list = [for k, v in { a = 1 } : "%{ if v > 0 ~}\${k}%{ endif }" if v != null] // }
  inner {
    deep "label" {}
  }
  inner {}
}
data "b" "c" {
  y = z[*].id
}
`;

function outcomeOf(action) {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.diagnostic;
    throw error;
  }
}

describe('expressions that other parsers get wrong', () => {
  test.each([
    ['true ? 1 : false ? 2 : 3', 1],
    ['1e3', 1000],
    ['10 - 2 - 3 * 2 % 4', 6],
    ['{\n x = 1\n ("k") = 2\n}', { x: 1, k: 2 }],
    ['[for k in ["a"] : { (k) = 1, k = 2, "${k}b" = 3 }]', [{ a: 1, k: 2, ab: 3 }]],
    ['"${"$"}${"{b}"}"', '${b}'],
    ['"$${a} %%{b} $ % $$"', '${a} %{b} $ % $$'],
    ['"\\u00e9\\n\\"\\\\"', 'é\n"\\'],
    ['"${1} ${2}"', '1 2'],
    ['"a ${~ "b" ~} c"', 'abc'],
    ['"${[1]}"', [1]],
    ['<<-E\n    a\n\n      ${"b"}\n  E\n', 'a\n\n  b\n'],
    ['<<E\n%{ for x in [1, 2] ~}\n ${x}\\n\n%{ endfor ~}\nE', ' 1\\n\n 2\\n\n'],
    ['tostring(9007199254740993)', '9007199254740993'],
    ['[{ a = [1, 2] }].0.a.1', 2],
    ['[{ a = [1] }, { a = [2] }][*].a[0]', [1, 2]],
    ['[{ a = [1] }, { a = [2] }].*.a[0]', [1]],
    ['{ for x in [1, 2] : "k" => x... }', { k: [1, 2] }],
    ['max([1, 5]...)', 5],
  ])('%j', (source, expected) => {
    expect(plain(evaluateConstant(source))).toEqual(expected);
  });

  test('null cannot be part of a string', () => {
    expect(() => evaluateConstant('"x${null}"')).toThrow(EvaluationError);
  });
});

test.each([
  ['a = 1 b = 2', 1],
  ['a = 1\na = 2', 2],
  ['\nb {\n  a = 1\n', 2],
  ['\na = "hunter2\n"', 2],
  ['a = "hunter2\\q"', 1],
  ['\n\na = <<E\nhunter2', 3],
  ['a = "%{ if true }hunter2"', 1],
  ['a = [\n1\n2]', 3],
  ['a = 1 +\n2', 1],
  ['/* hunter2', 1],
])('%j is refused at its line, without being quoted', (source, line) => {
  const diagnostic = outcomeOf(() => parseNative(source, 'x.tf'));
  expect(diagnostic).toMatchObject({ code: 'syntax-error', at: { file: 'x.tf', line } });
  expect(diagnostic.message).not.toContain('hunter2');
});

test.each(['[', '(', '{a=', '!', '"${', 'f(', 'true?1:', 'a['])('%s nested without end meets the limit', (opener) => {
  expect(outcomeOf(() => parseNative(`a = ${opener.repeat(50_000)}`, 'x.tf')).code).toBe('limit-exceeded');
});

test('blocks and JSON meet the limit too', () => {
  expect(outcomeOf(() => parseNative('b {\n'.repeat(50_000), 'x.tf')).code).toBe('limit-exceeded');
  expect(outcomeOf(() => parseJsonConfiguration('['.repeat(50_000), 'x.tf.json')).code).toBe('limit-exceeded');
});

test('hcl2json finds the same blocks and arguments', async () => {
  const ours = ({ attributes, blocks }) => [
    ...attributes.keys(),
    ...blocks.flatMap(({ type, labels, body }) => ['', ...ours(body)].map((rest) => [type, ...labels, rest].join('/'))),
  ];
  const theirs = (json) =>
    Object.entries(json).flatMap(([name, child]) => {
      if (typeof child !== 'object') return [name];
      const inner = Array.isArray(child) ? child.flatMap((body) => ['', ...theirs(body)]) : theirs(child);
      return inner.map((rest) => `${name}/${rest}`);
    });
  expect(ours(parseNative(SAMPLE, 'x.tf')).sort()).toEqual(theirs(await parse('x.tf', SAMPLE)).sort());
});

test('damaged files parse or are refused with a line, and never crash', () => {
  const json = JSON.stringify({
    resource: { aws_a: { b: { c: '${d[0]}', e: { f: [1, null] }, depends_on: ['g.h'] } } },
  });
  const token = fc.constantFrom(...'{}[]()"\\$%~<-.*,:=?#/\n1e', '${', '%{', 'for ', '<<EOT\n', '...', '');
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), token), { minLength: 1, maxLength: 4 });
  const damage = (text, changes) =>
    changes.reduce((current, [place, cut, insert]) => {
      const at = place % current.length;
      return current.slice(0, at) + insert + current.slice(at + cut);
    }, text);

  const property = fc.property(edits, (changes) => {
    for (const [parser, original] of [
      [parseNative, SAMPLE],
      [parseJsonConfiguration, json],
    ]) {
      const text = damage(original, changes);
      expect(outcomeOf(() => parser(text, 'x'))?.at.line ?? 1).toBeLessThanOrEqual(text.split('\n').length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
