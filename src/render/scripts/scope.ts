import { groupBy, remembered } from '../../model/collections.js';
import { idOf } from '../../model/estate.js';
import { matchesScope, scopeSearch } from '../../model/scope.js';
import type { AckObject } from '../../plan/plan.js';
import {
  type AdoptionRecord,
  isApplicable,
  objectsOf,
  ownFileOf,
  type RecordedObject,
  releasedFiles,
} from '../../record/record.js';
import { graphsOf } from '../../record/scopes.js';
import { shellWord } from '../../text/shell.js';
import type { PageInput } from '../report/context.js';

/** What the runbook's steps work on: this run's objects, and never those of another wave. */
export interface Scope {
  readonly objects: readonly AckObject[];
  /** Of the manifests and instances. Never of the graphs, which must outlive their instances. */
  readonly patterns: readonly string[];
  readonly graphs: readonly string[];
  /** The flags that keep `verify` and `promote` to these objects, each after a space. */
  readonly only: string;
  readonly isGated: boolean;
  readonly hasBindings: boolean;
  /** The objects that client-side apply refuses. */
  readonly oversized: readonly AckObject[];
}

/** It keeps a copy of the object in its annotations, which Kubernetes limits to 256 KiB. */
const MOST_CLIENT_SIDE_BYTES = 250 * 1024;

/** What every page asks of the whole record, so that none has to search it. */
const indexOf = remembered((record: AdoptionRecord) => {
  const applicable = objectsOf(record).filter(isApplicable);
  const byFile = groupBy(applicable, ownFileOf);
  return {
    released: releasedFiles(record),
    unreleased: applicable.filter(({ stage }) => stage !== 'released'),
    positions: new Map(applicable.map((object, index) => [object, index])),
    byFile,
    filesByPattern: groupBy(byFile.keys(), patternOf),
    graphsByPattern: groupBy(graphsOf(applicable), patternOf),
  };
});

const searchOf = remembered((record: AdoptionRecord) => scopeSearch(indexOf(record).unreleased));

export function scopeOf({ plan, manifests, record, deployment }: PageInput): Scope {
  const { released, unreleased, positions, byFile, filesByPattern, graphsByPattern } = indexOf(record);
  const fileOf = ({ resource }: AckObject): string => {
    const { file = '', instance = file } = manifests.placements.get(resource.id) ?? {};
    return instance;
  };
  const objects = plan.objects.filter((object) => byFile.has(fileOf(object)) && !released.has(fileOf(object)));
  const files = new Set(objects.map(fileOf));

  const ours = [...files]
    .flatMap((file) => byFile.get(file) ?? [])
    .sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
  const isOthers = (object: RecordedObject): boolean => !files.has(ownFileOf(object));
  const reachesOthers = (scope: string): boolean => searchOf(record)(scope, isOthers);
  // A deployment's page outlives its run, so it must not reach the deployments that join later.
  const isNarrowed = deployment !== undefined || unreleased.some(isOthers);
  const scopes = isNarrowed ? (scopesFor(deployment, ours, reachesOthers) ?? [...files]) : [];
  return {
    objects,
    patterns: patternsFor(files, filesByPattern),
    graphs: patternsFor(graphsOf(ours), graphsByPattern),
    only: scopes.map((scope) => ` --only ${shellWord(scope)}`).join(''),
    isGated: record.gated,
    hasBindings: Boolean(record.bindings?.length),
    oversized: objects.filter(({ spec }) => jsonBytes(spec) > MOST_CLIENT_SIDE_BYTES),
  };
}

/** The shortest that take in our objects. Those of their run may also fit another deployment's, or what it excluded. */
function scopesFor(
  deployment: string | undefined,
  ours: readonly RecordedObject[],
  reachesOthers: (scope: string) => boolean,
): readonly string[] | undefined {
  const wave = ours.find(({ only }) => only)?.only;
  if (deployment === undefined) return wave?.some(reachesOthers) ? undefined : wave;
  const own = (wave ?? []).filter((scope) => ours.some((object) => matchesScope(scope, object)));
  return [[deployment], [idOf(deployment, '.')], own, own.map((scope) => idOf(deployment, scope))].find(
    (scopes) => scopes.length > 0 && !scopes.some(reachesOthers),
  );
}

/** Go writes each of these characters as a six-byte escape. */
function jsonBytes(spec: AckObject['spec']): number {
  return Buffer.byteLength(JSON.stringify(spec).replace(/[<>&]/g, '\\u0000'));
}

/** A pattern keeps a command short, however many files there are. Where it would catch another file, they are named. */
function patternsFor(files: Iterable<string>, all: ReadonlyMap<string, readonly string[]>): string[] {
  return [...groupBy(files, patternOf)]
    .flatMap(([pattern, alike]) => (alike.length === all.get(pattern)?.length ? pattern : alike))
    .sort();
}

function patternOf(file: string): string {
  return `${file.slice(0, file.indexOf('-', file.indexOf('/') + 1))}-*.yaml`;
}
