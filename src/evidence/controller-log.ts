import { servicesWithKind } from '../catalog/catalog.js';
import { groupBy } from '../model/collections.js';
import { DELIVERY_MINUTES, type Difference, LOG_PROBE } from '../model/observation.js';
import { MINUTE, SECOND } from './age.js';
import { type ClusterObject, isSynced, mayBeEditedSinceRead } from './cluster-objects.js';
import { parseLog } from './controller-log-file.js';
import type { LogLine } from './controller-log-lines.js';

/** A difference is logged this long, at most, before the condition that ends the same pass is set. */
export const LONGEST_GAP = 5 * SECOND;

/** A stretch of time in which nothing that a controller logged is missing. */
interface Stretch {
  isAbout(object: ClusterObject): boolean;
  /** The pod, or else the file. */
  readonly source: string;
  readonly from: number;
  readonly until: number;
  /** Its file is known not to have been cut off. */
  readonly isClosed: boolean;
}

/**
 * What ACK's controllers logged. A controller logs nothing about an object that matches AWS, so silence means "no
 * difference" only where the log is known to reach from before the object's last reconcile to after it.
 */
export class ControllerLog {
  readonly #stretches: Stretch[] = [];
  readonly #linesByObject: ReadonlyMap<string, readonly LogLine[]>;
  #savedAt = 0;

  /** `selfManaged` has the controllers that run in the cluster, by service. They are in no log of EKS Capabilities. */
  constructor(
    texts: Iterable<string>,
    private readonly selfManaged: ReadonlyMap<string, readonly unknown[]>,
  ) {
    const lines = Array.from(texts, (text, index) => this.#read(text, `file ${index}`)).flat();
    lines.sort((a, b) => a.at - b.at);
    this.#savedAt = Math.max(this.#savedAt, lines.at(-1)?.at ?? 0);
    this.#linesByObject = groupBy(lines, keyOf);
  }

  /** The latest time in any of the files, so that a slow clock on the user's machine makes no reading look new. */
  get savedAt(): number {
    return this.#savedAt;
  }

  /** How the spec differed from AWS on the object's last reconcile. Undefined if the log does not tell. */
  lastDifferences(object: ClusterObject): readonly Difference[] | undefined {
    const { reconciledAt, generation } = object;
    if (reconciledAt === undefined) return undefined;
    const compared = this.#lastComparisons(object);
    const last = compared.at(-1);
    if (last && isOfService(last, object)) {
      return last.generation === generation ? last.comparison?.differences : undefined;
    }
    // A pass that ends unsynced may have stopped before it compared anything.
    if (!isSynced(object) || mayBeEditedSinceRead(object)) return undefined;
    const covering = this.#stretchesAfter(object).filter(({ from }) => from <= reconciledAt);
    // Any of these lines may be its own, so a namesake's must not hide it.
    return this.#haveEveryController(covering, object)
      ? compared.flatMap(({ comparison }) => comparison?.differences ?? [])
      : undefined;
  }

  /** Whether `lastDifferences` may include those of another service's object with the same Kind and name. */
  mayConfuse(object: ClusterObject): boolean {
    const last = this.#lastComparisons(object).at(-1);
    return last !== undefined && !isOfService(last, object);
  }

  /** Whether its controller's log was saved to its end, and after the object's last reconcile. */
  isWholeFor(object: ClusterObject): boolean {
    return this.#stretchesAfter(object).some(({ isClosed }) => isClosed);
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

  /** Both times are the controller's. The time of creation is the API server's, whose clock may be ahead. */
  #lastComparisons(object: ClusterObject): LogLine[] {
    return this.#linesAbout(object, (object.reconciledAt ?? 0) - LONGEST_GAP).filter(({ comparison }) => comparison);
  }

  /** A service may have several controllers, as for several accounts, and a log does not say whose objects it is about. */
  #haveEveryController(stretches: readonly Stretch[], { service }: ClusterObject): boolean {
    return new Set(stretches.map(({ source }) => source)).size >= (this.selfManaged.get(service)?.length ?? 1);
  }

  #stretchesAfter(object: ClusterObject): Stretch[] {
    const { reconciledAt = Number.POSITIVE_INFINITY } = object;
    return this.#stretches.filter((stretch) => stretch.isAbout(object) && reconciledAt <= stretch.until);
  }

  /** Lines from before it was created are about an earlier object of that name. */
  #linesAbout(object: ClusterObject, since = object.createdAt): LogLine[] {
    const lines = this.#linesByObject.get(keyOf(object)) ?? [];
    return lines.filter(({ service = object.service, at }) => service === object.service && at >= since);
  }

  #read(text: string, file: string): LogLine[] {
    const { lines, closedAt, isDamaged } = parseLog(text);
    this.#savedAt = Math.max(this.#savedAt, closedAt ?? 0);
    const controllers = [...groupBy(lines, ({ origin }) => origin).values()].flatMap(byController);
    if (!isDamaged) {
      this.#stretches.push(
        ...controllers.flatMap((its) => stretchOf(its, closedAt, file)),
        ...probedStretch(lines, closedAt, file, this.selfManaged),
      );
    }
    return controllers.flat();
  }
}

/** All that a logged difference says of its object. */
export function keyOf({ kind, namespace, name }: Pick<LogLine, 'kind' | 'namespace' | 'name'>): string {
  return JSON.stringify([kind, namespace, name]);
}

/** A difference names no service, and ECS, EKS and MSK each have a Cluster. Then only the pod's name can tell. */
function isOfService(line: LogLine, { service, kind }: ClusterObject): boolean {
  if (line.service !== undefined) return line.service === service;
  const services = servicesWithKind(kind);
  const named = services.filter((one) => line.origin.split(/[/-]/).includes(one));
  return services.length < 2 || (named.length === 1 && named[0] === service);
}

/** One pod's lines are all one service's. Logs that were joined without a prefix are told apart where they say so. */
function byController(lines: readonly LogLine[]): LogLine[][] {
  const [service, ...others] = new Set(lines.flatMap((line) => line.service ?? []));
  const isOnePod = service !== undefined && others.length === 0 && !lines.some(({ isVended }) => isVended);
  if (isOnePod) return [lines.map((line) => ({ ...line, service }))];
  return [...groupBy(lines, (line) => line.service ?? `/${line.kind}`).values()];
}

function stretchOf(lines: readonly LogLine[], closedAt: number | undefined, file: string): Stretch[] {
  // A standby replica logs that it runs, but never names a Kind.
  const [first] = lines.filter(({ isInfo, kind }) => isInfo && kind !== undefined).sort((a, b) => a.at - b.at);
  if (!first) return [];
  const kinds = new Set(lines.map(({ kind }) => kind));
  return [
    {
      isAbout: (object) => (first.service !== undefined || kinds.has(object.kind)) && isOfService(first, object),
      source: first.origin || file,
      // Nothing is reconciled before the start-up, but any other line may have cut a pass in two.
      from: first.isStartUp ? first.at - SECOND : first.at + LONGEST_GAP,
      until: endOf(first.isVended, lines, closedAt),
      isClosed: closedAt !== undefined,
    },
  ];
}

/** A capability's controllers started long ago, and may have logged nothing since. One delivery carries them all. */
function probedStretch(
  lines: readonly LogLine[],
  closedAt: number | undefined,
  file: string,
  selfManaged: ReadonlyMap<string, unknown>,
): Stretch[] {
  const probes = lines.filter(({ isVended, name }) => isVended && name === LOG_PROBE);
  if (probes.length === 0) return [];
  const from = probes.reduce((first, { at }) => Math.min(first, at), Number.POSITIVE_INFINITY) + LONGEST_GAP;
  return [
    {
      isAbout: ({ service }) => !selfManaged.has(service),
      source: file,
      from,
      until: endOf(true, lines, closedAt),
      isClosed: closedAt !== undefined,
    },
  ];
}

/** Vended lines arrive late and in any order, so the last minutes of such a log prove nothing. */
function endOf(isVended: boolean, lines: readonly LogLine[], closedAt: number | undefined): number {
  const last = lines.reduce((latest, { at }) => Math.max(latest, at), closedAt ?? 0);
  return last - (isVended ? DELIVERY_MINUTES * MINUTE : SECOND);
}
