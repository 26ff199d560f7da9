import { distinct, groupBy } from '../model/collections.js';
import { idOf } from '../model/estate.js';
import { isWithinScopes, matchesScope, type Scopes, scopeSearch } from '../model/scope.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { optionsByObject } from '../record/options.js';
import {
  type AdoptionRecord,
  isObject,
  ownFileOf,
  type RecordedObject,
  type RecordedResource,
} from '../record/record.js';
import { scopeOf } from '../record/scopes.js';

const MOST_RELEASED_SCOPES = 10;

/** The `--only` and `--exclude` of the commands that `status` gives. Each must reach no further than it is meant to. */
export class SuggestedScopes {
  readonly #byDeployment: ReadonlyMap<string, readonly RecordedResource[]>;
  readonly #search: (scope: string, isWanted: (one: RecordedResource) => boolean) => boolean;
  /** No run has had them in scope, and one named them with `--exclude`. */
  readonly #excluded: readonly RecordedResource[];
  /** Only `--observe` keeps them read-only. */
  readonly #observed: ReadonlySet<RecordedResource>;

  constructor(record: AdoptionRecord) {
    const optionsOf = optionsByObject(record);
    const all = record.resources.filter((one) => isObject(one) || isOutOfScope(one));
    const exclusions = distinct(all.flatMap(({ exclude = [] }) => exclude));
    this.#byDeployment = groupBy(all, ({ deployment }) => deployment);
    this.#search = scopeSearch(all);
    this.#excluded = all.filter((one) => isOutOfScope(one) && exclusions.some((scope) => matchesScope(scope, one)));
    this.#observed = new Set(
      all.filter((one) => !record.gated && isObject(one) && one.stage !== 'released' && optionsOf(one).observe),
    );
  }

  /** Those of the run that wrote the object, narrowed where repeating it would undo a later `--observe` or `--exclude`. */
  toRepeat(object: RecordedObject): Scopes {
    const { scanned, deployment, only = [], exclude = [] } = object;
    const isWithin = (one: RecordedResource): boolean =>
      one.scanned === scanned && isWithinScopes({ only, exclude }, one);
    const lifted = this.#observed.has(object) ? new Set<RecordedResource>() : this.#observed;
    if (![...lifted, ...this.#excluded].some(isWithin)) return { only, exclude };

    // --exclude outranks what ack-adopt.yaml excludes, so all that is out of scope is spared.
    const isSpared = (one: RecordedResource): boolean => lifted.has(one) || isOutOfScope(one);
    const nearby = (this.#byDeployment.get(deployment) ?? []).filter(isWithin);
    const named = { only: this.#naming(nearby.filter((one) => !isSpared(one))), exclude };
    const rest = { only: this.#naming(nearby), exclude: [...exclude, ...this.#naming(nearby.filter(isSpared))] };
    return rest.only.length + rest.exclude.length < named.only.length + named.exclude.length ? rest : named;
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

  /** The widest scopes that take in these resources, and no other of their scanned folder. */
  #naming(resources: readonly RecordedResource[]): string[] {
    const wanted = new Set(resources);
    const isOther = (one: RecordedResource): boolean => one.scanned === resources[0]?.scanned && !wanted.has(one);
    const choices = resources.map((one) => {
      const { deployment, address } = one;
      return {
        wider: [deployment, scopeOf(one), idOf(deployment, scopeOf(one)), address],
        exact: idOf(deployment, address),
      };
    });
    const fitting = new Set(
      distinct(choices.flatMap(({ wider }) => wider)).filter((scope) => !this.#search(scope, isOther)),
    );
    return distinct(choices.map(({ wider, exact }) => wider.find((scope) => fitting.has(scope)) ?? exact));
  }
}
