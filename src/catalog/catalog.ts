import { readFileSync } from 'node:fs';
import type { CrdFacts } from './schema.js';

export interface Controller {
  readonly chart: string;
  /** The release whose CRDs and behaviour the Kinds were written against. */
  readonly version: string;
  /** The first release that adopts safely (runtime 0.56), where that is older than `version`. */
  readonly minimumVersion?: string;
  readonly managedPolicies?: readonly string[];
  readonly actions?: readonly string[];
}

const crdsByService = new Map<string, readonly CrdFacts[]>();
let controllers: ReadonlyMap<string, Controller> | undefined;

export function allControllers(): ReadonlyMap<string, Controller> {
  controllers ??= new Map(Object.entries(readData<Record<string, Controller>>('controllers.json')));
  return controllers;
}

export function crdsOf(service: string): readonly CrdFacts[] {
  let crds = crdsByService.get(service);
  if (!crds) {
    crds = allControllers().has(service) ? readData<CrdFacts[]>(`crds/${service}.json`) : [];
    crdsByService.set(service, crds);
  }
  return crds;
}

export function findCrd(service: string, kind: string): CrdFacts | undefined {
  return crdsOf(service).find((crd) => crd.kind === kind);
}

function readData<T>(file: string): T {
  return JSON.parse(readFileSync(new URL(`../../data/${file}`, import.meta.url), 'utf8')) as T;
}
