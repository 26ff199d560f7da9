import { printableText, type Value } from '../model/value.js';

const REGION_SUFFIX = /@([a-z]{2,4}(?:-[a-z]+)+-\d+)$/;

export interface ImportId {
  readonly id: string;
  readonly region: string | undefined;
}

/** The AWS provider lets the id end in a region: `vpc-1@eu-west-1`. Undefined if it is unknown or secret. */
export function importIdOf(given: Value | undefined): ImportId | undefined {
  const text = printableText(given);
  if (text === undefined) return undefined;
  return { id: text.replace(REGION_SUFFIX, ''), region: REGION_SUFFIX.exec(text)?.[1] };
}
