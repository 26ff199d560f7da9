import { posix } from 'node:path';
import type { Builtin } from '../../../eval/call.js';
import { NULL, stringValue } from '../../../model/value.js';
import { toText } from '../functions/scalars.js';
import type { Scope } from './scope.js';

/**
 * `path.cwd` and `abspath` are unknown, since no absolute path may reach the output. They do have a value in the first
 * argument of a function that keeps only a folder's name or reads a file: this gives that argument's scope.
 */
export function scopeForPath(functionName: string, scope: Scope): Scope {
  const { host } = scope;
  const readsFile = functionName.startsWith('file') || functionName === 'templatefile';
  if (host.workingDirectory === undefined || !(readsFile || functionName === 'basename')) return scope;

  const directory = readsFile ? '.' : host.workingDirectory;
  const abspath: Builtin = {
    run([argument = NULL]) {
      const path = toText(argument);
      return stringValue(posix.isAbsolute(path) ? path : posix.join(directory, path));
    },
  };
  return {
    ...scope,
    host: {
      resolve: (names) => (names.join('.') === 'path.cwd' ? [stringValue(directory), 2] : host.resolve(names)),
      function: (name) => (name === 'abspath' ? abspath : host.function(name)),
      spend: (turns, at) => host.spend(turns, at),
    },
  };
}
