/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Puts the item last in its key's group, and returns that group. */
export function addTo<T, K>(groups: Map<K, T[]>, key: K, item: T): T[] {
  const group = groups.get(key);
  if (group) {
    group.push(item);
    return group;
  }
  const started = [item];
  groups.set(key, started);
  return started;
}

/** A look-up for which `constructor` and `__proto__` are ordinary keys. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Works out each key's result once, and keeps it for as long as the key lives. */
export function remembered<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const earlier = results.get(key);
    if (earlier !== undefined || results.has(key)) return earlier as Result;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** Without the items whose JSON repeats an earlier one's. */
export function distinct<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
