import { InputError } from '../../../model/diagnostic.js';
import { fromJson, isJsonObject, type Json, type JsonObject, memberAt, textAt } from '../../../model/json.js';
import { stringValue, unknownValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { tagListAt, unmasked } from './deployed-stack.js';
import { objectsAt } from './replies.js';
import { type Target, valuesAt } from './target.js';

interface ParameterFile extends Target {
  /** The entries of a saved `describe-stacks`. */
  readonly stacks: readonly JsonObject[];
}

/** Reads the shapes of the AWS CLI, `--cli-input-json`, CodePipeline and `describe-stacks`. */
export function readParameterFile(workspace: Workspace, file: string): ParameterFile {
  const json = workspace.readJson(file);
  const stacks = objectsAt(json, 'Stacks');
  if (stacks.length > 0) return { stacks };
  if (isJsonObject(json) && textAt(json, 'StackId')) return { stacks: [json] };

  const parameters = Array.isArray(json) ? json : memberAt(json, 'Parameters');
  const hasTagList = Array.isArray(memberAt(json, 'Tags'));
  const tags = hasTagList ? tagListAt(json, 'Tags') : valuesAt(json, 'Tags');
  if (parameters ? typeof parameters !== 'object' : !tags) throw unrecognised(file);
  return {
    stacks: [],
    name: textAt(json, 'StackName'),
    tags,
    parameters: Array.isArray(parameters)
      ? new Map(parameters.map((entry) => listEntry(entry, file)))
      : valuesAt(json, 'Parameters')?.entries,
  };
}

function listEntry(entry: Json, file: string): [string, Value] {
  if (typeof entry === 'string' && entry.includes('=')) {
    const equals = entry.indexOf('=');
    return [entry.slice(0, equals), stringValue(entry.slice(equals + 1))];
  }
  const name = textAt(entry, 'ParameterKey');
  if (name === undefined) throw unrecognised(file);
  const value = memberAt(entry, 'ParameterValue') ?? null;
  if (value !== null && unmasked(String(value)) !== undefined) return [name, fromJson(value)];
  const message = `${file} does not hold the value of the parameter ${name}`;
  return [name, unknownValue({ cause: 'input', message, remedy: `Pass --var ${name}=VALUE.` })];
}

function unrecognised(file: string): InputError {
  return new InputError({
    code: 'invalid-parameters',
    message: `${file} is not a CloudFormation parameter file.`,
    remedy:
      'Pass a list of ParameterKey and ParameterValue, a CodePipeline configuration, or `describe-stacks` output.',
    at: { file, line: 1 },
  });
}
