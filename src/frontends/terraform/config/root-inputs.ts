import { posix } from 'node:path';
import { EvaluationError } from '../../../eval/call.js';
import type { VariableSource } from '../../../model/deployment.js';
import { InputError } from '../../../model/diagnostic.js';
import type { FileVariable } from '../../../model/estate.js';
import { fromJson, type Json } from '../../../model/json.js';
import { stringValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { constantScope, evaluateConstant } from '../constant.js';
import { evaluate } from '../expression/evaluate.js';
import { attempt } from '../expression/scope.js';
import { parseJsonVariables } from '../syntax/json.js';
import { parseNative } from '../syntax/native.js';
import type { Variable } from './variable.js';

/** Gives the value once the variable's type is known. It may throw an `EvaluationError`. */
export type RootInput = (variable: Variable) => Value;

export interface Assignment extends FileVariable {
  readonly value: Value;
}

interface RootInputs {
  readonly values: ReadonlyMap<string, RootInput>;
  readonly files: readonly string[];
  readonly inFiles: readonly FileVariable[];
}

export const AUTOMATIC_FILES = [/^terraform\.tfvars$/i, /^terraform\.tfvars\.json$/i, /\.auto\.tfvars(\.json)?$/i];
export const VARIABLE_FILE = /\.tfvars(\.json)?$/i;

/** Reads variable files and flags in Terraform's order, the last one winning. Throws an `InputError`. */
export function readRootInputs(workspace: Workspace, root: string, given: readonly VariableSource[]): RootInputs {
  const names = workspace.list(root) ?? [];
  const automatic = AUTOMATIC_FILES.flatMap((pattern) => names.filter((name) => pattern.test(name)));
  const sources = [...automatic.map((name) => ({ file: posix.join(root, name) })), ...given];
  const values = new Map<string, RootInput>();
  const files: string[] = [];
  const inFiles: FileVariable[] = [];
  for (const source of sources) {
    if ('file' in source) {
      files.push(source.file);
      for (const { name, value, at } of readVariableFile(workspace, source.file)) {
        values.set(name, () => value);
        inFiles.push({ name, at });
      }
    } else {
      values.set(source.name, (variable) => flagValue(source.value, variable));
    }
  }
  return { values, files, inFiles };
}

export function readVariableFile(workspace: Workspace, file: string): Assignment[] {
  return parseVariableFile(workspace.readText(file), file, /\.json$/i.test(file));
}

export function parseVariableFile(text: string, file: string, isJson: boolean): Assignment[] {
  const body = (isJson ? parseJsonVariables : parseNative)(text, file);
  const remedy = 'Write each variable as name = value, with constants only and text in quotes.';
  for (const { at } of body.blocks) {
    throw new InputError({ code: 'syntax-error', message: `${file} holds a block.`, remedy, at });
  }
  return Array.from(body.attributes, ([name, { expression, at }]) => {
    const value = attempt(() => evaluate(expression, constantScope()));
    if (!(value instanceof EvaluationError)) return { name, value, at };
    throw new InputError({ code: 'syntax-error', message: `The value of ${name} is not a constant.`, remedy, at });
  });
}

export function flagValue(given: Json, { type }: Variable): Value {
  if (typeof given !== 'string') return fromJson(given);
  if (!type || type.is === 'string' || type.is === 'number' || type.is === 'bool') return stringValue(given);
  try {
    return evaluateConstant(given);
  } catch (error) {
    if (!(error instanceof InputError || error instanceof EvaluationError)) throw error;
    throw new EvaluationError('the value given with --var is not a constant in Terraform syntax');
  }
}
