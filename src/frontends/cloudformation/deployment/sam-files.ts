import { parse as parseToml, TomlError } from 'smol-toml';
import { InputError } from '../../../model/diagnostic.js';
import {
  boolValue,
  listValue,
  mapValue,
  numberValue,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { Findings } from '../findings.js';
import { parseSyntax } from '../source/parse.js';
import { checkDepth } from '../source/problems.js';

/** A samconfig file, or one that it takes parameters from. Throws an `InputError`. */
export function readSamFile(workspace: Workspace, file: string): Value {
  if (!/\.(toml|ya?ml)$/.test(file)) throw invalidSamconfig(file, 'is neither TOML nor YAML');
  const text = workspace.readText(file);
  try {
    if (file.endsWith('.toml')) return fromToml(parseToml(text, { integersAsBigInt: true }), file, 0);
    return parseSyntax(file, text, new Findings());
  } catch (error) {
    if (error instanceof TomlError) throw invalidSamconfig(file, 'is not valid TOML', error.line);
    const isInvalid = error instanceof InputError && error.diagnostic.code === 'invalid-template';
    throw isInvalid ? invalidSamconfig(file, 'is not valid YAML', error.diagnostic.at?.line) : error;
  }
}

export function invalidSamconfig(file: string, problem: string, line = 1): InputError {
  const remedy = 'Correct it, so that `sam deploy` reads it too.';
  return new InputError({ code: 'invalid-samconfig', message: `${file} ${problem}.`, remedy, at: { file, line } });
}

/** Stands for a number or date whose text SAM CLI leaves to Python. */
export function reprinted(file: string): Value {
  const message = `SAM CLI may pass an unquoted value in ${file} in another spelling`;
  return unknownValue({ cause: 'input', message, remedy: 'Quote it as it is deployed, or give it with --var.' });
}

function fromToml(node: unknown, file: string, depth: number): Value {
  checkDepth(depth, { file, line: 1 });
  if (typeof node === 'string') return stringValue(node);
  if (typeof node === 'boolean') return boolValue(node);
  if (typeof node === 'bigint') return numberValue(node.toString());
  if (typeof node !== 'object' || node === null || node instanceof Date) return reprinted(file);
  if (Array.isArray(node)) return listValue(node.map((item) => fromToml(item, file, depth + 1)));
  return mapValue(Object.entries(node).map(([key, child]) => [key, fromToml(child, file, depth + 1)]));
}
