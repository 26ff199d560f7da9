import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { type Splice, spliced } from './edit.js';

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LINE_LENGTHS = BASE_85.slice(10, 62);
const LONGEST_COPY = 0xffffff;
const LONGEST_INSERT = 0x7f;

/**
 * The body of a git binary patch. It holds the new text and the offsets of what stays, and so nothing of the old
 * text. Git applies it only to exactly that text. The splices are in order.
 */
export function binaryPatch(before: string, splices: readonly Splice[]): string {
  const after = spliced(before, splices);
  const parts = [size(Buffer.byteLength(before)), size(Buffer.byteLength(after))];
  let [offset, byte] = [0, 0];
  for (const { start, end, text } of [...splices, { start: before.length, end: before.length, text: '' }]) {
    const kept = Buffer.byteLength(before.slice(offset, start));
    parts.push(...copies(byte, kept), ...inserts(Buffer.from(text)));
    byte += kept + Buffer.byteLength(before.slice(start, end));
    offset = end;
  }
  const delta = Buffer.concat(parts);
  // Without compression, every version of zlib gives the same bytes.
  const lines = chunks(deflateSync(delta, { level: 0 }), LINE_LENGTHS.length).map(encodedLine);
  const index = `index ${blobId(before)}..${blobId(after)}`;
  return [index, 'GIT binary patch', `delta ${delta.length}`, ...lines, '', ''].join('\n');
}

function size(bytes: number): Buffer {
  const digits = [];
  let rest = bytes;
  for (; rest > 0x7f; rest >>>= 7) digits.push(0x80 | (rest & 0x7f));
  return Buffer.from([...digits, rest]);
}

function copies(start: number, length: number): Buffer[] {
  return Array.from({ length: Math.ceil(length / LONGEST_COPY) }, (_, index) => {
    const done = index * LONGEST_COPY;
    const instruction = Buffer.alloc(8, 0xff);
    instruction.writeUInt32LE(start + done, 1);
    instruction.writeUIntLE(Math.min(LONGEST_COPY, length - done), 5, 3);
    return instruction;
  });
}

function inserts(bytes: Buffer): Buffer[] {
  return chunks(bytes, LONGEST_INSERT).flatMap((chunk) => [Buffer.from([chunk.length]), chunk]);
}

function encodedLine(bytes: Buffer): string {
  const groups = chunks(bytes, 4).map((group) => {
    const number = Buffer.concat([group], 4).readUInt32BE();
    return [4, 3, 2, 1, 0].map((power) => BASE_85.charAt(Math.floor(number / 85 ** power) % 85)).join('');
  });
  return LINE_LENGTHS.charAt(bytes.length - 1) + groups.join('');
}

function chunks(bytes: Buffer, length: number): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / length) }, (_, index) =>
    bytes.subarray(index * length, (index + 1) * length),
  );
}

function blobId(text: string): string {
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');
}
