import { distinct, groupBy } from '../model/collections.js';
import { idOf } from '../model/estate.js';
import { scopeSearch } from '../model/scope.js';
import { isObject, ownFileOf, type RecordedObject, type RecordedResource } from '../record/record.js';
import { scopeOf } from '../record/scopes.js';

const MOST_RELEASED_SCOPES = 10;

/** The `--only` of the commands that `status` gives. None may reach into another deployment. */
export class SuggestedScopes {
  readonly #search: (scope: string, isWanted: (one: RecordedResource) => boolean) => boolean;

  constructor(resources: readonly RecordedResource[]) {
    this.#search = scopeSearch(resources);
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
}
