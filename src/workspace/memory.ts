import { getHeapStatistics } from 'node:v8';
import { InputError } from '../model/diagnostic.js';

const MIB = 1024 * 1024;
/** What a byte of state costs once it is parsed and turned into values. */
const HEAP_PER_BYTE = 10;

/** Running out of heap ends the process with V8's dump, and cannot be caught. Throws an `InputError`. */
export function checkFitsInMemory(file: string, bytes: number): void {
  if (bytes < MIB) return;
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  if (bytes * HEAP_PER_BYTE < limit - used) return;
  const wanted = 1024 * Math.ceil((2 * bytes * HEAP_PER_BYTE + limit) / MIB / 1024);
  throw new InputError({
    code: 'limit-exceeded',
    message: `${file} has ${Math.round(bytes / MIB)} MiB, and reading it takes more memory than Node.js may use here.`,
    remedy: `Run again with NODE_OPTIONS=--max-old-space-size=${wanted}.`,
    at: { file, line: 1 },
  });
}
