import { isJsonObject } from '../../../model/json.js';
import { printableText, stringValue, type Value } from '../../../model/value.js';
import type { DataSource } from './data-source.js';
import { awaitingDiscovery, savedList } from './saved-list.js';

/** The id of the one zone in a saved `list-hosted-zones` with that name and privacy. No other filter is repeated. */
export function readHostedZone(source: DataSource, attribute: string): Value | undefined {
  if (attribute !== 'zone_id' && attribute !== 'id') return undefined;
  const settings = new Map([...source.declared().entries].filter(([, value]) => value.is !== 'null'));
  const name = printableText(settings.get('name'))?.toLowerCase().replace(/\.?$/, '.');
  const isPrivate = settings.has('private_zone') ? printableText(settings.get('private_zone')) : 'false';
  const hasOtherFilter = [...settings.keys()].some((key) => key !== 'name' && key !== 'private_zone');
  if (name === undefined || isPrivate === undefined || hasOtherFilter) return undefined;

  const call = { region: printableText(source.environment().region), args: ['route53', 'list-hosted-zones'] };
  const listed = savedList(source, call, 'HostedZones');
  if (!listed) return awaitingDiscovery(source, attribute);
  const [zone, ...others] = listed.filter(
    ({ Name, Config }) => Name === name && isJsonObject(Config) && String(Config.PrivateZone) === isPrivate,
  );
  return zone && others.length === 0 ? stringValue(String(zone.Id).replace('/hostedzone/', '')) : undefined;
}
