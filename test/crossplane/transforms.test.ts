import { describe, expect, it } from 'vitest';
import { readField } from '../../src/frontends/crossplane/composition/field-path.js';
import { applyPatch } from '../../src/frontends/crossplane/composition/patches.js';
import { fromJson, jsonText, parseJsonIfValid } from '../../src/model/json.js';
import { adopt, composition, definition, instance, managed, manifests, pipeline } from './support.js';

// The results are worked out from transforms.go and patches.go of function-patch-and-transform, and Go's fmt.
// The digests are those that sha1sum, sha256sum and zlib give.

const FAILS = Symbol('fails');
const asValue = (json: unknown) => fromJson(parseJsonIfValid(JSON.stringify(json)));

function patched(patch: object, input: unknown, isFunction: boolean, old?: unknown): unknown {
  const source = { read: (path) => readField(asValue({ input, other: 'b' }), path) };
  const whole = asValue({ fromFieldPath: 'input', toFieldPath: 'output', ...patch });
  const { object, problem } = applyPatch(whole, source, asValue({ output: old }), isFunction);
  return problem ? FAILS : JSON.parse(jsonText(readField(object, ['output'])));
}

const text = (type: string, settings: object) => ({ type: 'string', string: { type, ...settings } });
const format = (fmt: string) => text('Format', { fmt });
const conversion = (convert: string) => text('Convert', { convert });
const convert = (toType: string, as?: string) => ({ type: 'convert', convert: { toType, format: as } });
const math = (type: string, settings: object) => ({ type: 'math', math: { type, ...settings } });
const match = (settings: object) => {
  const patterns = [
    { type: 'literal', literal: 'eu', result: 'exact' },
    { type: 'regexp', regexp: 'eu', result: 'partial' },
  ];
  return { type: 'match', match: { patterns, ...settings } };
};

describe.each([
  ['natively', false],
  ['in the function', true],
])('a transform %s', (_, isFunction) => {
  it.each([
    ['a', [format('x-%s-100%%')], 'x-a-100%'],
    ['a', [format('%[1]s%[1]s')], 'aa'],
    ['abc', [format('%.2s|')], 'ab|'],
    ['a', [format('%-3s|')], 'a  |'],
    ['a"', [format('%q')], '"a\\""'],
    [true, [format('%t')], 'true'],
    [7, [format('%v')], '7'],
    [7, [convert('int64'), format('%03d')], '007'],
    [7, [format('%s')], FAILS],
    ['a', [format('%d')], FAILS],
    ['a', [format('plain')], FAILS],
    [['a', 'b'], [format('%v')], '[a b]'],
    ['aß', [conversion('ToUpper')], 'Aß'],
    ['AB', [conversion('ToLower')], 'ab'],
    ['abc', [conversion('ToBase64')], 'YWJj'],
    ['YWJj', [conversion('FromBase64')], 'abc'],
    ['YWJ', [conversion('FromBase64')], FAILS],
    [{ b: '<', a: 1 }, [conversion('ToJson')], '{"a":1,"b":"\\u003c"}'],
    ['abc', [conversion('ToSha1')], 'a9993e364706816aba3e25717850c26c9cd0d89d'],
    ['abc', [conversion('ToSha256')], 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'],
    ['abc', [conversion('ToAdler32')], '38600999'],
    ['aab', [text('TrimPrefix', { trim: 'a' })], 'ab'],
    ['abb', [text('TrimSuffix', { trim: 'b' })], 'ab'],
    ['id-42', [text('Regexp', { regexp: { match: '-(\\d+)', group: 1 } })], '42'],
    ['id', [text('Regexp', { regexp: { match: '\\d' } })], FAILS],
    ['a.b.c', [text('Replace', { replace: { search: '.', replace: '$&' } })], 'a$&b$&c'],
    [['a', 1], [text('Join', { join: { separator: ',' } })], 'a,1'],
    ['a', [{ type: 'map', map: { a: { b: 1 } } }], { b: 1 }],
    ['z', [{ type: 'map', map: { a: 1 } }], FAILS],
    ['a', [{ type: 'map', map: { a: 1 } }, format('%d')], FAILS],
    ['eu', [match({})], 'exact'],
    ['in-eu', [match({})], 'partial'],
    ['us', [match({ fallbackValue: 'other' })], 'other'],
    ['us', [match({ fallbackTo: 'Input' })], 'us'],
    [3, [math('Multiply', { multiply: 1024 })], 3072],
    [3, [math('ClampMin', { clampMin: 5 })], 5],
    [5.5, [math('ClampMax', { clampMax: 5 })], 5.5],
    ['3', [math('Multiply', { multiply: 2 })], FAILS],
    ['12', [convert('int64')], 12],
    ['1.5', [convert('int64')], FAILS],
    [1.9, [convert('int64')], 1],
    [2, [convert('bool')], false],
    ['T', [convert('bool')], true],
    [1209600, [convert('string')], '1209600'],
    ['2Ki', [convert('float64', 'quantity')], 2048],
    ['{"a":[1]}', [convert('object', 'json')], { a: [1] }],
    ['[1]', [convert('object', 'json')], FAILS],
  ])('takes %j through %j', (input, transforms, output) => {
    expect(patched({ transforms }, input, isFunction)).toEqual(output);
  });
});

const combined = (fmt: string) => ({
  type: 'CombineFromComposite',
  combine: { variables: [{ fromFieldPath: 'input' }, { fromFieldPath: 'other' }], strategy: 'string', string: { fmt } },
});

it.each([
  [7, { transforms: [format('%d')] }, '7', FAILS],
  [7, { transforms: [format('%.0f')] }, FAILS, '7'],
  [1209600, { transforms: [format('%v')] }, '1209600', '1.2096e+06'],
  [1209600, combined('%v-%s'), '1209600-b', '1.2096e+06-b'],
  [['a', 'b'], { transforms: [text('Join', { join: { separator: ', ' } })] }, 'a, b', 'a, b,'],
])('Crossplane and the function differ on %j under %j', (input, patch, natively, inFunction) => {
  expect([patched(patch, input, false), patched(patch, input, true)]).toEqual([natively, inFunction]);
});

it.each([
  ['Replace', { k: 'new', list: [2] }],
  ['MergeObjects', { k: 'old', own: 1, list: [1] }],
  ['MergeObjectsAppendArrays', { k: 'old', own: 1, list: [1, 2] }],
  ['ForceMergeObjects', { k: 'new', own: 1, list: [2] }],
  ['ForceMergeObjectsAppendArrays', { k: 'new', own: 1, list: [1, 2] }],
])('the policy %s', (toFieldPath, output) => {
  const old = { k: 'old', own: 1, list: [1] };
  expect(patched({ policy: { toFieldPath } }, { k: 'new', list: [2] }, true, old)).toEqual(output);
});

it('a graph repeats a format of a string and a converted number', async () => {
  const patches = [
    { fromFieldPath: 'spec.id', toFieldPath: 'spec.forProvider.kmsMasterKeyId', transforms: [format('id-%s')] },
    { fromFieldPath: 'spec.n', toFieldPath: 'spec.forProvider.name', transforms: [convert('int64'), format('q-%d')] },
  ];
  const resources = [
    { name: 'a', base: managed('sqs/Queue', undefined), patches },
    { name: 'b', base: managed('sqs/Queue', undefined, { name: 'b' }) },
  ];
  const xrd = definition('App', { id: { type: 'string' }, n: { type: 'integer' } }, ['id', 'n']);
  const objects = [xrd, composition('App', pipeline({ resources })), instance('App', 'app', { id: 'x', n: 4 })];
  const graph = JSON.stringify((await adopt({ 'a.yaml': manifests(...objects) })).graphs[0].document);
  expect(graph).toContain('id-${schema.spec.id}');
  expect(graph).toMatch(/q-\$\{string\(schema.spec.n\)\}/);
});
