import { isUtf8 } from 'node:buffer';
import { EvaluationError } from '../../../eval/call.js';

const PLAIN = /^[\t\n -~]*$/;
let segmenter: Intl.Segmenter | undefined;

/** What Terraform counts as characters: grapheme clusters. */
export function charactersOf(text: string): string[] {
  if (PLAIN.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter('en');
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function utf8Text(bytes: Buffer, what: string): string {
  if (!isUtf8(bytes)) throw new EvaluationError(`${what} is not valid UTF-8`);
  return bytes.toString();
}

export function hexOf(character: string, digits: number): string {
  return (character.codePointAt(0) ?? 0).toString(16).padStart(digits, '0');
}
