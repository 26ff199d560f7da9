import { posix } from 'node:path';
import { EvaluationError } from '../../../eval/call.js';
import { encodeJson, itemOf } from '../../../eval/operators.js';
import { contentsOf } from '../../../model/contents.js';
import type { VariableSource } from '../../../model/deployment.js';
import { compareText } from '../../../model/json.js';
import {
  asSecret,
  childrenOf,
  NULL,
  printableText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import {
  type Assignment,
  AUTOMATIC_FILES,
  flagValue,
  parseVariableFile,
  type RootInput,
  readVariableFile,
} from '../config/root-inputs.js';
import type { Variable } from '../config/variable.js';
import { attempt } from '../expression/scope.js';
import { convert } from '../functions/convert.js';
import type { Config } from './config.js';
import type { Generated } from './generate.js';
import { entryIn } from './merge.js';
import type { Reading } from './reading.js';
import { type Section, setIn } from './section.js';

/** One source of variables. */
type Layer = (name: string) => RootInput | undefined;

/** What Terraform finds where it runs, by name: a file, or what a `generate` block writes. */
export type WorkingFiles = ReadonlyMap<string, string | Generated>;

/** Terragrunt passes null inputs in this file, since the environment cannot hold them. */
const NULLS_FILE = '.terragrunt-null-vars.auto.tfvars.json';

/** A unit's variables. Its `inputs` reach Terraform as environment variables, so all other sources outrank them. */
export function variablesOf(config: Config, files: WorkingFiles, reading: Reading): Layer {
  const { run } = reading;
  const extras = extrasOf(config);
  const names = [...files.keys(), NULLS_FILE].sort(compareText);
  const automatic = AUTOMATIC_FILES.flatMap((pattern) => names.filter((name) => pattern.test(name)));
  const nulls: Layer = (name) => (config.input(name)?.is === 'null' ? () => NULL : undefined);

  const weakestFirst: Layer[] = [
    (name) => asEnvironment(config.input(name), reading),
    (name) => asFlag(reading.env(`TF_VAR_${name}`)),
    ...extras.map((block) => environmentOf(block, reading)),
    ...automatic.map((name) => (name === NULLS_FILE ? nulls : workingFile(name, files, reading))),
    ...extras.flatMap((block) => argumentsOf(block, files, reading)),
    ...run.deployment.variables.map((source) => given(source, reading)),
  ];
  return (name) => weakestFirst.reduceRight<RootInput | undefined>((found, layer) => found ?? layer(name), undefined);
}

/** `TF_WORKSPACE`, as `extra_arguments` or the user set it. */
export function workspaceOf(config: Config, reading: Reading): Value | undefined {
  const set = extrasOf(config).flatMap((block) => entryIn(setIn(block, 'env_vars') ?? NULL, 'TF_WORKSPACE') ?? []);
  const given = reading.env('TF_WORKSPACE');
  return set.at(-1) ?? (given === undefined ? undefined : stringValue(given));
}

function extrasOf(config: Config): Section[] {
  return [...config.blocks('extra_arguments').values()].filter(appliesToDeploying);
}

/** A string is passed as it is and anything else as JSON, which Terraform parses only for a collection or `any`. */
function asEnvironment(input: Value | undefined, { paths }: Reading): RootInput | undefined {
  if (!input || input.is === 'null') return undefined;
  return (variable: Variable) => {
    const value = paths.portable(input);
    const { type } = variable;
    const isParsed = type !== undefined && type.is !== 'string' && type.is !== 'number' && type.is !== 'bool';
    if (value.is === 'string' && isParsed) {
      const parsed = attempt(() => flagValue(value.value, variable));
      if (parsed instanceof EvaluationError) {
        throw new EvaluationError('its Terragrunt input is text, which Terraform cannot parse as its type demands');
      }
      return { ...parsed, secret: value.secret, learntFrom: value.learntFrom };
    }
    if (isParsed) return asParsed(value);
    if (value.is === 'list' || value.is === 'map') return encodeJson(value);
    return type || value.is === 'unknown' ? value : convert(value, { is: 'string' });
  };
}

/** JSON has no sets, so a set arrives as a tuple. */
function asParsed(value: Value): Value {
  return value.is === 'list' && !contentsOf(value).unknown ? { ...value, collection: undefined } : value;
}

function asFlag(text: string | undefined): RootInput | undefined {
  return text === undefined ? undefined : (variable) => flagValue(text, variable);
}

function given(source: VariableSource, { run }: Reading): Layer {
  if ('name' in source) return (name) => (name === source.name ? (each) => flagValue(source.value, each) : undefined);
  run.files.add(source.file);
  const entries = readVariableFile(run.workspace, source.file);
  for (const { name, at } of entries) run.variablesInFiles.push({ name, at });
  return constants(entries);
}

function constants(entries: readonly Assignment[]): Layer {
  const values = new Map(entries.map(({ name, value }) => [name, value]));
  return (name) => {
    const value = values.get(name);
    return value && (() => value);
  };
}

/** A source that cannot be read may set any variable. */
function unread(value: Value): Layer {
  const secret = { cause: 'secret', message: 'a secret decides which variables Terragrunt passes' } as const;
  return () => () => unknownValue(contentsOf(value).unknown?.why ?? secret);
}

function workingFile(name: string, files: WorkingFiles, reading: Reading): Layer {
  const file = files.get(name) ?? name;
  if (typeof file === 'string') return given({ file }, reading);
  const { contents, block } = file;
  if (contents.is !== 'string') return unread(contents);
  const entries = parseVariableFile(contents.value, block.at.file, /\.json$/i.test(name));
  return constants(contents.secret ? entries.map((entry) => ({ ...entry, value: asSecret(entry.value) })) : entries);
}

function appliesToDeploying(block: Section): boolean {
  const commands = setIn(block, 'commands') ?? NULL;
  const names = Array.from(childrenOf(commands), printableText);
  return contentsOf(commands).unknown !== undefined || names.includes('apply') || names.includes('plan');
}

function environmentOf(block: Section, reading: Reading): Layer {
  const environment = setIn(block, 'env_vars') ?? NULL;
  return (name) => asEnvironment(entryIn(environment, `TF_VAR_${name}`), reading);
}

/** The `-var` and `-var-file` flags of an `extra_arguments` block, in the order that Terragrunt passes them. */
function argumentsOf(block: Section, files: WorkingFiles, reading: Reading): Layer[] {
  const { paths, run } = reading;
  const itemsOf = (key: string): Value[] => {
    const list = setIn(block, key) ?? NULL;
    return list.is === 'list'
      ? list.items.map((item, index) => itemOf(list, index, item))
      : list.is === 'null'
        ? []
        : [list];
  };
  const fileLayer = (path: Value, isOptional = false): Layer[] => {
    const text = printableText(path);
    if (text === undefined) return [unread(path)];
    if (files.has(posix.normalize(text))) return [workingFile(posix.normalize(text), files, reading)];
    const file = paths.located(run.deployment.root, text);
    const isAbsent = isOptional && run.workspace.isReadable(file) && !run.workspace.hasFile(file);
    return isAbsent ? [] : [given({ file }, reading)];
  };

  const flags = itemsOf('arguments').flatMap((argument, index, all): Layer[] => {
    if (argument.is !== 'string') return argument.is === 'unknown' ? [unread(argument)] : [];
    const [, flag, joined] = /^--?(var|var-file)(?:=(.*))?$/s.exec(argument.value) ?? [];
    const operand = joined === undefined ? all[index + 1] : { ...argument, value: joined };
    if (flag === undefined || operand?.is !== 'string') return [];
    if (flag === 'var-file') return fileLayer(operand);
    const [, key, value = ''] = /^([^=]*)=(.*)$/s.exec(operand.value) ?? [];
    return [(name) => (name === key ? asEnvironment({ ...operand, value }, reading) : undefined)];
  });
  return [
    ...flags,
    ...itemsOf('required_var_files').flatMap((path) => fileLayer(path)),
    ...itemsOf('optional_var_files').flatMap((path) => fileLayer(path, true)),
  ];
}
