import { contentsOf } from '../../../model/contents.js';
import { compareText, isJsonObject, type Json, type JsonObject, toJson } from '../../../model/json.js';
import { printableText, stringValue, type Value } from '../../../model/value.js';
import type { DataSource } from './data-source.js';
import { awaitingDiscovery, savedList } from './saved-list.js';

const FIELD_BY_ATTRIBUTE = new Map([
  ['names', 'ZoneName'],
  ['zone_ids', 'ZoneId'],
]);
const FIELD_BY_FILTER = new Map([
  ['group-name', 'GroupName'],
  ['opt-in-status', 'OptInStatus'],
  ['region-name', 'RegionName'],
  ['state', 'State'],
  ['zone-id', 'ZoneId'],
  ['zone-name', 'ZoneName'],
  ['zone-type', 'ZoneType'],
]);

type ZoneTest = (zone: JsonObject) => boolean;

/** Answers from a saved `describe-availability-zones`, and asks for that call when it is missing. */
export function readAvailabilityZones(source: DataSource, attribute: string): Value | undefined {
  const field = FIELD_BY_ATTRIBUTE.get(attribute);
  if (!field) return undefined;
  const declared = source.declared();
  const { unknown, secret } = contentsOf(declared);
  const settings = unknown || secret ? undefined : toJson(declared);
  const tests = isJsonObject(settings) ? testsOf(settings) : undefined;
  const region = printableText(source.environment().region);
  if (!isJsonObject(settings) || !tests || region === undefined) return undefined;

  const scope = String(settings.all_availability_zones) === 'true' ? ['--all-availability-zones'] : [];
  const call = { region, args: ['ec2', 'describe-availability-zones', ...scope] };
  const listed = savedList(source, call, 'AvailabilityZones');
  if (!listed) return awaitingDiscovery(source, attribute);
  const zones = listed.filter((zone) => tests.every((test) => test(zone)));
  zones.sort((a, b) => compareText(String(a.ZoneName), String(b.ZoneName)));
  return { is: 'list', collection: 'list', items: zones.map((zone) => stringValue(String(zone[field]))) };
}

/** Undefined if there is a filter that cannot be repeated exactly. */
function testsOf(settings: JsonObject): ZoneTest[] | undefined {
  const tests: ZoneTest[] = [
    (zone) => !settings.state || zone.State === settings.state,
    (zone) => !listOf(settings.exclude_names).includes(String(zone.ZoneName)),
    (zone) => !listOf(settings.exclude_zone_ids).includes(String(zone.ZoneId)),
  ];
  for (const filter of listOf(settings.filter).filter(isJsonObject)) {
    const field = FIELD_BY_FILTER.get(String(filter.name));
    const values = listOf(filter.values).map(String);
    if (!field || values.some((value) => /[*?\\]/.test(value))) return undefined;
    tests.push((zone) => values.includes(String(zone[field])));
  }
  return tests;
}

function listOf(json: Json | undefined): readonly Json[] {
  return Array.isArray(json) ? json : [];
}
