import { itemsOf, valueAt } from '../../mapping/combine.js';
import { spellingOf } from '../../mapping/dialects.js';
import { isEmpty } from '../../mapping/input.js';
import type { Embedding, Source } from '../../mapping/kind.js';
import { type Resource, withoutRecords } from '../../model/estate.js';
import { mapValue, referenceValue, type Value } from '../../model/value.js';
import type { Registry } from './registry.js';

interface Unpacked {
  readonly resources: readonly Resource[];
  /** For each resource that was written inside another, the id of that other. */
  readonly hosts: ReadonlyMap<string, string>;
}

/** Gives the resources that are written as a list inside another, such as a topic's subscriptions, entries of their own. */
export function unpackEmbedded(resources: readonly Resource[], registry: Registry): Unpacked {
  const hosts = new Map<string, string>();
  const all = resources.flatMap((host) => {
    const embedded = registry
      .useOf(host)
      .embeddings.flatMap(({ source, embedding }) => embeddedIn(host, source, embedding));
    for (const { id } of embedded) hosts.set(id, host.id);
    return [host, ...embedded];
  });
  return { resources: all, hosts };
}

function embeddedIn(host: Resource, source: Source, { attribute, inherits, isText }: Embedding): Resource[] {
  const list = valueAt(host.attributes, attribute);
  const inherited = Object.entries(inherits).flatMap(([name, from]): [string, Value][] => {
    const reference = { resource: host.id, attribute: from };
    const isId = from === spellingOf(host).physicalId;
    const value = isId ? referenceValue(reference, host.address) : valueAt(host.attributes, from);
    return value ? [[name, value]] : [];
  });

  const whole = isText && list && !isEmpty(list) ? mapValue([[attribute, list]]) : list;
  const isSingle = whole?.is === 'map';
  const items = isSingle || whole?.is === 'unknown' ? [whole] : itemsOf(whole);
  return items.map((item, index) => {
    const place = isSingle ? attribute : `${attribute}[${index}]`;
    return {
      ...withoutRecords(host),
      id: `${host.id}.${place}`,
      address: `${host.address}.${place}`,
      aliases: host.aliases?.map((alias) => `${alias}.${place}`),
      type: source.type,
      declaredType: host.type,
      declaration: `${host.declaration}.${place}`,
      name: isSingle ? host.name : `${host.name}-${index + 1}`,
      at: item.at ?? host.at,
      attributes: mapValue([...inherited, ...(item.is === 'map' ? item.entries : [])]),
      exists: item.is === 'unknown' ? item : host.exists,
    };
  });
}
