import { setTimeout as sleep } from 'node:timers/promises';
import { canIgnoreDrift, findCrd } from '../../../../src/catalog/catalog.js';
import type { InventoryRow, RecordedObject } from '../../../../src/record/record.js';
import { nameInCluster } from '../../../../src/record/twins.js';
import { type Controller, kubectl, type RecordingProxy, startController } from '../../support/index.js';
import { declareDeployments } from './stand-ins.js';

export const NAMESPACE = 'proof';

/** What ACK's Helm charts set. */
const CHART_TAGS = [
  'services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%',
  'services.k8s.aws/namespace=%K8S_NAMESPACE%',
  'app.kubernetes.io/managed-by=%MANAGED_BY%',
  'kro.run/kro-version=%KRO_VERSION%',
];
const POLL_MS = 700;
/** Polls without progress before an object is given up on. Unlike a time limit, it stretches on a busy machine. */
const PATIENCE = 40;

interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly lastTransitionTime?: string;
}

interface LiveObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { name: string; uid: string; annotations?: Record<string, string>; finalizers?: string[] };
  readonly spec?: object;
  readonly status?: { conditions?: Condition[]; ackResourceMetadata?: { arn?: string } };
}

/** A generated object, and what the cluster has for it. */
export interface Pair {
  readonly resource: InventoryRow;
  readonly live: LiveObject | undefined;
}

/** The controllers of one run. */
export class Cluster {
  private constructor(private readonly controllers: ReadonlyMap<string, Controller>) {}

  /** `earlierRuns` counts the adoptions that the deployment has been through. */
  static async start(
    names: readonly string[],
    proxy: RecordingProxy,
    earlierRuns: number,
    ignoresDrift = false,
  ): Promise<Cluster> {
    await kubectl(
      ['apply', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } }),
    );
    // Most stray writes come with the update that adds ACK's tags, so every run must have one more tag to add.
    const tags = [...CHART_TAGS, ...Array.from({ length: earlierRuns }, (_, run) => `services.k8s.aws/run-${run}=yes`)];
    // In another region than the resources, so that a missing annotation shows.
    const flags = ['--aws-region=us-east-1', `--resource-tags=${tags.join(',')}`];
    // A controller that does not know a gate refuses to start with it.
    const flagsOf = (name: string): string[] =>
      ignoresDrift && canIgnoreDrift(name) ? [...flags, '--feature-gates=IgnoreFieldDrift=true'] : flags;
    const starting = names.map(
      async (name) => [name, await startController(name, proxy, name === 'kro' ? [] : flagsOf(name))] as const,
    );
    const started = await Promise.all(starting).catch(async (error: unknown) => {
      // Left running, the others would take a later run's objects.
      await Promise.allSettled(starting.map(async (one) => (await one)[1].stop()));
      throw error;
    });
    await declareDeployments(
      names.filter((name) => name !== 'kro'),
      flagsOf,
    );
    return new Cluster(new Map(started));
  }

  async restart(): Promise<void> {
    const ack = [...this.controllers].filter(([name]) => name !== 'kro');
    await Promise.all(ack.map(([, controller]) => controller.restart()));
  }

  /** Leaves nothing for the controllers of a later run to find. */
  async stop(resources: readonly InventoryRow[]): Promise<void> {
    await Promise.all(Array.from(this.controllers.values(), (controller) => controller.stop()));
    const graphs = this.controllers.has('kro') ? await kubectl(['get', 'rgd', '-o', 'json']) : '{"items":[]}';
    const { items } = JSON.parse(graphs) as { items: { spec: { schema: { kind: string } } }[] };
    for (const { spec } of items) await this.#purge(`${spec.schema.kind}.kro.run`).catch(() => {});
    if (this.controllers.has('kro')) {
      await this.#purge('rgd,graphrevisions.internal.kro.run');
      // kro leaves a graph's CRD behind, and would refuse a later scenario's graph of the same kind.
      await kubectl(['delete', 'crd', '--selector=kro.run/resource-graph-definition-name']);
    }
    await this.#purge(typesOf(resources));
  }

  async pairs(resources: readonly InventoryRow[]): Promise<Pair[]> {
    if (resources.length === 0) return [];
    const text = await kubectl(['get', typesOf(resources), '-n', NAMESPACE, '-o', 'json']);
    const { items } = JSON.parse(text) as { items: LiveObject[] };
    return resources.map((resource) => ({
      resource,
      live: items.find(
        ({ apiVersion, kind, metadata }) =>
          apiVersion.startsWith(`${resource.service}.`) &&
          kind === resource.kind &&
          metadata.name === nameInCluster(resource as RecordedObject),
      ),
    }));
  }

  /** Polls until every object passes the test, or until no more of them do. Returns them as last seen. */
  async waitFor(resources: readonly InventoryRow[], isDone: (pair: Pair) => boolean): Promise<Pair[]> {
    let [mostDone, idlePolls] = [0, 0];
    for (;;) {
      const pairs = await this.pairs(resources);
      const done = pairs.filter(isDone).length;
      idlePolls = done > mostDone ? 0 : idlePolls + 1;
      mostDone = Math.max(mostDone, done);
      if (done === pairs.length || idlePolls > PATIENCE) return pairs;
      await sleep(POLL_MS);
    }
  }

  /** What a controller logged about an object. */
  logOf(resource: InventoryRow): Record<string, unknown>[] {
    const { service = '', kind = '' } = resource;
    const name = nameInCluster(resource as RecordedObject);
    return (this.controllers.get(service)?.log() ?? []).filter(
      (entry) => (entry.kind ?? entry.controllerKind) === kind && entry.name === name,
    );
  }

  /** The ACK controllers' logs, as `kubectl logs --prefix` prints them. */
  logText(): string {
    const lines = [...this.controllers]
      .filter(([name]) => name !== 'kro')
      .flatMap(([name, controller]) =>
        controller.log().map((entry) => {
          const text = Object.keys(entry).length > 1 ? JSON.stringify(entry) : entry.msg;
          return `[pod/ack-${name}-${name}-chart-0/controller] ${text}\n`;
        }),
      );
    return lines.join('');
  }

  /** The last lines of each controller that are not routine, such as a panic or kro's complaints. */
  complaints(): string[] {
    return [...this.controllers].flatMap(([name, controller]) =>
      controller
        .log()
        .filter(({ level }) => level !== 'info' && level !== 'debug')
        .slice(-3)
        .map(({ msg, error }) => `${name}: ${msg} ${error ?? ''}`),
    );
  }

  async #purge(types: string): Promise<void> {
    const names = (await kubectl(['get', types, '-n', NAMESPACE, '-o', 'name'])).split('\n').filter(Boolean);
    if (names.length === 0) return;
    await kubectl(['patch', ...names, '-n', NAMESPACE, '--type=merge', '-p', '{"metadata":{"finalizers":null}}']);
    await kubectl(['delete', ...names, '-n', NAMESPACE, '--ignore-not-found', '--wait=false']);
  }
}

function typesOf(resources: readonly InventoryRow[]): string {
  const types = resources.map(
    ({ service = '', kind = '' }) => `${findCrd(service, kind)?.plural}.${service}.services.k8s.aws`,
  );
  return [...new Set(types)].join(',');
}

export function conditionOf(live: LiveObject | undefined, type: string): Condition | undefined {
  return live?.status?.conditions?.find((condition) => condition.type === `ACK.${type}`);
}

export function isSynced({ live }: Pair): boolean {
  return conditionOf(live, 'ResourceSynced')?.status === 'True';
}

/** Each pass sets every condition anew, though not every controller gives each one a time. */
export function wasReconciledSince({ live }: Pair, time: number): boolean {
  const conditions = live?.status?.conditions ?? [];
  return conditions.some(({ lastTransitionTime = '' }) => Date.parse(lastTransitionTime) > time);
}

export function annotationOf({ live }: Pair, name: string): string | undefined {
  return live?.metadata.annotations?.[`services.k8s.aws/${name}`];
}
