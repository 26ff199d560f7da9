import { distinct, groupBy } from '../model/collections.js';
import { idOf } from '../model/estate.js';
import { isWithinScopes, type Scopes, scopeSearch } from '../model/scope.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { optionsByObject } from '../record/options.js';
import {
  type AdoptionRecord,
  isObject,
  objectsOf,
  ownFileOf,
  type RecordedObject,
  type RecordedOptions,
  type RecordedResource,
} from '../record/record.js';
import { scopeOf } from '../record/scopes.js';

const MOST_RELEASED_SCOPES = 10;

/** The `--only` and `--exclude` of the commands that `status` gives. Each must reach no further than it is meant to. */
export class SuggestedScopes {
  readonly #optionsOf: (object: RecordedObject) => RecordedOptions;
  readonly #byRoot: ReadonlyMap<string, readonly RecordedObject[]>;
  readonly #search: (scope: string, isWanted: (one: RecordedResource) => boolean) => boolean;
  readonly #waiting: readonly RecordedResource[];
  /** Only `--observe` keeps them read-only. */
  readonly #observed: readonly RecordedObject[];
  readonly #repeated = new Map<string, Scopes>();

  constructor(record: AdoptionRecord) {
    const objects = objectsOf(record);
    this.#optionsOf = optionsByObject(record);
    this.#byRoot = groupBy(objects, ({ root }) => root);
    this.#waiting = record.resources.filter(isWaiting);
    this.#observed = objects.filter((one) => !record.gated && one.stage !== 'released' && this.#optionsOf(one).observe);
    this.#search = scopeSearch([...objects, ...this.#waiting]);
  }

  /**
   * Those of the run that wrote the object. If a later run has observed or left out something within them, they are
   * narrowed to that run's objects in this root, which share a release patch. That takes `--only`, since `--exclude`
   * would replace the list in ack-adopt.yaml.
   */
  toRepeat(object: RecordedObject): Scopes {
    const { scanned, root, only, exclude } = object;
    const run = JSON.stringify([scanned, root, only, exclude, this.#optionsOf(object)]);
    const scopes = this.#repeated.get(run) ?? this.#narrowed(object);
    this.#repeated.set(run, scopes);
    return scopes;
  }

  /** A resource's module, or the resource, as a new wave in its own deployment. */
  toStart(resource: RecordedResource): string {
    const { deployment, root } = resource;
    const scope = scopeOf(resource);
    const isUnique = deployment === root && !this.#search(scope, (one) => one.deployment !== deployment);
    return isUnique ? scope : idOf(deployment, scope);
  }

  /** Nothing undoes a release, so a module's address serves only if no other deployment has one like it. */
  toRelease(objects: readonly RecordedObject[]): string[] {
    const [{ scanned, deployment }] = objects as [RecordedObject];
    return [...groupBy(objects, scopeOf)].slice(0, MOST_RELEASED_SCOPES).flatMap(([scope, alike]) => {
      const isNamesake = (one: RecordedResource): boolean =>
        isObject(one) && one.deployment === deployment && one.scanned !== scanned;
      if (this.#search(scope, isNamesake)) return distinct(alike.map(ownFileOf));
      const isElsewhere = this.#search(scope, (one) => isObject(one) && one.deployment !== deployment);
      return isElsewhere ? idOf(deployment, scope) : scope;
    });
  }

  #narrowed(object: RecordedObject): Scopes {
    const { scanned, root, only = [], exclude = [] } = object;
    const options = this.#optionsOf(object);
    const isWithin = (one: RecordedResource): boolean =>
      one.scanned === scanned && isWithinScopes({ only, exclude }, one);
    const wouldLift = !options.observe && this.#observed.some(isWithin);
    if (!wouldLift && !this.#waiting.some(isWithin)) return { only, exclude };
    const alike = (this.#byRoot.get(root) ?? []).filter((one) => this.#optionsOf(one) === options && isWithin(one));
    return { only: this.#naming([object, ...alike]), exclude };
  }

  /** The widest scopes that take in these resources, and no other of their scanned folder. */
  #naming(resources: readonly RecordedResource[]): string[] {
    const wanted = new Set(resources);
    const isOther = (one: RecordedResource): boolean => one.scanned === resources[0]?.scanned && !wanted.has(one);
    const choices = resources.map((one) => {
      const { deployment, address, source } = one;
      return {
        wider: [deployment, source.file, scopeOf(one), idOf(deployment, scopeOf(one)), address],
        exact: idOf(deployment, address),
      };
    });
    const fitting = new Set(
      distinct(choices.flatMap(({ wider }) => wider)).filter((scope) => !this.#search(scope, isOther)),
    );
    return distinct(choices.map(({ wider, exact }) => wider.find((scope) => fitting.has(scope)) ?? exact));
  }
}

/** No run has had it in scope, and a later wave may. */
export function isWaiting(resource: RecordedResource): boolean {
  return isOutOfScope(resource) && !resource.excluded;
}
