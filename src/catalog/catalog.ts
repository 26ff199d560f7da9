import { groupBy } from '../model/collections.js';
import { readPackageJson } from '../package-files.js';
import type { CrdFacts } from './schema.js';
import { unmappedKinds } from './unmapped-kinds.js';

interface Controller {
  readonly chart: string;
  /** The release whose CRDs and behaviour the Kinds were written against, and so the oldest that is safe. */
  readonly version: string;
  /** The release of ACK's runtime that `version` is built on. */
  readonly runtime: string;
  /** What the controller's own repository recommends. That leaves out some of its calls. */
  readonly managedPolicies?: readonly string[];
  readonly actions?: readonly string[];
}

const crdsByService = new Map<string, readonly CrdFacts[]>();
let actionsByKind: Readonly<Record<string, readonly string[]>> | undefined;
let controllers: ReadonlyMap<string, Controller> | undefined;

export function allControllers(): ReadonlyMap<string, Controller> {
  controllers ??= new Map(Object.entries(readPackageJson<Record<string, Controller>>('data/controllers.json')));
  return controllers;
}

/** The first runtime with the `IgnoreFieldDrift` gate. An older one passes over its annotation without a word. */
const RUNTIME_IGNORING_DRIFT = '0.62.0';

export function canIgnoreDrift(service: string): boolean {
  const runtime = allControllers().get(service)?.runtime ?? '0';
  return !isOlder(runtime, RUNTIME_IGNORING_DRIFT);
}

export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}

/** The IAM actions of every call in the controller's code for a Kind such as `sqs/Queue`. */
export function actionsOfKind(id: string): readonly string[] {
  return allActions()[id] ?? [];
}

function allActions(): Readonly<Record<string, readonly string[]>> {
  actionsByKind ??= readPackageJson<Record<string, string[]>>('data/controller-actions.json');
  return actionsByKind;
}

function crdsOf(service: string): readonly CrdFacts[] {
  let crds = crdsByService.get(service);
  if (!crds) {
    crds = allControllers().has(service) ? readPackageJson<CrdFacts[]>(`data/crds/${service}.json`) : [];
    crdsByService.set(service, crds);
  }
  return crds;
}

let idsByKind: ReadonlyMap<string, readonly string[]> | undefined;

/** The services whose controllers have a Kind of this name, mapped or not. It reads no CRD. */
export function servicesWithKind(kind: string): readonly string[] {
  idsByKind ??= groupBy(Object.keys({ ...allActions(), ...unmappedKinds() }), (id) => id.slice(id.indexOf('/') + 1));
  return (idsByKind.get(kind) ?? []).map((id) => id.slice(0, id.indexOf('/')));
}

export function findCrd(service: string, kind: string): CrdFacts | undefined {
  return crdsOf(service).find((crd) => crd.kind === kind);
}
