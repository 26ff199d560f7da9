import { idOf } from '../model/estate.js';
import type { AdoptionRecord } from '../record/record.js';
import type { Handover } from './handover.js';

/** Notes which promoted resources no patch covers, so that `check-plan` lets them stay. */
export function withLeftOut(record: AdoptionRecord, handovers: readonly Handover[]): AdoptionRecord {
  const promoted = new Set(handovers.flatMap(({ release }) => release.promoted.map(({ id }) => id)));
  const leftOut = new Set(handovers.flatMap((handover) => handover.leftOut?.map(({ id }) => id) ?? []));
  const resources = record.resources.map((resource) => {
    const id = idOf(resource.deployment, resource.address);
    if (resource.scanned !== record.scanned || !promoted.has(id)) return resource;
    const { leftOut: _, ...rest } = resource;
    return leftOut.has(id) ? { ...rest, leftOut: true as const } : rest;
  });
  return { ...record, resources };
}
