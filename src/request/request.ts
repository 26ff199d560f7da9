import type { VariableSource } from '../model/deployment.js';
import { UsageError } from '../model/diagnostic.js';
import type { ValueOf } from './option.js';
import { ALL_OPTIONS, type FlagName, type OPTIONS, type OptionName } from './options.js';

export type OptionValues<Names extends OptionName> = { readonly [Name in Names]?: ValueOf<(typeof OPTIONS)[Name]> };

/** What one source of options says: a request, the top of `ack-adopt.yaml`, or a root's entry in it. */
export type Given<Names extends OptionName = OptionName> = OptionValues<Exclude<Names, 'vars' | 'varFiles'>> & {
  /** `vars` and `varFiles` in one list, since they overrule each other. The last wins. */
  readonly variables?: readonly VariableSource[];
};

/** One run, as the command line or a tool asks for it. Relative paths start at the working directory. */
export interface Request extends Given<FlagName> {
  readonly directory: string;
  /** The text of each file, for a `directory` that does not exist. */
  readonly pasted?: Readonly<Record<string, string>>;
  /** An object that is not writable yet stays read-only, as in a gated folder, but for this run alone. */
  readonly promotesNothing?: true;
  /** The one deployment that `stack` is meant for. Its neighbours are read only for what they give it. */
  readonly stackOf?: string;
  /** Nothing outside these folders is read or written. */
  readonly allowedFolders?: readonly string[];
  /** Told of each step. It may throw to cancel the run. */
  readonly onProgress?: (message: string) => void | Promise<void>;
}

/** The options among `given` and nothing else, with every path passed through `locate`. */
export function locatedOptions(given: Given, locate: (file: string) => string): Given {
  const values: Readonly<Record<string, unknown>> = given;
  const entries = ALL_OPTIONS.filter(([name]) => values[name] !== undefined).map(([name, { type }]) => {
    if (type === 'path') return [name, locate(values[name] as string)];
    return [name, type === 'paths' ? (values[name] as string[]).map((file) => locate(file)) : values[name]];
  });
  const variables = given.variables?.map((source) => ('file' in source ? { file: locate(source.file) } : source));
  return { ...Object.fromEntries(entries), variables };
}

/** Where the two come in no order, a variable outranks a file. */
export function filesThenVariables(files: readonly string[], variables: readonly VariableSource[]): VariableSource[] {
  return [...files.map((file) => ({ file })), ...variables];
}

/** The map that the file would hold, from the `name=value` of a flag or a tool. */
export function parseVariables(texts: readonly string[]): Record<string, string> {
  return Object.fromEntries(texts.map(parseVariable).map(({ name, value }) => [name, value]));
}

export function parseVariable(text: string): { readonly name: string; readonly value: string } {
  const equals = text.indexOf('=');
  // The text is not repeated, since it may be a secret.
  if (equals < 1) throw new UsageError('A variable needs a name and a value, as in env=prod.');
  return { name: text.slice(0, equals), value: text.slice(equals + 1) };
}
