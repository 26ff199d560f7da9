import { getHeapStatistics } from 'node:v8';
import { InputError } from '../model/diagnostic.js';

const MIB = 1024 * 1024;
/** What a byte of state costs once it is parsed and turned into values. */
const HEAP_PER_BYTE = 10;
/** What a resource costs by the end of a run, and what its state or discovery adds. Measured on the benchmark's estates. */
const HEAP_PER_RESOURCE = 22 * 1024;
const HEAP_PER_EVIDENCE = 12 * 1024;
/** The program itself, and the part of V8's limit that is only for new objects. */
const FIXED_HEAP = 64 * MIB;

/** Running out of heap ends the process with V8's dump, and cannot be caught. Throws an `InputError`. */
export function checkFitsInMemory(file: string, bytes: number): void {
  if (bytes < MIB) return;
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  if (bytes * HEAP_PER_BYTE < limit - used) return;
  throw new InputError({
    code: 'limit-exceeded',
    message: `${file} has ${Math.round(bytes / MIB)} MiB, and reading it takes more memory than Node.js may use here.`,
    remedy: `Run again with ${optionFor(2 * bytes * HEAP_PER_BYTE + limit)}.`,
    at: { file, line: 1 },
  });
}

/** The same for a run that has read its resources, and has yet to plan them. */
export function checkResourcesFitInMemory(resources: number, withEvidence: number): void {
  const needed = FIXED_HEAP + resources * HEAP_PER_RESOURCE + withEvidence * HEAP_PER_EVIDENCE;
  if (needed < getHeapStatistics().heap_size_limit) return;
  throw new InputError({
    code: 'limit-exceeded',
    message:
      `${resources.toLocaleString('en')} resources take more memory than Node.js may use here, so nothing was written. ` +
      `Scan fewer roots at a time, or run again with ${optionFor(2 * needed)}.`,
  });
}

function optionFor(heapBytes: number): string {
  return `NODE_OPTIONS=--max-old-space-size=${1024 * Math.ceil(heapBytes / MIB / 1024)}`;
}
