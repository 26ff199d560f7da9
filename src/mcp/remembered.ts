import { isDeepStrictEqual } from 'node:util';
import type { Option } from '../request/option.js';
import { FLAG_OPTIONS, type FlagName, OPTIONS } from '../request/options.js';
import { type Given, parseVariable } from '../request/request.js';
import type { Options } from './arguments.js';
import type { Earlier } from './earlier.js';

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

export interface Recalled {
  readonly options: Options;
  /** What was taken from the last run. */
  readonly reused: readonly FlagName[];
  /** What was not, since the call is about another deployment. */
  readonly dropped: readonly FlagName[];
  /** What the call should have given again. */
  readonly lost: readonly FlagName[];
  /** The call repeats the last run without its `observe`. */
  readonly liftsObserve: boolean;
  /** Whether the call itself asks for `ready` objects to be writable. */
  readonly asksForWritable: boolean;
}

export function without(earlier: Earlier, names: readonly FlagName[]): Earlier {
  const isWanted = ([name]: [string, unknown]): boolean => !names.includes(name as FlagName);
  const options = Object.fromEntries(Object.entries(earlier.options).filter(isWanted));
  return { ...earlier, options, lost: new Map([...earlier.lost].filter(isWanted)) };
}

/**
 * A request outranks `ack-adopt.yaml`, so a remembered option could undo what was since written there. Nothing says which
 * lines are new, so an option gives way only if it has `moved` there whole. `entries` starts with the file's top.
 */
export function besideEditedFile(earlier: Earlier, entries: readonly Given[]): { earlier: Earlier; moved: FlagName[] } {
  const moved: FlagName[] = [];
  const lost = new Map(earlier.lost);
  for (const [name, { merge }] of FLAG_OPTIONS) {
    const value = earlier.recorded[name];
    if (value === undefined || merge === 'safest') continue;
    // An entry for a root outranks a request anyway, unless the two add up.
    const inFile = (merge === 'add' ? entries : entries.slice(0, 1)).flatMap((entry) => itemsIn(entry, name));
    if (inFile.length === 0) continue;
    if ([value].flat().every((item) => inFile.includes(item))) moved.push(name);
    else lost.set(name, 'which may clash with what ack-adopt.yaml has said since');
  }
  return { earlier: without({ ...earlier, lost }, moved), moved };
}

/** As the record has them: a variable by its name. `vars` and `varFiles` overrule each other, so each has both. */
function itemsIn(entry: Given, name: FlagName): unknown[] {
  if (name === 'env') return Object.keys(entry.env ?? {});
  if (name !== 'vars' && name !== 'varFiles') return [entry[name] ?? []].flat();
  return (entry.variables ?? []).map((source) => ('file' in source ? source.file : source.name));
}

/** The call's options over the last run's. Paths in `given` are absolute. */
export function recall(given: Options, earlier: Earlier, isWholeRun: boolean): Recalled {
  const isLost = (name: FlagName): boolean => earlier.lost.has(name);
  const known = FLAG_OPTIONS.map(([name]) => name).filter((name) => name in earlier.options || isLost(name));
  // Variables of which the last run had none stand beside its own.
  const added = (['vars', 'env'] as const).filter((name) => {
    const names = given[name]?.map((text) => parseVariable(text).name) ?? [];
    return names.length > 0 && !names.some((one) => [earlier.recorded[name]].flat().includes(one));
  });
  const omitted = known.filter((name) => given[name] === undefined || added.some((one) => one === name));
  const stated = known.filter((name) => !omitted.includes(name));
  const statesEvidence = EVIDENCE.some((name) => hasValue(given[name]));

  const isKept = (name: FlagName): boolean =>
    [earlier.options[name]].flat().every((item) => [given[name]].flat().includes(item));
  const isOtherDeployment = stated.some(
    (name) => IDENTITY.includes(name) && hasValue(given[name]) && !isLost(name) && !isKept(name),
  );
  const dropped = isOtherDeployment ? omitted.filter(describesDeployment) : [];
  // Repeating a run without `observe` is how a folder that is not gated has always been promoted.
  const isRepeated = (name: FlagName): boolean =>
    name === 'only' ||
    (name in earlier.options || !isLost(name) ? isDeepStrictEqual(given[name], earlier.options[name]) : true);
  const liftsObserve =
    isWholeRun &&
    statesEvidence &&
    omitted.includes('observe') &&
    !isLost('observe') &&
    omitted.every((name) => name === 'observe' || name === 'only' || name === 'gated') &&
    [...stated, ...EVIDENCE.filter((name) => hasValue(given[name]))].every(isRepeated);

  const kept = omitted.filter((name) => !dropped.includes(name) && !(name === 'observe' && liftsObserve));
  const reused = kept.filter((name) => !isLost(name));
  const reusesEvidence = reused.some((name) => EVIDENCE.includes(name));
  const joined = added
    .filter((name) => reused.includes(name))
    .map((name) => [name, [...(earlier.options[name] ?? []), ...(given[name] ?? [])]]);
  return {
    options: {
      ...Object.fromEntries(reused.map((name) => [name, earlier.options[name]])),
      ...given,
      ...Object.fromEntries(joined),
    },
    reused,
    dropped,
    lost: kept.filter(isLost),
    liftsObserve,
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
