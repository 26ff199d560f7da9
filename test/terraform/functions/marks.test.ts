import { describe, expect, test } from 'vitest';
import { call } from '../../../src/eval/call.js';
import { asInput } from '../../../src/eval/operators.js';
import { resolve } from '../../../src/eval/resolve.js';
import { convert } from '../../../src/frontends/terraform/functions/convert.js';
import { BUILTINS } from '../../../src/frontends/terraform/functions/index.js';
import { fromJson, toJson } from '../../../src/model/json.js';
import { asSecret, listValue, mapValue, referenceValue, stringValue } from '../../../src/model/value.js';

const STRING = { is: 'string' } as const;

function asValue(given) {
  if (given?.is) return given;
  return Array.isArray(given) ? listValue(given.map(asValue)) : fromJson(given);
}

function invoke(name, ...args) {
  return call(BUILTINS.get(name), args.map(asValue));
}

const reference = (resource, attribute = 'id') => referenceValue({ resource, attribute }, resource);
const a = reference('a');
const b = reference('b');
const deployed = (value) => toJson(resolve(value, ({ resource }) => stringValue(`id-${resource}`)));

describe('references', () => {
  test.each([
    ['element', [[a, b], 2]],
    ['one', [[a]]],
    ['lookup', [mapValue([['k', a]]), 'k', b]],
    ['lookup', [{}, 'k', a]],
    ['coalesce', ['', a, 'other']],
    ['join', ['', [a]]],
    ['join', [',', [], [a]]],
    ['tostring', [a]],
    ['format', ['%s', a]],
  ])('%s gives the reference itself', (name, args) => {
    expect(invoke(name, ...args).refersTo).toEqual(a.refersTo);
  });

  test.each([
    ['concat', [[a], [b]]],
    ['flatten', [[[a], [[b]]]]],
    ['compact', [[a, '', b]]],
    ['slice', [['x', a, b], 1, 3]],
    ['coalescelist', [[], [a, b]]],
    ['reverse', [[b, a]]],
    ['tolist', [[a, b]]],
  ])('%s gives a list of them', (name, args) => {
    expect(invoke(name, ...args).items.map((item) => item.refersTo)).toEqual([a.refersTo, b.refersTo]);
  });
});

describe('what an unknown could change waits for it', () => {
  const optional = reference('c', 'description');

  test.each([
    ['coalesce', [optional, 'other'], 'id-c'],
    ['compact', [[optional, '']], ['id-c']],
    ['flatten', [[optional]], ['id-c']],
    ['distinct', [[a, 'id-a']], ['id-a']],
    ['contains', [[a], 'id-a'], true],
    ['length', [invoke('toset', [a, 'id-a'])], 1],
    ['tolist', [invoke('toset', [b, a])], ['id-a', 'id-b']],
    ['zipmap', [[a], [1]], { 'id-a': 1 }],
    ['lookup', [{ 'id-a': 1 }, a, 2], 1],
    ['join', [',', [a, b]], 'id-a,id-b'],
    ['join', [',', [a], ['']], 'id-a,'],
    ['tostring', [reference('c', 'port')], 'id-c'],
    ['format', ['%5s', a], ' id-a'],
    ['jsonencode', [[a]], '["id-a"]'],
  ])('%s', (name, args, expected) => {
    const result = invoke(name, ...args);
    expect(result.is).toBe('unknown');
    expect(result.refersTo).toBeUndefined();
    expect(deployed(result)).toEqual(expected);
  });

  test('a set that is converted to a list', () => {
    const list = convert(invoke('toset', [b, a]), { is: 'list', element: STRING });
    expect(list.is).toBe('unknown');
    expect(deployed(list)).toEqual(['id-a', 'id-b']);
  });
});

describe('secrets', () => {
  const secret = asSecret(stringValue('hunter2'));

  test('stay on the item that is secret', () => {
    expect(invoke('element', [secret, 'open'], 0).secret).toBe(true);
    expect(invoke('element', [secret, 'open'], 1).secret).toBeUndefined();
    expect(invoke('flatten', [asSecret(fromJson([['x']])), 'open']).items.map((item) => item.secret)).toEqual([
      true,
      undefined,
    ]);
  });

  test.each([
    ['zipmap', [[secret], [1]]],
    ['contains', [[secret], 'guess']],
    ['format', ['%s!', secret]],
  ])('spread through %s', (name, args) => {
    expect(invoke(name, ...args).secret).toBe(true);
  });

  test('are not quoted by errors', () => {
    expect(() => invoke('cidrhost', secret, 1)).toThrow('a function refused an argument that holds a secret');
  });
});

test('a plain format is a concatenation that a graph can repeat', () => {
  const name = asInput('module.app', 'name', stringValue('web'));
  expect(invoke('format', '%s-logs', name)).toMatchObject({
    value: 'web-logs',
    from: { operator: 'concat', args: [name, { value: '-logs' }] },
  });
  expect(invoke('format', '%5s', name).from.operator).toBe('opaque');
});

test.each(['timestamp', 'plantimestamp', 'uuid', 'bcrypt'])('%s is never known', (name) => {
  expect(invoke(name)).toMatchObject({ is: 'unknown', why: { cause: 'impure' } });
});

test('optional attributes take their defaults, at every depth', () => {
  const object = (attributes) => ({ is: 'object', attributes: new Map(Object.entries(attributes)) });
  const inner = object({ port: { type: STRING, optional: true, default: fromJson(80) } });
  const type = object({
    name: { type: STRING },
    note: { type: STRING, optional: true },
    listener: { type: inner, optional: true, default: fromJson({}) },
  });
  expect(toJson(convert(fromJson({ name: 1, listener: null, extra: true }), type))).toEqual({
    name: '1',
    note: null,
    listener: { port: '80' },
  });
  expect(() => convert(fromJson({}), type)).toThrow('the attribute "name" is required');
});

test.each([
  ['format', ['%999999999s', 'a']],
  ['indent', [1e9, 'a\nb']],
  ['replace', ['a'.repeat(5000), 'a', 'b'.repeat(5000)]],
  ['setproduct', Array(7).fill([1, 2, 3, 4, 5, 6, 7, 8])],
  ['jsondecode', ['['.repeat(100_000)]],
  ['tonumber', ['1e999999999']],
  ['yamldecode', [`- &a0 [1]\n${Array.from({ length: 30 }, (_, n) => `- &a${n + 1} [*a${n}, *a${n}]\n`).join('')}`]],
])('%s stops at a limit', (name, args) => {
  expect(() => invoke(name, ...args)).toThrow(/limit/);
});

test("OpenTofu's own functions", () => {
  expect(invoke('cidrcontains', '10.0.0.0/8', '10.1.0.0/16').value).toBe(true);
  expect(invoke('cidrcontains', '10.0.0.0/16', '10.1.0.1').value).toBe(false);
  expect(invoke('urldecode', 'a+b%2F%C3%A9').value).toBe('a b/é');
  expect(invoke('base64gunzip', 'H4sIAAAAAAAAAytJLS4BAAx+f9gEAAAA').value).toBe('test');
});
