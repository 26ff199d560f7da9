import { groupBy } from '../model/collections.js';
import type { Difference } from '../model/observation.js';
import type { ClusterObject } from './cluster-objects.js';
import { type LogLine, parseLog } from './controller-log-lines.js';

/** Kubernetes rounds its times down to this. */
const SECOND = 1000;
/** A difference is logged this long, at most, before the condition that ends the same pass is set. */
const LONGEST_GAP = 5 * SECOND;

/** A stretch of time in which nothing that one controller logged is missing. */
interface Stretch {
  /** Undefined where the lines do not say; then `kinds` tells whose they are. */
  readonly service: string | undefined;
  readonly kinds: ReadonlySet<string | undefined>;
  readonly from: number;
  readonly until: number;
}

/**
 * What ACK's controllers logged. A controller logs nothing about an object that matches AWS, so silence means "no
 * difference" only where the log is known to reach from before the object's last reconcile to after it.
 */
export class ControllerLog {
  readonly #stretches: Stretch[] = [];
  readonly #linesByObject: ReadonlyMap<string, readonly LogLine[]>;

  constructor(texts: Iterable<string>) {
    const lines = Array.from(texts, (text) => this.#read(text)).flat();
    lines.sort((a, b) => a.at - b.at);
    this.#linesByObject = groupBy(lines, keyOf);
  }

  /** How the spec differed from AWS on the object's last reconcile. Undefined if the log does not cover that. */
  lastDifferences(object: ClusterObject): readonly Difference[] | undefined {
    const { reconciledAt, generation } = object;
    if (reconciledAt === undefined) return undefined;
    const last = this.#linesAbout(object).findLast((line) => line.comparison && line.at >= reconciledAt - LONGEST_GAP);
    if (last) return last.generation === generation ? last.comparison?.differences : undefined;
    return this.#stretches.some((stretch) => covers(stretch, object, reconciledAt)) ? [] : undefined;
  }

  /** The differences that the controller acted on while the spec was still as it was first applied. */
  firstUpdates(object: ClusterObject): Difference[] {
    return this.#linesAbout(object).flatMap(({ comparison, generation }) =>
      comparison && !comparison.isSkipped && generation === 1 ? comparison.differences : [],
    );
  }

  /** The last error, if it came after the pass that set the object's conditions. */
  errorSince(object: ClusterObject): string | undefined {
    const since = object.reconciledAt === undefined ? 0 : object.reconciledAt + SECOND;
    return this.#linesAbout(object).findLast(({ error, at }) => error !== undefined && at >= since)?.error;
  }

  /** Lines from before it was created are about an earlier object of that name. */
  #linesAbout(object: ClusterObject): LogLine[] {
    const lines = this.#linesByObject.get(keyOf(object)) ?? [];
    return lines.filter(({ service = object.service, at }) => service === object.service && at >= object.createdAt);
  }

  #read(text: string): LogLine[] {
    const { lines, savedAt, isDamaged } = parseLog(text);
    const pods = groupBy(lines, ({ origin }) => origin);
    const controllers = [...pods.values()].flatMap(byController);
    for (const ofController of controllers) {
      const stretch = stretchOf(ofController, savedAt);
      if (stretch && !isDamaged) this.#stretches.push(stretch);
    }
    return controllers.flat();
  }
}

function keyOf({ kind, namespace, name }: Pick<LogLine, 'kind' | 'namespace' | 'name'>): string {
  return JSON.stringify([kind, namespace, name]);
}

/** One pod's lines are all one service's. Logs that were joined without a prefix are told apart where they say so. */
function byController(lines: readonly LogLine[]): LogLine[][] {
  const [service, ...others] = new Set(lines.flatMap((line) => line.service ?? []));
  if (service !== undefined && others.length === 0) return [lines.map((line) => ({ ...line, service }))];
  return [...groupBy(lines, (line) => line.service ?? `/${line.kind}`).values()];
}

function stretchOf(lines: readonly LogLine[], savedAt: number | undefined): Stretch | undefined {
  // A standby replica logs that it runs, but never names a Kind.
  const first = lines.find(({ isInfo, kind }) => isInfo && kind !== undefined);
  if (!first) return undefined;
  return {
    service: first.service,
    kinds: new Set(lines.map(({ kind }) => kind)),
    // Nothing is reconciled before the start-up, but any other line may have cut a pass in two.
    from: first.isStartUp ? first.at - SECOND : first.at + LONGEST_GAP,
    until: lines.reduce((latest, { at }) => Math.max(latest, at), savedAt ?? 0) - SECOND,
  };
}

function covers({ service, kinds, from, until }: Stretch, object: ClusterObject, time: number): boolean {
  const isItsController = service === undefined ? kinds.has(object.kind) : service === object.service;
  return isItsController && from <= time && time <= until;
}
