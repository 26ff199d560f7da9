import type { Schema } from '../catalog/schema.js';
import { type Builtin, call } from '../eval/call.js';
import { otherReading } from '../eval/yaml-readings.js';
import { compareText } from '../model/json.js';
import { childrenOf, isScalar, listValue, mapValue, printableText, stringValue, type Value } from '../model/value.js';
import { coerceScalar } from './coerce.js';
import { entriesOf, itemsOf } from './combine.js';
import { type Input, isEmpty } from './input.js';

export const ACK_TAG_PREFIX = 'services.k8s.aws/';
/** What ACK's Helm charts add besides to the members of a kro graph. */
export const GRAPH_TAGS = ['app.kubernetes.io/managed-by', 'kro.run/kro-version'] as const;
/** What ACK writes on EKS Capabilities instead. Other `eks:` tags are not its own, and it would remove them. */
export const CAPABILITY_TAGS: readonly string[] = [
  'eks:controller-version',
  'eks:eks-capability-arn',
  'eks:kubernetes-api-group',
  'eks:kubernetes-namespace',
  'eks:kubernetes-resource-name',
];

const KEY_MEMBER = /^(tag_?)?key$/i;
const VALUE_MEMBER = /^(tag_?)?value$/i;

/** AWS's own tags cannot be set, and the controller adds its own. */
export function belongsInManifest(key: string): boolean {
  return !key.startsWith('aws:') && !key.startsWith(ACK_TAG_PREFIX) && !CAPABILITY_TAGS.includes(key);
}

/** Whether a tag, or a prefix of tags, is none of AWS's, ACK's or kro's. */
export function isOthersTag(key: string): boolean {
  return belongsInManifest(key) && !key.startsWith('kro.run/') && !GRAPH_TAGS.some((own) => own === key);
}

/** Whether a provider's setting names any tag but ACK's own, which the runbook itself has it ignore. */
export function ignoresOtherTags(setting: Value | undefined): boolean {
  if (setting?.is === 'string') return isOthersTag(setting.value);
  return setting !== undefined && (setting.is === 'unknown' || [...childrenOf(setting)].some(ignoresOtherTags));
}

const MERGE: Builtin = {
  operator: 'merge',
  needs: 'shape',
  run: (maps) => mapValue(maps.flatMap(entriesOf)),
};

const TAG_LIST: Builtin = {
  operator: 'tagList',
  needs: 'shape',
  run([tags, keyField, valueField]) {
    const sorted = entriesOf(tags).sort(([a], [b]) => compareText(a, b));
    return listValue(
      sorted.map(([key, value]) =>
        mapValue([
          [printableText(keyField) ?? 'key', stringValue(key)],
          [printableText(valueField) ?? 'value', value],
        ]),
      ),
    );
  },
};

/** Tags in any of AWS's shapes, as a map. Members other than key and value stay unclaimed. */
export function readTags(input: Input): Value | undefined {
  if (input.value?.is !== 'list') return isEmpty(input.value) ? input.value : input.take();
  return mapValue(
    input.items().flatMap((tag) => {
      const members = tag.entries();
      const written = members.find(([name]) => KEY_MEMBER.test(name))?.[1];
      if (written?.value && otherReading(written.value)) written.refuse('reads differently in YAML 1.1');
      const key = written?.string();
      const value = members.find(([name]) => VALUE_MEMBER.test(name))?.[1].take();
      if (key === undefined) return isEmpty(tag.value) ? [] : tag.refuse('has no key');
      return [[key, value ?? stringValue('')] as const];
    }),
  );
}

/** Merges tag maps, later ones winning, into the shape of the CRD's field. */
export function shapeTags(maps: readonly (Value | undefined)[], schema: Schema): Value | undefined {
  // An input that is empty here still adds its tags in a kro graph.
  const given = maps.filter((map): map is Value => !isEmpty(map) || (map?.is === 'map' && map.from !== undefined));
  const [only] = given;
  if (!only) return undefined;

  const tags = writableTags(given.length === 1 ? only : call(MERGE, given));
  if (isEmpty(tags)) return undefined;
  if (!schema.items) return tags;

  const members = Object.keys(schema.items.properties ?? {});
  const names = [KEY_MEMBER, VALUE_MEMBER].map((pattern) => members.find((name) => pattern.test(name)) ?? '');
  return call(TAG_LIST, [tags, ...names.map(stringValue)]);
}

/** The known, printable tags of a spec field or of an AWS reply. */
export function tagsIn(field: Value | undefined): Map<string, string> {
  const tags = new Map<string, string>();
  for (const [key, value] of tagEntries(field)) {
    const text = printableText(value);
    if (text !== undefined) tags.set(key, text);
  }
  return tags;
}

/** The tags whose keys are known, whatever their values. */
export function tagEntries(field: Value | undefined): (readonly [string, Value | undefined])[] {
  const pairs = itemsOf(field).map((tag) => {
    const members = entriesOf(tag);
    const key = members.find(([name]) => KEY_MEMBER.test(name))?.[1];
    return [printableText(key), members.find(([name]) => VALUE_MEMBER.test(name))?.[1]] as const;
  });
  return [...pairs.flatMap(([key, value]) => (key === undefined ? [] : [[key, value] as const])), ...entriesOf(field)];
}

function writableTags(tags: Value): Value {
  if (tags.is === 'unknown') return tags;
  if (tags.is !== 'map') {
    return { is: 'unknown', why: { cause: 'error', message: 'the tags are not a map', at: tags.at } };
  }

  const entries = entriesOf(tags);
  const isPlain = ([key, value]: [string, Value]): boolean =>
    belongsInManifest(key) && ((value.is === 'string' && !otherReading(value)) || value.is === 'unknown');
  if (entries.every(isPlain)) return tags;

  return mapValue(
    entries
      .filter(([key, value]) => belongsInManifest(key) && value.is !== 'null')
      .map(([key, value]) => [key, tagValue(key, value)]),
  );
}

function tagValue(key: string, value: Value): Value {
  if (value.is === 'unknown') return value;
  const text = isScalar(value) ? coerceScalar(value, 'string') : undefined;
  return text ?? { is: 'unknown', why: { cause: 'error', message: `the tag ${key} is not a string`, at: value.at } };
}
