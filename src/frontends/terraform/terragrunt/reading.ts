import { posix } from 'node:path';
import { EvaluationError } from '../../../eval/call.js';
import { environmentText } from '../../../model/deployment.js';
import { InputError } from '../../../model/diagnostic.js';
import type { Span } from '../../../model/span.js';
import { type Reason, type UnknownValue, unknownValue, type Value } from '../../../model/value.js';
import { attempt } from '../expression/scope.js';
import type { DeploymentRun } from '../run.js';
import { parseJsonConfiguration } from '../syntax/json.js';
import type { JsonBlock } from '../syntax/json-schema.js';
import { parseNative } from '../syntax/native.js';
import type { Body } from '../syntax/tree.js';
import { MachinePaths } from './machine-paths.js';

export const UNIT_FILES = ['terragrunt.hcl.json', 'terragrunt.hcl'];

export const CORRECT_IT = 'Correct it; `terragrunt render` says more.';
const INIT_ALL = 'Run `terragrunt run --all init`, or `terragrunt init` in each unit.';
const PLAIN: JsonBlock = { labels: 0 };
const NAMED: JsonBlock = { labels: 1 };
const JSON_FORM: JsonBlock = {
  labels: 0,
  blocks: {
    locals: PLAIN,
    include: PLAIN,
    remote_state: PLAIN,
    exclude: PLAIN,
    terraform: { labels: 0, blocks: { extra_arguments: NAMED } },
    dependency: NAMED,
    generate: NAMED,
    feature: NAMED,
  },
};

/** What the Terragrunt files of one deployment share while they are evaluated. */
export class Reading {
  readonly run: DeploymentRun;
  readonly paths: MachinePaths;
  /** Those of the configuration files that were read. File functions may read there too. */
  readonly folders = new Set<string>();
  readonly #bodies: Map<string, Body>;

  /** `bodies` is shared by all units, which mostly include the same files. */
  constructor(run: DeploymentRun, bodies: Map<string, Body>) {
    this.run = run;
    this.paths = new MachinePaths(run.workspace);
    this.#bodies = bodies;
    if (this.paths.repository !== undefined) this.folders.add(this.paths.repository);
  }

  /** Throws an `InputError`. */
  parse(file: string): Body {
    const { workspace, files } = this.run;
    files.add(file);
    this.folders.add(posix.dirname(file));
    const earlier = this.#bodies.get(file);
    if (earlier) return earlier;
    const text = workspace.readText(file);
    try {
      const body = /\.json$/i.test(file) ? parseJsonConfiguration(text, file, JSON_FORM) : parseNative(text, file);
      this.#bodies.set(file, body);
      return body;
    } catch (error) {
      if (!(error instanceof InputError) || error.diagnostic.code !== 'syntax-error') throw error;
      throw new InputError({ ...error.diagnostic, remedy: CORRECT_IT });
    }
  }

  /** The configuration that a path names: the file itself, or that of the unit in that folder. */
  configAt(path: string): string | undefined {
    return [path, ...UNIT_FILES.map((name) => posix.join(path, name))].find((file) => this.run.workspace.hasFile(file));
  }

  /** A variable of the environment, as far as the user passed it. The real environment is never read. */
  env(name: string): string | undefined {
    const { env = {} } = this.run.deployment;
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    return value === undefined ? undefined : environmentText(value);
  }

  assume(message: string, at: Span): void {
    this.run.assumptions.set(message, { message, at });
  }

  /** Says that the unit may have resources that were not found. With a blocker, that is also the next step. */
  lacks(code: string, { message: reason, remedy, at, blocker }: Reason): void {
    const { id, root } = this.run.deployment;
    const message = `Resources of ${root} may be missing, because ${reason}.`;
    this.run.report({ severity: 'warning', code, message, remedy, at });
    this.run.incomplete.add(reason);
    if (blocker) this.run.missingModules.set(reason, { deployment: id, root, ...blocker });
  }

  /** For what `terragrunt init` would put into the cache. */
  uninitialised(message: string): Reason {
    const { root } = this.run.deployment;
    const remedy = `Run \`terragrunt init\` in ${root === '.' ? 'the scanned folder' : root}.`;
    return { cause: 'unsupported', message, remedy, blocker: { kind: 'module', cause: message, remedy: INIT_ALL } };
  }

  /** Reports what Terragrunt would refuse, and carries on with an unknown in its place. */
  guard(label: string, at: Span, compute: () => Value): Value {
    const outcome = attempt(compute);
    return outcome instanceof EvaluationError ? this.refuse(label, at, outcome.message) : outcome;
  }

  refuse(label: string, at: Span, problem: string): UnknownValue {
    const { root } = this.run.deployment;
    const message = `${label} cannot be evaluated for the unit ${root}: ${this.paths.hiddenIn(problem)}`;
    const remedy = CORRECT_IT;
    this.run.report({ severity: 'error', code: 'invalid-expression', message: `${message}.`, remedy, at });
    return unknownValue({ cause: 'error', message, remedy, at });
  }
}
