import { createHash } from 'node:crypto';
import { EvaluationError } from '../../../eval/call.js';
import type { Value } from '../../../model/value.js';
import { type FunctionTable, fixed, onText, textResult } from './define.js';
import { toText } from './scalars.js';

type Hash = (content: string | Buffer) => string;

/** Each is a function of a string, and with `file` before its name, of a file. */
export const HASHES: ReadonlyMap<string, Hash> = new Map([
  ['base64sha256', hash('sha256', 'base64')],
  ['base64sha512', hash('sha512', 'base64')],
  ['md5', hash('md5', 'hex')],
  ['sha1', hash('sha1', 'hex')],
  ['sha256', hash('sha256', 'hex')],
  ['sha512', hash('sha512', 'hex')],
]);

const UUID_NAMESPACES = new Map([
  ['dns', '6ba7b810-9dad-11d1-80b4-00c04fd430c8'],
  ['url', '6ba7b811-9dad-11d1-80b4-00c04fd430c8'],
  ['oid', '6ba7b812-9dad-11d1-80b4-00c04fd430c8'],
  ['x500', '6ba7b814-9dad-11d1-80b4-00c04fd430c8'],
]);

export const HASH_FUNCTIONS: FunctionTable = {
  ...Object.fromEntries(Array.from(HASHES, ([name, digest]) => [name, onText(digest)])),
  uuidv5: fixed([toText, toText], uuidv5),
};

function hash(algorithm: string, encoding: 'hex' | 'base64'): Hash {
  return (content) => createHash(algorithm).update(content).digest(encoding);
}

function uuidv5(namespace: string, name: string): Value {
  const hex = (UUID_NAMESPACES.get(namespace) ?? namespace).replace(/^urn:uuid:|^\{|\}$|-/g, '');
  if (!/^[0-9a-f]{32}$/i.test(hex)) throw new EvaluationError('the namespace must be dns, url, oid, x500 or a UUID');

  const bytes = createHash('sha1').update(hex, 'hex').update(name).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return textResult(bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
}
