import { InputError } from '../model/diagnostic.js';
import type { Json } from '../model/json.js';
import { LIMITS } from '../model/limits.js';
import { checkFitsInMemory } from './memory.js';
import { decodeExactly } from './text.js';

/** Parses state, a saved reply or the like, within the limits. Throws an `InputError`. */
export function parseEvidence(bytes: Buffer, file: string): Json {
  checkFitsInMemory(file, bytes.length);
  const json = parse(decodeExactly(bytes, file), file);
  if (!nestsDeeperThan(json, LIMITS.syntaxDepth)) return json;
  const message = `${file} nests deeper than the limit of ${LIMITS.syntaxDepth}.`;
  throw new InputError({ code: 'limit-exceeded', message, remedy: 'Save it again.', at: { file, line: 1 } });
}

function parse(text: string, file: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    // The parser's own message quotes the text, which may be a secret.
    const offset = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
    throw new InputError({
      code: 'invalid-json',
      message: `${file} is not valid JSON.`,
      remedy: 'Save it again, whole and with nothing before or after it.',
      at: { file, line: text.slice(0, offset).split('\n').length },
    });
  }
}

function nestsDeeperThan(json: Json | undefined, levels: number): boolean {
  if (typeof json !== 'object' || json === null) return false;
  return levels === 0 || Object.values(json).some((child) => nestsDeeperThan(child, levels - 1));
}
