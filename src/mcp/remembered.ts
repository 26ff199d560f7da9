import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { digestOf } from '../model/digest.js';
import { idOf } from '../model/estate.js';
import { matchesScope } from '../model/scope.js';
import { OUT_OF_SCOPE } from '../plan/verdict/skips.js';
import { type AdoptionRecord, isObject, objectsOf } from '../record/record.js';
import { scopeOf } from '../record/scopes.js';
import type { Option } from '../request/option.js';
import { FLAG_OPTIONS, type FlagName, OPTIONS } from '../request/options.js';
import type { Options } from './arguments.js';

/** They can make an object `ready`. */
const EVIDENCE: readonly FlagName[] = ['trustSource', 'discovered', 'state', 'ignoreDrift'];
/** With another value for one of these, the same code is another deployment. */
const IDENTITY: readonly FlagName[] = [
  'stack',
  'workspace',
  'account',
  'region',
  'state',
  'varFiles',
  'parameters',
  'vars',
  'env',
];

/** The options of a folder's last run, with absolute paths. */
export interface Earlier {
  readonly options: Options;
  /** Those that cannot be used again: variables, whose values are not recorded, and files that are gone. */
  readonly lost: readonly FlagName[];
}

export interface Recalled {
  readonly options: Options;
  /** What was taken from the last run. */
  readonly reused: readonly FlagName[];
  /** What was not, since the call is about another deployment. */
  readonly dropped: readonly FlagName[];
  /** What the call should have given again. */
  readonly lost: readonly FlagName[];
  /** Whether the call itself asks for `ready` objects to be writable. */
  readonly asksForWritable: boolean;
}

/** Variables may be secrets, so they last only as long as this process, and only while nothing else rewrites the folder. */
const variablesByFolder = new Map<string, Pick<Options, 'vars' | 'env'> & { readonly specs: string }>();

export function rememberVariables(folder: string, record: AdoptionRecord, { vars, env }: Options): void {
  variablesByFolder.set(folder, { vars, env, specs: specsOf(record) });
}

function specsOf(record: AdoptionRecord): string {
  const specs = objectsOf(record).map(({ name, specDigest }) => `${name} ${specDigest}`);
  return digestOf(JSON.stringify([record.options.vars, record.options.env, specs.sort()]));
}

export function earlierOptions(folder: string, record: AdoptionRecord, directory: string): Earlier {
  const inProcess = variablesByFolder.get(folder);
  const variables: Options = inProcess?.specs === specsOf(record) ? inProcess : {};
  const options: Record<string, unknown> = { only: scopesHeld(record) };
  const lost: FlagName[] = [];
  for (const [name, { type }] of FLAG_OPTIONS) {
    const value = record.options[name];
    if (value === undefined) continue;
    const files =
      type === 'path' || type === 'paths' ? [value].flat().map((file) => path.resolve(directory, String(file))) : [];
    if (type === 'variables') options[name] = variables[name];
    else options[name] = type === 'paths' ? files : (files[0] ?? value);
    if (options[name] === undefined || !files.every((file) => existsSync(file))) lost.push(name);
  }
  return { options: Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)), lost };
}

/** Scopes that take in the waves that the folder has, and start no other. Undefined if it has everything. */
function scopesHeld(record: AdoptionRecord): string[] | undefined {
  const own = record.resources.filter(({ scanned }) => scanned === record.scanned);
  const outside = own.filter(({ reasons }) => reasons[0] === OUT_OF_SCOPE.reason);
  const objects = own.filter(isObject);
  if (objects.length === 0 || (outside.length === 0 && objects.some(({ only }) => !only))) return undefined;

  const judged = new Map<string, boolean>();
  function isClean(scope: string): boolean {
    if (!judged.has(scope)) judged.set(scope, !outside.some((resource) => matchesScope(scope, resource)));
    return judged.get(scope) === true;
  }
  const scopes = objects.flatMap((object) => {
    const { only, deployment, address } = object;
    if (only?.every(isClean)) return only;
    const module = idOf(deployment, scopeOf(object));
    return isClean(module) ? module : idOf(deployment, address);
  });
  return [...new Set(scopes)];
}

export function without({ options, lost }: Earlier, isUnwanted: (name: FlagName) => boolean): Earlier {
  const wanted = Object.entries(options).filter(([name]) => !isUnwanted(name as FlagName));
  return { options: Object.fromEntries(wanted), lost: lost.filter((name) => !isUnwanted(name)) };
}

/** The call's options over the last run's. Paths in `given` are absolute. */
export function recall(given: Options, earlier: Earlier, isWholeRun: boolean): Recalled {
  const isGiven = (name: FlagName): boolean => given[name] !== undefined;
  const isRepeated = (name: FlagName): boolean => isDeepStrictEqual(given[name], earlier.options[name]);
  const known = FLAG_OPTIONS.map(([name]) => name).filter(
    (name) => name in earlier.options || earlier.lost.includes(name),
  );
  const omitted = known.filter((name) => !isGiven(name));
  const statesEvidence = EVIDENCE.some((name) => hasValue(given[name]));

  const isOtherDeployment = IDENTITY.some(
    (name) => hasValue(given[name]) && name in earlier.options && !isRepeated(name),
  );
  const dropped = isOtherDeployment ? omitted.filter(describesDeployment) : [];
  // Repeating a run without `observe` is how a folder that is not gated has always been promoted.
  const liftsObserve =
    isWholeRun &&
    known.some((name) => EVIDENCE.includes(name)) &&
    omitted.every((name) => name === 'observe' || name === 'only' || name === 'gated') &&
    statesEvidence;

  const kept = omitted.filter((name) => !dropped.includes(name) && !(name === 'observe' && liftsObserve));
  const reused = kept.filter((name) => !earlier.lost.includes(name));
  const reusesEvidence = reused.some((name) => EVIDENCE.includes(name));
  return {
    options: { ...Object.fromEntries(reused.map((name) => [name, earlier.options[name]])), ...given },
    reused,
    dropped,
    lost: kept.filter((name) => earlier.lost.includes(name)),
    asksForWritable:
      given.observe === false || given.trustSource === true || (!reusesEvidence && (isWholeRun || statesEvidence)),
  };
}

function hasValue(value: Options[FlagName]): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function describesDeployment(name: FlagName): boolean {
  const { perRoot, merge }: Option = OPTIONS[name];
  return perRoot === true && merge !== 'safest';
}
