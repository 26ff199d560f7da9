import { type ParseArgsConfig, parseArgs } from 'node:util';
import { UsageError } from '../model/diagnostic.js';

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
    try {
      const { tokens, positionals } = parseArgs({
        args: [...args],
        options: config,
        allowPositionals: true,
        tokens: true,
      });
      this.given = tokens.filter((token) => token.kind === 'option');
      this.positionals = positionals;
    } catch (error) {
      throw new UsageError((error as Error).message.replace(/\. To specify a positional.*/s, '.'));
    }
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
