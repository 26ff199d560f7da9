import path from 'node:path';
import type { Json } from '../model/json.js';
import type { Scopes } from '../model/scope.js';
import { shellWord } from '../text/shell.js';
import { takesMany } from './option.js';
import { FLAG_OPTIONS } from './options.js';

type Options = Readonly<Record<string, Json>>;

export function onlyFlags(scopes: readonly string[]): string[] {
  return scopes.flatMap((scope) => ['--only', shellWord(scope)]);
}

/** Recorded options as shell words. The user fills in each variable's value, and each file that `locate` does not give. */
export function flagsFor(options: Options, locate: (file: string, option: string) => string | undefined): string[] {
  return FLAG_OPTIONS.flatMap(([name, option]) => {
    const value = options[name];
    if (value === undefined || value === false) return [];
    if (option.type === 'switch') return `--${option.flag}`;
    return (takesMany(option) && Array.isArray(value) ? value : [value]).map(String).flatMap((text) => {
      if (option.type === 'variables') return [`--${option.flag}`, `${shellWord(text)}=<value>`];
      const word = option.type.startsWith('path') ? locate(text, name) : text;
      return [`--${option.flag}`, word === undefined ? '<path>' : shellWord(word)];
    });
  });
}

/**
 * The flags that repeat a run from its output folder, but for `--discovered`. They are the same on every machine, so
 * they do not say where evidence lay. The folder itself remembers its gate and its layout.
 */
export function portableFlags(options: Options, { only = [], exclude = [] }: Scopes, scanned: string): string[] {
  const { discovered: _discovered, gated: _gated, layout: _layout, ...others } = options;
  const locate = (file: string, option: string): string | undefined =>
    option === 'state' || option === 'crds' || path.isAbsolute(file) ? undefined : path.posix.join(scanned, file);
  return [...flagsFor({ ...others, exclude }, locate), ...onlyFlags(only)];
}
