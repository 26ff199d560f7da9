import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../model/collections.js';
import type { AdoptionRecord, RecordedObject, RecordedOptions } from './record.js';

/** The flags that each object was written with. Objects of one run share the value. */
export function optionsByObject(record: AdoptionRecord): (object: RecordedObject) => RecordedOptions {
  const earlier = new Map(
    record.earlierOptions?.flatMap(({ options, objects }) => objects.map((key) => [key, options] as const)),
  );
  return (object) => earlier.get(keyOf(object)) ?? record.options;
}

/** What a run with `options` must note, so that the objects which it passes over are not taken for its own. */
export function earlierOptionsAfter(
  record: AdoptionRecord,
  passedOver: readonly RecordedObject[],
  options: RecordedOptions,
): AdoptionRecord['earlierOptions'] {
  const optionsOf = optionsByObject(record);
  const others = passedOver
    .map((object) => ({ key: keyOf(object), options: ofObjectsAlone(optionsOf(object)) }))
    .filter((one) => !isDeepStrictEqual(one.options, ofObjectsAlone(options)));
  const groups = groupBy(others, (one) => JSON.stringify(Object.entries(one.options).sort()));
  if (groups.size === 0) return undefined;
  return Array.from(groups.values(), (alike) => ({
    options: alike[0]?.options ?? {},
    objects: alike.map(({ key }) => key).sort(),
  }));
}

/** These two are the folder's, and stand in the record itself. */
function ofObjectsAlone({ gated: _gated, layout: _layout, ...others }: RecordedOptions): RecordedOptions {
  return others;
}

function keyOf({ service, kind, name }: RecordedObject): string {
  return `${service}/${kind}/${name}`;
}
