import type { AwsCall } from '../model/aws-call.js';
import { contentsOf } from '../model/contents.js';
import { arrayOf, compareText, isJsonObject, type JsonObject, toJson } from '../model/json.js';
import { printableText, stringValue, type Value } from '../model/value.js';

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

export interface ZoneQuery {
  readonly call: AwsCall;
  /** The attribute, given the `AvailabilityZones` of the call's reply. */
  answer(listed: readonly JsonObject[]): Value;
}

/** How discovery can answer one attribute of a look-up, whose arguments have Terraform's names; undefined if it cannot. */
export function zoneQuery(declared: Value, regionValue: Value, attribute: string): ZoneQuery | undefined {
  const field = FIELD_BY_ATTRIBUTE.get(attribute);
  const { unknown, secret } = contentsOf(declared);
  const settings = unknown || secret ? undefined : toJson(declared);
  const tests = isJsonObject(settings) ? testsOf(settings) : undefined;
  const region = printableText(regionValue);
  if (!field || !isJsonObject(settings) || !tests || region === undefined) return undefined;

  const scope = String(settings.all_availability_zones) === 'true' ? ['--all-availability-zones'] : [];
  return {
    call: { region, args: ['ec2', 'describe-availability-zones', ...scope] },
    answer(listed) {
      const zones = listed.filter((zone) => tests.every((test) => test(zone)));
      zones.sort((a, b) => compareText(String(a.ZoneName), String(b.ZoneName)));
      return { is: 'list', collection: 'list', items: zones.map((zone) => stringValue(String(zone[field]))) };
    },
  };
}

/** Undefined if there is a filter that cannot be repeated exactly. */
function testsOf(settings: JsonObject): ZoneTest[] | undefined {
  const tests: ZoneTest[] = [
    (zone) => !settings.state || zone.State === settings.state,
    (zone) => !arrayOf(settings.exclude_names).includes(String(zone.ZoneName)),
    (zone) => !arrayOf(settings.exclude_zone_ids).includes(String(zone.ZoneId)),
  ];
  for (const filter of arrayOf(settings.filter).filter(isJsonObject)) {
    const field = FIELD_BY_FILTER.get(String(filter.name));
    const values = arrayOf(filter.values).map(String);
    if (!field || values.some((value) => /[*?\\]/.test(value))) return undefined;
    tests.push((zone) => values.includes(String(zone[field])));
  }
  return tests;
}
