import { posix } from 'node:path';
import { type Builtin, EvaluationError } from '../../../eval/call.js';
import type { Span } from '../../../model/span.js';
import { asSecret, mapValue, type Reason, stringValue, unknownValue, type Value } from '../../../model/value.js';
import { readVariableFile } from '../config/root-inputs.js';
import { anything, type FunctionTable, fixed, neverKnown, textsResult, variadic } from '../functions/define.js';
import { encodeJsonText } from '../functions/json.js';
import { toText } from '../functions/scalars.js';
import { RootFunctions } from '../root-functions.js';
import type { Reading } from './reading.js';

/** Where an expression stands, which decides what the path functions give. Folders are workspace paths. */
export interface Standpoint {
  readonly reading: Reading;
  /** The file that holds the expression. */
  readonly at: Span;
  /** The folder of the configuration that is being read: for an included file, that of the file which includes it. */
  readonly folder: string;
  /** The folder of the included file that the path functions speak of. */
  parentFolder(include: string | undefined): string;
  readConfig(file: string): Value;
}

const BY_HAND = 'Give the variables that it feeds with --var, or pass --state.';
const NOT_RUN =
  'get_default_retryable_errors get_platform get_terraform_cli_args get_terraform_command get_working_dir ' +
  'constraint_check deep_merge run_cmd';
const FROM_CREDENTIALS =
  'get_aws_account_alias get_aws_account_id get_aws_caller_identity_arn get_aws_caller_identity_user_id';
const SOPS: Reason = { cause: 'secret', message: 'sops_decrypt_file() gives a secret' };
const OUT_OF_REACH: Reason = {
  cause: 'unsupported',
  message: 'a Terragrunt function reads outside the folders that may be read',
  remedy: 'Scan the whole Terragrunt tree, and narrow the run with --only.',
};
const NO_REPOSITORY: Reason = {
  cause: 'environment',
  message: 'the unit is in no git repository that may be read',
  remedy: 'Scan a git checkout.',
};

function unknowable(names: string, cause: Reason['cause'], because: string): FunctionTable {
  const builtinOf = (name: string): Builtin => neverKnown({ cause, message: `${name}() ${because}`, remedy: BY_HAND });
  return Object.fromEntries(names.split(' ').map((name) => [name, builtinOf(name)]));
}

const commands = (names: string): Builtin => fixed([], () => textsResult(names.split(' ')));

const EVERYWHERE: FunctionTable = {
  ...unknowable(NOT_RUN, 'unsupported', 'has a value only when Terragrunt runs'),
  ...unknowable(FROM_CREDENTIALS, 'environment', 'depends on the credentials that Terragrunt runs with'),
  sops_decrypt_file: { needs: 'nothing', run: () => asSecret(unknownValue(SOPS)) },
  mark_as_read: fixed([anything], (path) => path),
  get_terragrunt_source_cli_flag: fixed([], () => stringValue('')),
  get_terraform_commands_that_need_vars: commands('apply console destroy import plan push refresh'),
  get_terraform_commands_that_need_input: commands('apply import init plan refresh'),
  get_terraform_commands_that_need_locking: commands('apply destroy import plan refresh taint untaint'),
  get_terraform_commands_that_need_parallelism: commands('apply plan destroy'),
};

/** Terraform's functions and Terragrunt's own. None of them runs anything. */
export function functionsAt(standpoint: Standpoint): (name: string) => Builtin | undefined {
  const { reading, at } = standpoint;
  const { run, paths } = reading;
  const own = new Map(Object.entries({ ...EVERYWHERE, ...onPaths(standpoint), ...readers(standpoint) }));
  // Unlike Terragrunt's own functions, those on files start at the file that holds them.
  const folder = posix.dirname(at.file);
  const terraform = new RootFunctions(run, { folders: [folder], reach: reading.folders });

  return (name) => {
    const builtin = own.get(name) ?? terraform.get(name);
    if (!builtin || !(name.startsWith('file') || name === 'templatefile')) return builtin;
    const relative = (path: Value, index: number): Value =>
      index === 0 && path.is === 'string'
        ? { ...path, value: paths.relative(folder, paths.located(folder, path.value)) }
        : path;
    return { ...builtin, run: (args) => builtin.run(args.map(relative)) };
  };
}

function onPaths({ reading, folder, parentFolder }: Standpoint): FunctionTable {
  const { paths, run } = reading;
  const onParent = (body: (parent: string) => Value): Builtin =>
    variadic([], toText, ([include]) => body(parentFolder(include)));
  const onRepository = (body: (top: string) => Value): Builtin =>
    fixed([], () => {
      const top = paths.repositoryOf(folder);
      return top === undefined ? unknownValue(NO_REPOSITORY) : body(top);
    });

  return {
    abspath: fixed([toText], (path) => paths.show(paths.located(run.deployment.root, path))),
    get_terragrunt_dir: fixed([], () => paths.show(folder)),
    get_original_terragrunt_dir: fixed([], () => paths.show(run.deployment.root)),
    get_parent_terragrunt_dir: onParent((parent) => paths.show(parent)),
    path_relative_to_include: onParent((parent) => stringValue(paths.relative(parent, folder))),
    path_relative_from_include: onParent((parent) => stringValue(paths.relative(folder, parent))),
    get_repo_root: onRepository((top) => paths.show(top)),
    get_path_from_repo_root: onRepository((top) => stringValue(paths.relative(top, folder))),
    get_path_to_repo_root: onRepository((top) => stringValue(paths.relative(folder, top))),
    find_in_parent_folders: variadic([], toText, ([name = 'terragrunt.hcl', fallback]) => {
      const { workspace } = run;
      for (const parent of paths.upwardsFrom(folder).slice(1)) {
        const path = posix.join(parent, name);
        // It may well be there, so the fallback must not stand in for it.
        if (!workspace.isReadable(path)) return unknownValue(OUT_OF_REACH);
        if (workspace.hasFile(path) || workspace.list(path)) return paths.show(parent, name);
      }
      if (fallback === undefined) throw new EvaluationError(`no folder above ${folder} has ${name}`);
      return stringValue(fallback);
    }),
  };
}

function readers({ reading, at, folder, readConfig }: Standpoint): FunctionTable {
  const { paths, run } = reading;
  const { workspace } = run;
  const isInReach = (file: string): boolean =>
    workspace.isReadable(file) && ['.', ...reading.folders].some((each) => workspace.isInside(file, each));

  return {
    get_env: variadic([toText], toText, (name, [fallback]) => {
      const given = reading.env(name);
      if (given !== undefined) return stringValue(given);
      if (fallback === undefined) {
        const message = `the environment variable ${name} is not given`;
        const remedy = `Pass --env ${name}=VALUE.`;
        return unknownValue({
          cause: 'input',
          message,
          remedy,
          at,
          blocker: { kind: 'variable', cause: message, remedy },
        });
      }
      reading.assume(`get_env("${name}") is taken to give its default, since no --env sets it.`, at);
      return stringValue(fallback);
    }),
    read_terragrunt_config: variadic(
      [toText],
      anything,
      (path, [fallback]) => {
        const place = paths.located(folder, path);
        const file = reading.configAt(place);
        // Like a module, a configuration may lie beside the scanned folder.
        const mayBeRead = /\.hcl(\.json)?$/i.test(file ?? place) ? workspace.isReadable(place) : isInReach(place);
        if (!mayBeRead) return unknownValue(OUT_OF_REACH);
        if (file !== undefined) return readConfig(file);
        if (!fallback) throw new EvaluationError(`there is no file at ${place}`);
        return fallback;
      },
      { needs: 'shape' },
    ),
    read_tfvars_file: fixed([toText], (path) => {
      const file = paths.located(folder, path);
      if (!isInReach(file)) return unknownValue(OUT_OF_REACH);
      if (!workspace.hasFile(file)) throw new EvaluationError(`there is no file at ${file}`);
      run.files.add(file);
      const entries = readVariableFile(workspace, file).map(({ name, value }) => [name, value] as const);
      return stringValue(encodeJsonText(mapValue(entries)));
    }),
  };
}
