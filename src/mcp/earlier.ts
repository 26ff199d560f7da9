import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../model/collections.js';
import { idOf } from '../model/estate.js';
import { isWithinScopes, matchesScope } from '../model/scope.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { optionsByObject } from '../record/options.js';
import {
  type AdoptionRecord,
  objectsOf,
  type RecordedObject,
  type RecordedOptions,
  type RecordedResource,
} from '../record/record.js';
import { scopeOf } from '../record/scopes.js';
import { FLAG_OPTIONS, type FlagName } from '../request/options.js';
import { isAllowed } from '../workspace/boundary.js';
import type { Options } from './arguments.js';

/** With another value for one of these, a run passes over the objects of the same code. */
const INSTANCE_NAMES = ['stack', 'workspace'] as const;

/** The options with which the objects that a call is about were written. */
export interface Earlier {
  readonly recorded: RecordedOptions;
  /** With absolute paths. */
  readonly options: Options;
  /** Those that cannot be used again unasked, each with the reason as the end of a sentence. */
  readonly lost: ReadonlyMap<FlagName, string>;
  /** Objects of the same source that were written with other options, and that the call leaves alone. */
  readonly others: readonly RecordedObject[];
}

export interface Place {
  readonly folder: string;
  readonly record: AdoptionRecord;
  /** The source, as an absolute path and as the record spells it. */
  readonly directory: string;
  readonly scanned: string;
  readonly roots: readonly string[];
}

type Variables = Pick<Options, 'vars' | 'env'>;

/** Variables may be secrets, so they last only as long as this process, and only while nothing else rewrites the object. */
const variablesByObject = new Map<string, { readonly spec: string | undefined; readonly variables: Variables }>();

export function rememberVariables(folder: string, objects: readonly RecordedObject[], { vars, env }: Options): void {
  for (const object of objects) {
    variablesByObject.set(keyOf(folder, object), { spec: object.specDigest, variables: { vars, env } });
  }
}

function variablesOf(folder: string, objects: readonly RecordedObject[]): Variables {
  const [first, ...others] = objects.map((object) => {
    const known = variablesByObject.get(keyOf(folder, object));
    return known?.spec === object.specDigest ? known?.variables : undefined;
  });
  return first && others.every((other) => isDeepStrictEqual(other, first)) ? first : {};
}

function keyOf(folder: string, { service, kind, name }: RecordedObject): string {
  return [folder, service, kind, name].join('\n');
}

export function earlierOptions(place: Place, given: Options): Earlier {
  const { folder, record, directory, scanned, roots } = place;
  const optionsOf = optionsByObject(record);
  const own = objectsOf(record).filter((object) => object.scanned === scanned);
  const live = own.filter(({ stage }) => stage !== 'released');
  const last = scanned === record.scanned || !own[0] ? record.options : optionsOf(live[0] ?? own[0]);

  const asked = live.filter(
    (object) =>
      isWithinScopes({ only: given.only ?? [], exclude: given.exclude }, object) &&
      INSTANCE_NAMES.every((name) => !given[name] || given[name] === optionsOf(object)[name]),
  );
  const runs = [...groupBy(asked, optionsOf).keys()];
  const namesScope = given.only !== undefined || given.exclude !== undefined;
  const isOfLast = runs.includes(last) || runs.length === 0 || !(namesScope || given.stack || given.workspace);
  const recorded = isOfLast ? last : (runs[0] ?? last);
  const ofRun = live.filter((object) => optionsOf(object) === recorded);
  const alike = ofRun.length > 0 ? ofRun : own;
  const others = namesScope ? [] : live.filter((object) => optionsOf(object) !== recorded);

  const subjects = namesScope && asked.length > 0 ? asked : alike;
  const variables = variablesOf(
    folder,
    subjects.filter(({ kept }) => !kept),
  );
  const rivals = others.filter((object) => INSTANCE_NAMES.every((name) => optionsOf(object)[name] === recorded[name]));
  const skipped = record.resources.filter((one) => one.scanned === scanned && isOutOfScope(one));
  const options: Record<string, unknown> = { only: scopesOf(alike, [...skipped, ...rivals]) };
  const lost = new Map<FlagName, string>();
  for (const [name, { type }] of FLAG_OPTIONS) {
    const value = recorded[name];
    const isTheFolders = name === 'gated' || name === 'layout';
    if (namesScope && !isTheFolders && runs.some((run) => !isDeepStrictEqual(run[name], value))) {
      lost.set(name, 'for only some of these objects');
    }
    if (value === undefined) continue;
    const files = type.startsWith('path') ? [value].flat().map((file) => path.resolve(directory, String(file))) : [];
    if (type === 'variables') options[name] = variables[name as keyof Variables];
    else options[name] = type === 'paths' ? files : (files[0] ?? value);
    if (options[name] === undefined) lost.set(name, 'whose values are never recorded');
    if (!files.every((file) => isAllowed(file, roots))) lost.set(name, "which is outside the server's roots");
    else if (!files.every((file) => existsSync(file))) lost.set(name, 'which is no longer there');
  }
  return {
    recorded: Object.assign({}, ...(namesScope ? runs : []), recorded),
    options: Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
    lost,
    others,
  };
}

/** Scopes that take in these objects' waves, and nothing of what is outside. Undefined if they are everything. */
function scopesOf(objects: readonly RecordedObject[], outside: readonly RecordedResource[]): string[] | undefined {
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
