import { posix } from 'node:path';
import { type Builtin, EvaluationError } from '../../../eval/call.js';
import { withLearntOf } from '../../../eval/learnt.js';
import { compilePattern } from '../../../eval/pattern.js';
import { boolValue, type MapValue, printableText, unknownValue, type Value } from '../../../model/value.js';
import { hexOf, utf8Text } from './characters.js';
import { asSetItems } from './compare.js';
import { anything, type FunctionTable, fixed, MOVES_ITEMS, textResult, toMapping } from './define.js';
import { HASHES } from './hashes.js';
import { toText } from './scalars.js';
import { cleanPath } from './strings.js';

/** Paths are as the expression spelt them. The host throws for one that it may not read. */
export interface FileHost {
  /** Undefined if there is no such file. */
  readBytes(path: string): Buffer | undefined;
  /** At every depth, relative to the folder. */
  listFiles(folder: string): readonly string[];
  render(template: string, label: string, variables: MapValue): Value;
}

const GLOB_TOKEN = /\\(.)|\[[!^]?(?:\\.|[^\]])+\]|(?<=^|\/)\*\*(?:\/|$)|./gsu;
const GLOB_WILDCARDS = new Map([
  ['**/', '(?:[^/]+/)*'],
  ['**', '.*'],
  ['*', '[^/]*'],
  ['?', '[^/]'],
]);

export function fileFunctions(host: FileHost): ReadonlyMap<string, Builtin> {
  function read(path: string): Buffer {
    const bytes = host.readBytes(path);
    if (!bytes) throw new EvaluationError(`there is no file at "${path}"`);
    return bytes;
  }

  const readText = (path: string): string => utf8Text(read(path), `the file "${path}"`);

  // These are for archives and binaries, which a build or an `archive_file` makes before Terraform reads them.
  const onFile = (body: (bytes: Buffer) => string): Builtin =>
    fixed([anything], (path) => {
      const bytes = host.readBytes(toText(path));
      return bytes ? textResult(body(bytes)) : notBuilt(path);
    });

  const renderText = (text: Value, vars: MapValue): Value =>
    withLearntOf([text], host.render(toText(text), 'the template', vars));

  const functions: FunctionTable = {
    ...Object.fromEntries(Array.from(HASHES, ([name, digest]) => [`file${name}`, onFile(digest)])),
    file: fixed([toText], (path) => textResult(readText(path))),
    filebase64: onFile((bytes) => bytes.toString('base64')),
    fileexists: fixed([toText], (path) => boolValue(host.readBytes(path) !== undefined)),
    fileset: fixed([toText, toText], (folder, glob) => fileset(host, folder, glob)),
    templatefile: fixed([toText, toMapping], (path, vars) => host.render(readText(path), path, vars), MOVES_ITEMS),
    templatestring: fixed([anything, toMapping], renderText, MOVES_ITEMS),
  };
  return new Map(Object.entries(functions));
}

function notBuilt(path: Value): Value {
  const name = printableText(path);
  return unknownValue({
    cause: 'unsupported',
    message: `${name === undefined ? 'a file' : `the file "${name}"`} is not in the checkout`,
    remedy: 'If a build makes it, build it first or give the state. Otherwise correct the path.',
  });
}

function fileset(host: FileHost, folder: string, glob: string): Value {
  // Listing starts below the pattern's plain folders, which may also lead upwards.
  const segments = cleanPath(glob.replace(/^\/+/, '')).split('/');
  const firstWild = segments.findIndex((segment, index) => /[*?[{\\]/.test(segment) || index === segments.length - 1);
  const base = segments.slice(0, firstWild).join('/');
  const pattern = compilePattern(globAsRegex(segments.slice(firstWild).join('/')));

  const files = host.listFiles(posix.join(folder, base)).filter((file) => pattern.matches(file));
  return { is: 'list', collection: 'set', items: asSetItems(files.map((file) => textResult(posix.join(base, file)))) };
}

function globAsRegex(glob: string): string {
  let openBraces = 0;
  return glob.replace(GLOB_TOKEN, (token, escaped?: string) => {
    if (token === '[') throw new EvaluationError('the pattern has an unclosed [');
    if (token.startsWith('[')) return token.replace(/^\[!/, '[^');
    if (token === '{') {
      openBraces++;
      return '(?:';
    }
    if (token === '}' && openBraces > 0) {
      openBraces--;
      return ')';
    }
    if (token === ',' && openBraces > 0) return '|';
    return GLOB_WILDCARDS.get(token) ?? `\\x{${hexOf(escaped ?? token, 1)}}`;
  });
}
