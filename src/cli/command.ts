import { type ParseArgsConfig, parseArgs } from 'node:util';
import { UsageError } from '../model/diagnostic.js';
import { nearestOf } from '../text/nearest.js';

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

interface Option {
  readonly help: string;
  /** The name of its value in the help. A switch has none. */
  readonly value?: string;
  readonly multiple?: boolean;
}

export interface Command {
  /** What follows the command's name in the help. */
  readonly usage: string;
  readonly summary: string;
  readonly options: Readonly<Record<string, Option>>;
  readonly examples?: readonly string[];
  /** Returns the exit status. It imports what it needs itself, so that the others start quickly. */
  run(args: Arguments): Promise<number>;
}

export const JSON_OPTION: Option = { help: 'Print one JSON object instead of text' };

/** A command's parsed arguments. */
export class Arguments {
  /** Every option in the order given. A switch has no value. */
  readonly given: readonly { readonly name: string; readonly value: string | undefined }[];
  readonly positionals: readonly string[];

  constructor(args: readonly string[], options: Command['options']) {
    const config: ParseArgsConfig['options'] = Object.fromEntries(
      Object.entries(options).map(([name, { value }]) => [name, { type: value ? 'string' : 'boolean' }]),
    );
    const { tokens, positionals } = parseArgs({ args: [...args], options: config, strict: false, tokens: true });
    const given = tokens.filter((token) => token.kind === 'option');
    const [problem] = given.flatMap((token) => problemWith(token, options) ?? []);
    if (problem) throw new UsageError(`${problem} --help lists the options.`);
    this.given = given;
    this.positionals = positionals;
    const repeated = Object.keys(options).find((name) => !options[name]?.multiple && this.all(name).length > 1);
    if (repeated) throw new UsageError(`--${repeated} may be given only once.`);
  }

  has(name: string): boolean {
    return this.given.some((option) => option.name === name);
  }

  all(name: string): string[] {
    return this.given.flatMap((option) => (option.name === name ? (option.value ?? []) : []));
  }

  one(name: string): string | undefined {
    return this.all(name)[0];
  }

  /** The one folder that the command works on. */
  directory(): string {
    const [directory, ...others] = this.positionals;
    if (directory === undefined) throw new UsageError('Name the folder to work on; "." is the current one.');
    if (others.length > 0) throw new UsageError(`Name one folder only; "${others[0]}" is one too many.`);
    return directory;
  }
}

interface Token {
  readonly name: string;
  readonly rawName: string;
  readonly value: string | undefined;
  readonly inlineValue: boolean | undefined;
}

function problemWith({ name, rawName, value, inlineValue }: Token, options: Command['options']): string | undefined {
  const option = Object.hasOwn(options, name) ? options[name] : undefined;
  if (!option) {
    const nearest = nearestOf(name, Object.keys(options));
    return `There is no option ${rawName}.${nearest ? ` Did you mean --${nearest}?` : ''}`;
  }
  if (!option.value) return value === undefined ? undefined : `${rawName} takes no value.`;
  const isAnotherFlag = !inlineValue && /^-./.test(value ?? '');
  if (value !== undefined && !isAnotherFlag) return undefined;
  const dashed = isAnotherFlag ? ` Write ${rawName}=${option.value} for one that starts with a dash.` : '';
  return `${rawName} needs a value: ${rawName} ${option.value}.${dashed}`;
}
