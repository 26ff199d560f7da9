import type { Kind } from '../../mapping/kind.js';
import type { CallTemplate, Step } from '../../mapping/live.js';
import { splitTemplate } from '../../mapping/template.js';
import { shellWord } from '../../text/shell.js';

/** One line of the script's first round. */
export interface Task {
  readonly account: string | undefined;
  readonly region: string | undefined;
  /** A function and its arguments, as shell words. */
  readonly command: string;
}

/** The placeholders that the script fills in once it knows whose credentials it has. */
export const SCRIPT_VARIABLES: ReadonlyMap<string, string> = new Map([
  ['region', 'DEFAULT_REGION'],
  ['account', 'ACCOUNT'],
  ['partition', 'PARTITION'],
  ['dnsSuffix', 'DNS_SUFFIX'],
]);

export function expansion(variable: string): string {
  return `"$${variable}"`;
}

/** One shell word from a template; undefined if a placeholder has no word. */
export function wordFrom(template: string, wordFor: (name: string) => string | undefined): string | undefined {
  const parts = splitTemplate(template).map((part, index) =>
    index % 2 === 1 ? wordFor(part) : part && shellWord(part),
  );
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** A call inside a Kind's function, where the region and each fact is a local variable. */
export function callWords(template: CallTemplate): string {
  const variableOf = (name: string): string => (name === 'region' ? name : (SCRIPT_VARIABLES.get(name) ?? name));
  return template
    .split(' ')
    .map((word) => wordFrom(word, (name) => expansion(variableOf(name))))
    .join(' ');
}

export function operationOf(template: CallTemplate): string {
  return template.split(' ').slice(0, 2).join(' ');
}

/** The steps that a Kind's reads take, beside their own calls. */
export function stepsOfReads({ live }: Kind): Step[] {
  return live.reads.flatMap(({ forEach, using }) => forEach ?? using ?? []);
}

export function readCalls(kind: Kind): CallTemplate[] {
  return [...kind.live.reads, ...stepsOfReads(kind)].map(({ call }) => call);
}

export function functionName(verb: 'read' | 'find' | 'scan' | 'check', { service, name }: Kind): string {
  return `${verb}_${service}_${name}`.toLowerCase().replace(/\W/g, '_');
}

export function caseFunction(name: string, branches: readonly string[]): string[] {
  return [`${name}() {`, ...indented(['case $1 in', ...indented(branches), 'esac']), '}'];
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
