import { readPackageJson } from '../package-files.js';
import type { CrdFacts } from './schema.js';

interface Controller {
  readonly chart: string;
  /** The release whose CRDs and behaviour the Kinds were written against. */
  readonly version: string;
  /** The release of ACK's runtime that `version` is built on. */
  readonly runtime: string;
  /** The first release that adopts safely (runtime 0.56), where that is older than `version`. */
  readonly minimumVersion?: string;
  readonly managedPolicies?: readonly string[];
  readonly actions?: readonly string[];
}

const crdsByService = new Map<string, readonly CrdFacts[]>();
let controllers: ReadonlyMap<string, Controller> | undefined;

export function allControllers(): ReadonlyMap<string, Controller> {
  controllers ??= new Map(Object.entries(readPackageJson<Record<string, Controller>>('data/controllers.json')));
  return controllers;
}

/** The first runtime with the `IgnoreFieldDrift` gate. An older one passes over its annotation without a word. */
const RUNTIME_IGNORING_DRIFT = '0.62.0';

export function canIgnoreDrift(service: string): boolean {
  const runtime = allControllers().get(service)?.runtime ?? '0';
  return runtime.localeCompare(RUNTIME_IGNORING_DRIFT, 'en', { numeric: true }) >= 0;
}

function crdsOf(service: string): readonly CrdFacts[] {
  let crds = crdsByService.get(service);
  if (!crds) {
    crds = allControllers().has(service) ? readPackageJson<CrdFacts[]>(`data/crds/${service}.json`) : [];
    crdsByService.set(service, crds);
  }
  return crds;
}

export function findCrd(service: string, kind: string): CrdFacts | undefined {
  return crdsOf(service).find((crd) => crd.kind === kind);
}
