import type { Kind } from '../../mapping/kind.js';
import { NO_DISCOVERY } from '../../model/aws-call.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Estate, EvaluatedDeployment, Resource, Unit } from '../../model/estate.js';
import { Faults } from '../faults.js';
import type { PlanOptions } from '../options.js';
import { Observed } from '../spec/observed.js';
import { Layers } from '../spec/views.js';
import { Identifier } from './discovery-matcher.js';
import { unpackEmbedded } from './embedded.js';
import { FactBook } from './facts.js';
import { Folder } from './folds.js';
import { givenFacts } from './given.js';
import { Registry } from './registry.js';
import type { Child, Subject } from './subject.js';

/** The whole estate, whatever the scope, with every Kind paired, every child folded and every identifier found. */
export interface Survey {
  readonly resources: ReadonlyMap<string, Resource>;
  readonly roots: ReadonlyMap<string, EvaluatedDeployment>;
  readonly units: ReadonlyMap<string, Unit>;
  readonly subjects: ReadonlyMap<string, Subject>;
  /** For each resource that was written inside another, the id of that other. */
  readonly hosts: ReadonlyMap<string, string>;
  readonly registry: Registry;
  readonly folder: Folder;
  readonly book: FactBook;
  readonly layers: Layers;
  readonly faults: Faults;
  /** Some root or file could not be read in full, and may hold children of any subject. */
  readonly hasBlindSpot: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export function survey(estate: Estate, options: PlanOptions): Survey {
  const registry = new Registry(options.kinds);
  const unpacked = unpackEmbedded(estate.resources, registry);
  const resources = byId(unpacked.resources);
  const roots = byId(estate.deployments);
  const diagnostics: Diagnostic[] = [];
  const faults = new Faults();

  const strays = new Map<Kind, Child[]>(options.kinds.map((kind) => [kind, []]));
  const straysOf = (kind: Kind): Child[] => strays.get(kind) ?? [];
  const subjects = new Map<string, Subject>();
  for (const resource of resources.values()) {
    const { pairing } = registry.useOf(resource);
    if (!pairing) continue;
    const choices = options.choicesFor(resource.deployment);
    const byHand = choices.identifiers.get(resource.address);
    const given = faults.contain(resource, () => givenFacts(resource, pairing, byHand, diagnostics)) ?? new Map();
    const learnt = { given, children: [], strays: straysOf(pairing.kind), candidates: [] };
    subjects.set(resource.id, { resource, ...pairing, choices, ...learnt });
  }

  const book = new FactBook(subjects, resources, faults);
  const layers = new Layers(book, roots, new Observed(options.observations, book));
  const folder = new Folder(subjects, resources, book, faults);
  folder.foldByReference(registry);
  if (options.discovery !== NO_DISCOVERY) {
    new Identifier(options.discovery, book, layers, faults).identify([...subjects.values()]);
  }
  folder.foldByValue(straysOf);

  const units = byId(estate.units);
  const hasBlindSpot =
    estate.deployments.some(({ incomplete }) => incomplete.length > 0) ||
    estate.diagnostics.some(({ severity }) => severity === 'error');
  return {
    resources,
    roots,
    units,
    subjects,
    hosts: unpacked.hosts,
    registry,
    folder,
    book,
    layers,
    faults,
    hasBlindSpot,
    diagnostics,
  };
}

function byId<T extends { readonly id: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
