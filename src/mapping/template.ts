import { concat } from '../eval/operators.js';
import { stringValue, type Value } from '../model/value.js';

// Splitting on it leaves the literal parts at even indexes and the names at odd ones.
const PLACEHOLDER = /\{([A-Za-z][\w.]*|tag:\w+)\}/;

/** The literal parts at even indexes, and the names of the placeholders at odd ones. */
export function splitTemplate(template: string): string[] {
  return template.split(PLACEHOLDER);
}

export function placeholdersIn(template: string): string[] {
  return template.split(PLACEHOLDER).filter((_, index) => index % 2 === 1);
}

/** `arn:{partition}:s3:::{name}` with values for the names. The result is unknown if any of them is. */
export function fillTemplate(template: string, valueFor: (name: string) => Value): Value {
  const parts = template.split(PLACEHOLDER).flatMap((part, index) => {
    if (index % 2 === 1) return valueFor(part);
    return part === '' ? [] : stringValue(part);
  });
  const [only] = parts;
  return only && parts.length === 1 ? only : concat(parts);
}

/** Like `fillTemplate` for plain text; undefined if a name has none. */
export function fillText(template: string, textFor: (name: string) => string | undefined): string | undefined {
  const parts = template.split(PLACEHOLDER).map((part, index) => (index % 2 === 1 ? textFor(part) : part));
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** The reverse of `fillText`: what each name must be for the template to give `text`. */
export function readTemplate(template: string, text: string): Map<string, string> | undefined {
  const pattern = template
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 === 1 ? '(.+?)' : part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')));
  const match = new RegExp(`^${pattern.join('')}$`).exec(text);
  return match ? new Map(placeholdersIn(template).map((name, index) => [name, match[index + 1] ?? ''])) : undefined;
}
