import { zoneQuery } from '../../../eval/availability-zones.js';
import type { Value } from '../../../model/value.js';
import type { DataSource } from './data-source.js';
import { awaitingDiscovery, savedList } from './saved-list.js';

/** Answers from a saved `describe-availability-zones`, and asks for that call when it is missing. */
export function readAvailabilityZones(source: DataSource, attribute: string): Value | undefined {
  const query = zoneQuery(source.declared(), source.environment().region, attribute);
  if (!query) return undefined;
  const listed = savedList(source, query.call, 'AvailabilityZones');
  return listed ? query.answer(listed) : awaitingDiscovery(source, attribute);
}
