import { gunzipSync } from 'node:zlib';
import { EvaluationError } from '../../../eval/call.js';
import { LIMITS } from '../../../model/limits.js';
import { unknownValue, type Value } from '../../../model/value.js';
import { hexOf, utf8Text } from './characters.js';
import { decodeCsv } from './csv.js';
import { anything, type FunctionTable, fixed, onText, textResult } from './define.js';
import { decodeJsonText, encodeJsonText } from './json.js';
import { toText } from './scalars.js';
import { decodeYaml } from './yaml-decode.js';
import { encodeYaml } from './yaml-encode.js';

interface Charset {
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

const BIG_ENDIAN: Charset = {
  encode: (text) => Buffer.from(text, 'utf16le').swap16(),
  decode: (bytes) => wholeUnits(bytes).swap16().toString('utf16le'),
};

const LITTLE_ENDIAN: Charset = {
  encode: (text) => Buffer.from(text, 'utf16le'),
  decode: (bytes) => wholeUnits(bytes).toString('utf16le'),
};

const CHARSETS = new Map<string, Charset>([
  ['UTF-8', { encode: (text) => Buffer.from(text), decode: (bytes) => utf8Text(bytes, 'the decoded text') }],
  ['UTF-16BE', BIG_ENDIAN],
  ['UTF-16LE', LITTLE_ENDIAN],
  ['UTF-16', { encode: (text) => BIG_ENDIAN.encode(`\ufeff${text}`), decode: decodeByMark }],
  ['ISO-8859-1', { encode: encodeLatin1, decode: (bytes) => bytes.toString('latin1') }],
]);

export const ENCODING_FUNCTIONS: FunctionTable = {
  base64decode: fixed([fromBase64], (bytes) => textResult(utf8Text(bytes, 'the decoded text'))),
  base64encode: onText((text) => Buffer.from(text).toString('base64')),
  base64gunzip: fixed([fromBase64], (bytes) => textResult(utf8Text(gunzip(bytes), 'the unzipped text'))),
  csvdecode: fixed([toText], decodeCsv),
  jsondecode: fixed([toText], decodeJsonText),
  jsonencode: fixed([anything], (value) => textResult(encodeJsonText(value)), { operator: 'json' }),
  textdecodebase64: fixed([fromBase64, toText], (bytes, name) => inCharset(name, (charset) => charset.decode(bytes))),
  textencodebase64: fixed([toText, toText], (text, name) =>
    inCharset(name, (charset) => charset.encode(text).toString('base64')),
  ),
  urldecode: onText(decodeQuery),
  urlencode: onText(encodeQuery),
  yamldecode: fixed([toText], decodeYaml),
  yamlencode: fixed([anything], (value) => textResult(encodeYaml(value))),
};

function fromBase64(value: Value): Buffer {
  const text = toText(value).replace(/[\r\n]/g, '');
  // Buffer would skip whatever is not Base64.
  if (text.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(text)) {
    throw new EvaluationError('the string is not Base64');
  }
  return Buffer.from(text, 'base64');
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.stringLength });
  } catch {
    throw new EvaluationError(`the data is not gzip, or unzips to more than ${LIMITS.stringLength} bytes`);
  }
}

function inCharset(name: string, recode: (charset: Charset) => string): Value {
  const charset = CHARSETS.get(name.toUpperCase());
  if (charset) return textResult(recode(charset));
  const message = `only the character encodings ${[...CHARSETS.keys()].join(', ')} are supported`;
  return unknownValue({ cause: 'unsupported', message });
}

function wholeUnits(bytes: Buffer): Buffer {
  if (bytes.length % 2 !== 0) throw new EvaluationError('the decoded text is not valid UTF-16');
  return bytes;
}

function decodeByMark(bytes: Buffer): string {
  const charset = bytes[0] === 0xff && bytes[1] === 0xfe ? LITTLE_ENDIAN : BIG_ENDIAN;
  return charset.decode(bytes).replace(/^\ufeff/, '');
}

function encodeLatin1(text: string): Buffer {
  if (/[\u0100-\uffff]/.test(text)) throw new EvaluationError('the string has characters that ISO-8859-1 lacks');
  return Buffer.from(text, 'latin1');
}

function encodeQuery(text: string): string {
  const bytes = Buffer.from(text).toString('latin1');
  return bytes.replace(/[^\w.~-]/g, (byte) => (byte === ' ' ? '+' : `%${hexOf(byte, 2).toUpperCase()}`));
}

function decodeQuery(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll('+', ' '));
  } catch {
    throw new EvaluationError('the string has a malformed % escape');
  }
}
