import path from 'node:path';
import type { Blocker } from '../../../model/blocker.js';
import { isKnown } from '../../../model/contents.js';
import type { Deployment } from '../../../model/deployment.js';
import { fromJson, jsonText } from '../../../model/json.js';
import type { Span } from '../../../model/span.js';
import { asSecret, printableText, stringValue, unknownValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import type { Project } from './project.js';
import { readSettingsFile } from './settings-file.js';

/** The namespace of the config of a program that has no `Pulumi.yaml`. */
export const UNNAMED_PROJECT = 'project';

export const FROM_ESC = unknownValue({
  cause: 'input',
  message: 'the config value may come from an ESC environment',
  remedy: 'Pass it with --var.',
});

const NO_STACK: Blocker = {
  kind: 'workspace',
  cause: 'the Pulumi stack is not given',
  remedy: 'Pass --stack, or the output of `pulumi stack export` as --state.',
};

const STACK_FILE = /^Pulumi\.(.+)\.(ya?ml|json)$/i;
const NOT_A_STACK = /\.(deploy|example|sample)$/;

interface StackSettings {
  readonly values: ReadonlyMap<string, Value>;
  /** It imports a Pulumi ESC environment, which may set any key. */
  readonly isOpen: boolean;
}

/** The stack's name and config, from the project's files and the flags. Its constructor throws an `InputError`. */
export class Configuration {
  readonly stack: string | undefined;
  readonly files: string[];
  readonly #project: Project;
  readonly #findings: Findings;
  readonly #declared: ReadonlyMap<string, Value>;
  readonly #given: ReadonlyMap<string, Value>;
  /** Every stack that may be meant. A key is known if they all agree on it. */
  readonly #candidates: readonly StackSettings[];
  readonly #asked = new Set<string>();

  constructor(
    workspace: Workspace,
    project: Project,
    deployment: Deployment,
    exported: string | undefined,
    findings: Findings,
  ) {
    this.#project = project;
    this.#findings = findings;
    this.#declared = this.#qualified(project.config);
    const stacks = stackFiles(workspace, project);
    const [only, another] = stacks.keys();
    const named = exported ?? deployment.stack?.split('/').at(-1);
    this.stack = named ?? (another ? undefined : only);

    const at = { file: project.file, line: 1 };
    const own = this.stack === undefined ? undefined : stacks.get(this.stack);
    const ownFiles = own === undefined ? [] : [own];
    this.files = this.stack === undefined ? [...stacks.values()] : ownFiles;
    if (!named && own) findings.assume({ message: `The stack is ${only}, the only one with a settings file.`, at });
    if (another && !own) {
      findings.report({
        severity: 'warning',
        code: 'stack-not-chosen',
        message: named
          ? `The stack ${named} has no settings file.`
          : 'The project has several stacks, so the config that they differ in is unknown.',
        remedy: `Pass --stack with one of: ${[...stacks.keys()].join(', ')}.`,
        at,
      });
    }

    this.#candidates = this.files.map((file) => {
      const entries = readSettingsFile(workspace, file);
      return { values: this.#qualified(entriesOf(entries.get('config'))), isOpen: entries.has('environment') };
    });
    const variables = deployment.variables.flatMap((each) =>
      'name' in each ? [[each.name, fromJson(each.value)] as const] : [],
    );
    this.#given = this.#qualified(variables);
  }

  get stackValue(): Value {
    if (this.stack !== undefined) return stringValue(this.stack);
    return unknownValue({
      cause: 'environment',
      message: 'the stack is not given',
      remedy: 'Pass --stack, or a stack export as --state.',
      blocker: NO_STACK,
    });
  }

  /** `key` has its namespace, as in `aws:region`. Undefined if it is not set. */
  get(key: string): Value | undefined {
    this.#asked.add(key);
    const declared = this.#declared.get(key);
    const isDeclaration = declared?.is === 'map';
    const fallback = isDeclaration ? (declared.entries.get('value') ?? declared.entries.get('default')) : declared;
    const value = this.#given.get(key) ?? this.#ofStack(key, fallback);
    const isSecret =
      (isDeclaration && printableText(declared.entries.get('secret')) === 'true') ||
      this.#candidates.some(({ values }) => values.get(key)?.secret);
    return value && isSecret ? asSecret(value) : value;
  }

  /** Whether anything has asked for the key, which may lack its namespace. */
  wasRead(key: string): boolean {
    return this.#asked.has(this.#qualify(key));
  }

  /** The keys that were asked for and that neither a flag nor the stack sets. The project's own go by both spellings. */
  get defaulted(): string[] {
    const own = this.#qualify('');
    return [...this.#asked]
      .filter((key) => !this.#given.has(key) && !this.#candidates.some(({ values }) => values.has(key)))
      .flatMap((key) => (key.startsWith(own) ? [key.slice(own.length), key] : key));
  }

  /** Records that the result relies on a key being unset, unless the stack's own file says so. */
  noteUnset(key: string, at: Span): void {
    if (this.#candidates.length > 0) return;
    this.#findings.assume({ message: `The config value ${key} is not set, as there is no stack settings file.`, at });
  }

  #ofStack(key: string, fallback: Value | undefined): Value | undefined {
    if (this.#candidates.length === 0) return fallback;
    const [first, ...others] = this.#candidates.map(
      ({ values, isOpen }) => values.get(key) ?? (isOpen ? FROM_ESC : fallback),
    );
    if (others.every((other) => isSame(first, other))) return first;
    return unknownValue({
      cause: 'input',
      message: `the config value ${key} differs between stacks`,
      remedy: 'Pass --stack.',
      blocker: NO_STACK,
    });
  }

  #qualified(entries: Iterable<readonly [string, Value]>): Map<string, Value> {
    return new Map(Array.from(entries, ([key, value]) => [this.#qualify(key), value]));
  }

  #qualify(key: string): string {
    return key.includes(':') ? key.replace(':config:', ':') : `${this.#project.name ?? UNNAMED_PROJECT}:${key}`;
  }
}

export function missingConfig(key: string): Value {
  return unknownValue({
    cause: 'input',
    message: `the config value ${key} is not set`,
    remedy: `Pass --var ${key}=VALUE.`,
  });
}

export function stackFiles(workspace: Workspace, project: Project): Map<string, string> {
  const files = new Map<string, string>();
  for (const name of workspace.list(project.stackFolder) ?? []) {
    const stack = STACK_FILE.exec(name)?.[1];
    if (stack && !NOT_A_STACK.test(stack)) files.set(stack, path.posix.join(project.stackFolder, name));
  }
  return files;
}

function entriesOf(value: Value | undefined): ReadonlyMap<string, Value> {
  return value?.is === 'map' ? value.entries : new Map();
}

function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (!a || !b || a === b) return a === b;
  return isKnown(a) && isKnown(b) && jsonText(a) === jsonText(b);
}
