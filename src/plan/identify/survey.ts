import { sourceFor } from '../../mapping/dialects.js';
import { NO_DISCOVERY } from '../../model/aws-call.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import { type Estate, type EvaluatedDeployment, givenFor, type Unit } from '../../model/estate.js';
import type { Failures } from '../failures.js';
import type { PlanOptions } from '../options.js';
import { DiscoveryMatcher, type SpecReader } from './discovery-matcher.js';
import { unpackEmbedded } from './embedded.js';
import { FactBook } from './facts.js';
import { type Folds, foldByReference, foldByValue } from './folds.js';
import { givenFacts } from './given.js';
import { type Recall, recall, withRemembered } from './recall.js';
import { Registry } from './registry.js';
import { asSelected, withSelected } from './selected.js';
import type { Subject } from './subject.js';

/** The whole estate, whatever the scope, with every Kind paired, every child folded and every identifier found. */
export interface Survey {
  readonly deployments: ReadonlyMap<string, EvaluatedDeployment>;
  readonly units: ReadonlyMap<string, Unit>;
  /** For each resource that was written inside another, the id of that other. */
  readonly hosts: ReadonlyMap<string, string>;
  readonly registry: Registry;
  readonly book: FactBook;
  readonly recall: Recall;
  readonly folds: Folds;
  readonly failures: Failures;
  /** Some deployment or file could not be read in full, and may hold children of any subject. */
  readonly hasBlindSpot: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** `specsOf` is passed in because matching compares specs, which are otherwise worked out after identities. */
export function survey(
  estate: Estate,
  options: PlanOptions,
  failures: Failures,
  specsOf: (book: FactBook, folds: Folds) => SpecReader,
): Survey {
  const registry = new Registry(options.kinds);
  const { resources, hosts } = unpackEmbedded(estate.resources, registry);
  const diagnostics: Diagnostic[] = [];
  const subjects = new Map<string, Subject>();
  const selected = new Map<string, Subject>();
  for (const resource of resources) {
    const ofType = registry.useOf(resource).pairing;
    if (!ofType) continue;
    const pairing = { ...ofType, source: sourceFor(ofType.source, resource) };
    const choices = options.choicesFor(resource.deployment);
    const byHand = givenFor(resource, choices.identifiers);
    const given = failures.contain(resource, () => givenFacts(resource, pairing, byHand));
    if (given?.problem) diagnostics.push(given.problem);
    const subject = { resource, ...pairing, choices, given: given?.facts ?? new Map() };
    if (resource.selected) selected.set(resource.id, asSelected(subject, byHand !== undefined));
    else subjects.set(resource.id, subject);
  }

  const declared = new FactBook(subjects, byId(resources), failures);
  const { folds, waiting } = foldByReference(declared, registry, failures);
  const matcher = new DiscoveryMatcher(options.discovery, (book) => specsOf(book, folds), failures);
  const identify = (book: FactBook): FactBook => (options.discovery === NO_DISCOVERY ? book : matcher.identify(book));
  // Memory comes last, so that it cannot hide a resource that has replaced the earlier one.
  const identified = identify(declared);
  const remembered = withRemembered(declared, identified, options.earlier.objects);
  const ofCode = remembered.length === 0 ? identified : identify(declared.with(remembered));

  const hasBlindSpot =
    estate.deployments.some(({ incomplete, selection }) => incomplete.length > 0 && !selection) ||
    estate.diagnostics.some(({ severity }) => severity === 'error');
  // These are identified apart, or they would take the candidates that the code's resources are looked for among.
  const book = resources.some((resource) => resource.selected)
    ? withSelected(ofCode, identify(new FactBook(selected, ofCode.resources, failures)), hasBlindSpot, failures)
    : ofCode;
  const codeless = new Set(estate.deployments.filter(({ isCodeless }) => isCodeless).map(({ id }) => id));

  return {
    deployments: byId(estate.deployments),
    units: byId(estate.units),
    hosts,
    registry,
    book,
    recall: recall(book, options.earlier.objects, options.kinds, codeless),
    folds: foldByValue(folds, waiting, book, failures),
    failures,
    hasBlindSpot,
    diagnostics,
  };
}

function byId<T extends { readonly id: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
