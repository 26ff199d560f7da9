import { concat } from '../eval/operators.js';
import { stringValue, type Value } from '../model/value.js';

const PLACEHOLDER = /\{([A-Za-z][\w.]*|tag:\w+)\}/;

/** The literal parts at even indexes, and the names of the placeholders at odd ones. */
export function splitTemplate(template: string): string[] {
  return template.includes('{') ? template.split(PLACEHOLDER) : [template];
}

export function placeholdersIn(template: string): string[] {
  return splitTemplate(template).filter((_, index) => index % 2 === 1);
}

/** `arn:{partition}:s3:::{name}` with values for the names. The result is unknown if any of them is. */
export function fillTemplate(template: string, valueFor: (name: string) => Value): Value {
  const parts: Value[] = [];
  for (const [index, part] of splitTemplate(template).entries()) {
    if (index % 2 === 1) parts.push(valueFor(part));
    else if (part !== '') parts.push(stringValue(part));
  }
  const [only] = parts;
  return only && parts.length === 1 ? only : concat(parts);
}

/** Like `fillTemplate` for plain text; undefined if a name has none. */
export function fillText(template: string, textFor: (name: string) => string | undefined): string | undefined {
  const parts = splitTemplate(template).map((part, index) => (index % 2 === 1 ? textFor(part) : part));
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** The reverse of `fillText`: what each name must be for the template to give `text`. */
export function readTemplate(template: string, text: string): Map<string, string> | undefined {
  const pattern = splitTemplate(template).map((part, index) =>
    index % 2 === 1 ? '(.+?)' : part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
  );
  const match = new RegExp(`^${pattern.join('')}$`).exec(text);
  return match ? new Map(placeholdersIn(template).map((name, index) => [name, match[index + 1] ?? ''])) : undefined;
}
