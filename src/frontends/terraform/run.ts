import { EvaluationError } from '../../eval/call.js';
import type { Discovery, Lookup } from '../../model/aws-call.js';
import type { UnreadPart } from '../../model/blocker.js';
import type { Deployment } from '../../model/deployment.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Assumption, FileVariable } from '../../model/estate.js';
import { LIMITS } from '../../model/limits.js';
import type { Span } from '../../model/span.js';
import { type UnknownValue, unknownValue, type Value } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FrontendInput } from '../frontend.js';
import type { LoadedModule, ModuleLoader } from './config/loader.js';
import type { RootInput } from './config/root-inputs.js';
import { loopBudget, overLimit } from './expression/budget.js';
import { attempt, type Scope } from './expression/scope.js';
import { Removals } from './removals.js';
import type { State } from './state/read.js';

/** The Terraform deployments of the run, as one of them sees the others. */
export interface Peers {
  readonly deployments: readonly Deployment[];
  /** The ids of those whose backend and workspace put their state at this place, as `locationOf` spells it. */
  keepingStateAt(location: string): readonly string[];
  /** A deployment's root outputs, as an object whose entries are evaluated when read. `at` is where `reader` asks. */
  outputsOf(id: string, reader: DeploymentRun, at: Span): Value;
  /** What stands for a value of `run` that is needed to compute itself, if the need came through another deployment. */
  cycleThrough(run: DeploymentRun): UnknownValue | undefined;
}

/** What Terragrunt makes of a root before Terraform runs. The other members hold once `module` has been read. */
export interface UnitCode {
  readonly module: LoadedModule;
  readonly definition: string;
  /** Where Terraform was initialised. */
  readonly workingFolder: string;
  /** Where the files of Terraform's folder come from. The first that has a file wins. */
  readonly folders: readonly string[];
  /** The contents of the files that Terragrunt writes there. */
  readonly generated: ReadonlyMap<string, Value>;
  /** The file that a local backend names. */
  readonly localState: string | undefined;
  /** That of the role which Terragrunt assumes. */
  readonly account: Value | undefined;
  /** What it sets `TF_WORKSPACE` to. */
  readonly workspace: Value | undefined;
  /** An unknown, if a generated file that may configure providers could not be read. */
  readonly unreadProviders: Value | undefined;
  /** Throws an `InputError`. */
  variables(): (name: string) => RootInput | undefined;
}

/** What the evaluation of one deployment shares, and what it finds besides resources. */
export class DeploymentRun {
  readonly deployment: Deployment;
  readonly workspace: Workspace;
  readonly discovery: Discovery;
  readonly loader: ModuleLoader;
  readonly state: State | undefined;
  readonly peers: Peers;
  /** Set, before anything is evaluated, if the root is a Terragrunt unit. */
  unit: UnitCode | undefined;
  /** The code has read `terraform.workspace`, and nothing gave it a value. */
  lacksWorkspace = false;

  readonly files = new Set<string>();
  readonly variablesInFiles: FileVariable[] = [];
  readonly defaulted = new Set<string>();
  readonly incomplete = new Set<string>();
  readonly missingModules = new Map<string, UnreadPart>();
  readonly assumptions = new Map<string, Assumption>();
  readonly lookups = new Map<string, Lookup>();
  readonly diagnostics = new Map<string, Diagnostic>();
  readonly removals = new Removals();
  readonly spend = loopBudget();
  readonly #instances = { resources: 0, modules: 0 };

  constructor(
    deployment: Deployment,
    input: FrontendInput,
    loader: ModuleLoader,
    state: State | undefined,
    peers: Peers,
  ) {
    this.deployment = deployment;
    this.workspace = input.workspace;
    this.discovery = input.discovery;
    this.loader = loader;
    this.state = state;
    this.peers = peers;
  }

  /** The root module. */
  get code(): LoadedModule {
    return this.unit?.module ?? this.loader.load(this.deployment.root);
  }

  /** The folder that holds `.terraform`. */
  get workingFolder(): string {
    return this.unit?.workingFolder ?? this.deployment.root;
  }

  /** A fault in a declaration is reported once, however many instances it has. */
  report(diagnostic: Diagnostic): void {
    this.diagnostics.set(JSON.stringify(diagnostic), diagnostic);
  }

  /** Reports what Terraform would refuse, and carries on with an unknown in its place. */
  guard(label: string, at: Span, compute: () => Value, scope?: Scope): Value {
    const outcome = attempt(compute);
    if (!(outcome instanceof EvaluationError)) return outcome;
    if (!scope?.isHypothetical) return this.refuse(label, at, outcome.message);
    const message = `${label} cannot be evaluated: ${outcome.message}`;
    const remedy = 'Settle its count or for_each. Terraform evaluates this only for an instance that exists.';
    this.report({ severity: 'warning', code: 'invalid-if-created', message: `${message}.`, remedy, at });
    return unknownValue({ cause: 'error', message, at });
  }

  refuse(label: string, at: Span, problem: string): UnknownValue {
    const message = `${label} cannot be evaluated: ${problem}`;
    const { workspace } = this.deployment;
    // Code is often written for only some of a root's workspaces, so the list of them may be what is wrong.
    const ifUnused =
      workspace === undefined ? '' : ` It fails in the workspace ${workspace}: if that is not deployed, leave it out.`;
    const remedy = `Correct it, or the variables that it reads; \`terraform plan\` says more.${ifUnused}`;
    this.report({ severity: 'error', code: 'invalid-expression', message: `${message}.`, remedy, at });
    return unknownValue({ cause: 'error', message, remedy, at });
  }

  countInstances(kind: 'resources' | 'modules', count: number, at: Span): void {
    this.#instances[kind] += count;
    if (this.#instances[kind] > LIMITS.instancesPerRoot) {
      throw overLimit(`There are more than ${LIMITS.instancesPerRoot} ${kind}`, at);
    }
  }
}
