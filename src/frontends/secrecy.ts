import { contentsOf } from '../model/contents.js';
import { asSecret, type MapValue, type Value } from '../model/value.js';

/** A deployed value, with each part a secret that is one in `declared`. */
export function withSecretsLike(stored: Value, declared: Value | undefined): Value {
  if (!declared || stored.is === 'null' || !contentsOf(declared).secret) return stored;
  if (!declared.secret && stored.is === 'map' && declared.is === 'map') {
    const entries = Array.from(
      stored.entries,
      ([key, child]) => [key, withSecretsLike(child, declared.entries.get(key))] as const,
    );
    return { ...stored, entries: new Map(entries) };
  }
  // Longer lists may be sets, which state keeps in another order.
  if (!declared.secret && stored.is === 'list' && declared.is === 'list' && declared.items.length === 1) {
    return { ...stored, items: stored.items.map((item) => withSecretsLike(item, declared.items[0])) };
  }
  return asSecret(stored);
}

/** `tags_all` repeats a resource's own tags and its provider's, but not their secrecy. */
export function withSecretTags(deployed: MapValue, inherited: readonly (Value | undefined)[]): MapValue {
  const all = deployed.entries.get('tags_all');
  if (!all) return deployed;
  const hidden = [deployed.entries.get('tags'), ...inherited].reduce<Value>(withSecretsLike, all);
  return hidden === all ? deployed : { ...deployed, entries: new Map(deployed.entries).set('tags_all', hidden) };
}
