import { groupBy } from '../../model/collections.js';
import { idOf } from '../../model/estate.js';
import { matchesScope } from '../../model/scope.js';
import type { AckObject } from '../../plan/plan.js';
import { isApplicable, objectsOf, ownFileOf, type RecordedObject, releasedFiles } from '../../record/record.js';
import { shellWord } from '../../text/shell.js';
import type { PageInput } from '../report/context.js';

/** What the runbook's steps work on: this run's objects, and never those of another wave. */
export interface Scope {
  readonly objects: readonly AckObject[];
  /** Of the manifests and instances. Never of the graphs, which must outlive their instances. */
  readonly patterns: readonly string[];
  readonly graphs: readonly string[];
  /** The graphs that no other wave uses. */
  readonly ownGraphs: readonly string[];
  /** The flags that keep `verify` and `promote` to these objects, each after a space. */
  readonly only: string;
  readonly isGated: boolean;
  readonly hasBindings: boolean;
  /** The objects that client-side apply refuses. */
  readonly oversized: readonly AckObject[];
}

/** It keeps a copy of the object in its annotations, which Kubernetes limits to 256 KiB. */
const MOST_CLIENT_SIDE_BYTES = 250 * 1024;

export function scopeOf({ plan, manifests, record, deployment }: PageInput): Scope {
  const released = releasedFiles(record);
  const applicable = objectsOf(record).filter(isApplicable);
  const open = new Set(applicable.map(ownFileOf).filter((file) => !released.has(file)));
  const fileOf = ({ resource }: AckObject): string => {
    const { file = '', instance = file } = manifests.placements.get(resource.id) ?? {};
    return instance;
  };
  const objects = plan.objects.filter((object) => open.has(fileOf(object)));
  const files = new Set(objects.map(fileOf));

  const ours = applicable.filter((object) => files.has(ownFileOf(object)));
  const others = applicable.filter((object) => !files.has(ownFileOf(object)));
  const [graphs, othersGraphs] = [graphsOf(ours), graphsOf(others)];
  const ownGraphs = graphs.filter((graph) => !othersGraphs.includes(graph));
  const unreleased = others.filter(({ stage }) => stage !== 'released');
  // A deployment's page outlives its run, so it must not reach the deployments that join later.
  const isNarrowed = deployment !== undefined || unreleased.length > 0;
  const scopes = isNarrowed ? (scopesFor(deployment, ours, unreleased) ?? [...files]) : [];
  return {
    objects,
    patterns: patternsFor([...files], others.map(ownFileOf)),
    graphs: patternsFor(
      graphs,
      othersGraphs.filter((graph) => !graphs.includes(graph)),
    ),
    ownGraphs: patternsFor(ownGraphs, othersGraphs),
    only: scopes.map((scope) => ` --only ${shellWord(scope)}`).join(''),
    isGated: record.gated,
    hasBindings: Boolean(record.bindings?.length),
    oversized: objects.filter(({ spec }) => jsonBytes(spec) > MOST_CLIENT_SIDE_BYTES),
  };
}

/** The shortest that take in our objects. A deployment's must not reach into another, as those of its run may. */
function scopesFor(
  deployment: string | undefined,
  ours: readonly RecordedObject[],
  others: readonly RecordedObject[],
): readonly string[] | undefined {
  const wave = ours.find(({ only }) => only)?.only;
  if (deployment === undefined) return wave;
  const matchesAny = (scope: string, objects: readonly RecordedObject[]): boolean =>
    objects.some((object) => matchesScope(scope, object));
  const own = (wave ?? []).filter((scope) => matchesAny(scope, ours));
  return [[deployment], [idOf(deployment, '.')], own, own.map((scope) => idOf(deployment, scope))].find(
    (scopes) => scopes.length > 0 && !scopes.some((scope) => matchesAny(scope, others)),
  );
}

/** Go writes each of these characters as a six-byte escape. */
function jsonBytes(spec: AckObject['spec']): number {
  return Buffer.byteLength(JSON.stringify(spec).replace(/[<>&]/g, '\\u0000'));
}

function graphsOf(objects: readonly RecordedObject[]): string[] {
  return [...new Set(objects.flatMap(({ file, instance }) => (instance === undefined ? [] : file)))];
}

/** A pattern keeps a command short, however many files there are. Where it would catch another file, they are named. */
function patternsFor(files: readonly string[], others: readonly string[]): string[] {
  const patternOf = (file: string): string => `${file.slice(0, file.indexOf('-', file.indexOf('/') + 1))}-*.yaml`;
  const unsafe = new Set(others.map(patternOf));
  return [...groupBy(files, patternOf)].flatMap(([pattern, alike]) => (unsafe.has(pattern) ? alike : pattern)).sort();
}
