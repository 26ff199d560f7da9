import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { itemsOf, sortedEntries } from '../../../src/frontends/terraform/functions/compare.js';
import type { Value } from '../../../src/model/value.js';

/**
 * Expressions, each followed by what real Terraform makes of it. To add one, write it with any answer and run
 * `npm run test:lab -- expressions --update`.
 */
export const ANSWERS_FILE = fileURLToPath(new URL('fixtures/answers.txt', import.meta.url));
export const REFUSED = 'error';

interface Answer {
  readonly expression: string;
  readonly answer: string;
}

export function readAnswers(): Answer[] {
  const entries = readFileSync(ANSWERS_FILE, 'utf8').matchAll(/(.+?)\n {2}=> ([^\n]*)\n/gs);
  return Array.from(entries, ([, expression = '', answer = '']) => ({ expression, answer }));
}

export function answersText(answers: readonly Answer[]): string {
  return answers.map(({ expression, answer }) => `${expression}\n  => ${answer}\n`).join('');
}

/** Like JSON, with `list`, `set` or `map` before a collection that is not a tuple or an object. */
export function spell(value: Value): string {
  switch (value.is) {
    case 'list':
      return `${value.collection ?? ''}[${itemsOf(value).map(spell).join(', ')}]`;
    case 'map': {
      const members = sortedEntries(value).map(([key, child]) => `${JSON.stringify(key)}: ${spell(child)}`);
      return `${value.collection ?? ''}{${members.join(', ')}}`;
    }
    case 'number':
      // Binary and decimal fractions part ways at about the 150th digit.
      return value.value.toSignificantDigits(50).toString();
    case 'null':
    case 'unknown':
      return value.is;
    default:
      return JSON.stringify(value.value);
  }
}
