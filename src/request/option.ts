import type * as z from 'zod';
import type { Json } from '../model/json.js';

/** What each type of option holds in `ack-adopt.yaml`. */
export interface ValueTypes {
  readonly switch: boolean;
  readonly text: string;
  readonly texts: readonly string[];
  readonly path: string;
  readonly paths: readonly string[];
  /** Flags and tools give each entry as `name=value`. */
  readonly variables: Readonly<Record<string, Json>>;
}

/**
 * How the top of the file, a root's entry in it, and the request make one value.
 * - `narrowest`: the root outranks the request, which outranks the top of the file.
 * - `safest`: likewise, but nothing turns off a switch that the request turned on.
 * - `add`: lists and maps are joined, in the order top, root, request.
 */
export type Merge = 'narrowest' | 'safest' | 'add';

interface Described {
  /** One short line, for `--help`, the tools and the docs. Every agent reads it once for each tool. */
  readonly help: string;
  /** Sentences that follow `help` in the docs. */
  readonly details?: string;
  /** It may also stand under a root in the file. */
  readonly perRoot?: true;
  /** `narrowest` by default. */
  readonly merge?: Merge;
}

export interface PlainOption extends Described {
  readonly type: keyof ValueTypes;
  /** Without one, only the file can give the option: no tool takes it either. */
  readonly flag?: string;
  /** The name of the flag's value in the help. Every flag but a switch needs one. */
  readonly placeholder?: string;
  /** Replaces `help` where an agent must be told something else. */
  readonly toolHelp?: string;
  /** What a `text` that goes into manifests and commands must look like. */
  readonly format?: { readonly pattern: RegExp; readonly example: string };
}

/** Handing over the whole of zod would bundle all of it, every locale included, and slow each start. */
export type SchemaBuilders = Pick<
  typeof z,
  'array' | 'boolean' | 'enum' | 'record' | 'strictObject' | 'string' | 'union'
>;

/** An option of the file alone, with a shape of its own. */
interface StructuredOption extends Described {
  readonly type: 'structured';
  readonly flag?: never;
  readonly format?: never;
  /** It is handed zod, which a run without the file never loads. `text` takes a number as it was spelt. */
  readonly schema: (zod: SchemaBuilders, text: z.ZodType<string>) => z.ZodType;
}

export type Option = PlainOption | StructuredOption;

export type ValueOf<Row extends Option> = Row extends StructuredOption
  ? z.output<ReturnType<Row['schema']>>
  : ValueTypes[Row['type'] & keyof ValueTypes];

/** Whether its flag may be repeated, and its tool argument is a list. */
export function takesMany({ type }: PlainOption): boolean {
  return type === 'texts' || type === 'paths' || type === 'variables';
}
