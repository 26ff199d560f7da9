import { expect, test } from 'vitest';
import { call } from '../../../src/eval/call.js';
import { fileFunctions } from '../../../src/frontends/terraform/functions/files.js';
import { toJson } from '../../../src/model/json.js';
import { stringValue } from '../../../src/model/value.js';

const FILES = ['d/.hidden', 'd/a.json', 'd/b.txt', 'd/sub/c.json', 'd/sub/deep/e.json', 'top.txt'];

const functions = fileFunctions({
  readBytes: (path) => (FILES.includes(path) ? Buffer.from('hello') : undefined),
  listFiles(folder) {
    const prefix = folder === '.' ? '' : `${folder}/`;
    return FILES.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  },
  render: stringValue,
});

function invoke(name, ...args) {
  return toJson(call(functions.get(name), args.map(stringValue)));
}

// The answers are those of Terraform 1.15 on the same files.
test.each([
  ['*', ['.hidden', 'a.json', 'b.txt']],
  ['**/*.json', ['a.json', 'sub/c.json', 'sub/deep/e.json']],
  ['sub/**', ['sub/c.json', 'sub/deep/e.json']],
  ['*/*.json', ['sub/c.json']],
  ['?.{json,txt}', ['a.json', 'b.txt']],
  ['[^a].*', ['b.txt']],
  ['./a.json', ['a.json']],
  ['../*.txt', ['../top.txt']],
  ['none/*', []],
])('fileset %s', (pattern, expected) => {
  expect(invoke('fileset', 'd', pattern)).toEqual(expected);
});

test('reading and hashing', () => {
  expect(invoke('file', 'top.txt')).toBe('hello');
  expect(invoke('filebase64', 'top.txt')).toBe('aGVsbG8=');
  expect(invoke('filemd5', 'top.txt')).toBe('5d41402abc4b2a76b9719d911017c592');
  expect(invoke('fileexists', 'missing')).toBe(false);
  expect(() => invoke('file', 'missing')).toThrow('there is no file at "missing"');
});
