import type { InstanceKey, Unit } from '../../../model/estate.js';
import { isScalar, scalarText, type Value } from '../../../model/value.js';

export const UNKNOWN_PART = '{unknown}';

const SEPARATOR = /[-_.\s/:]/;

/** A logical name, with a placeholder for each part that is unknown or secret. */
export function logicalName(value: Value): string {
  if (isScalar(value) && !value.secret) return scalarText(value);
  const isJoined = value.is === 'unknown' && value.pending?.operator === 'concat';
  const parts = isJoined ? value.pending.args : [];
  // Marking the whole as secret leaves its parts looking harmless.
  const hidesSecret = value.secret && !parts.some((part) => part.secret);
  return parts.length > 0 && !hidesSecret ? parts.map(logicalName).join('') : UNKNOWN_PART;
}

/**
 * What Kubernetes objects are named after: the logical name without placeholders. Inside a component it also loses the
 * component's name before it and the loop's key after it, since both are added again.
 */
export function shortName(name: string, unit: Unit | undefined, key: InstanceKey | undefined): string {
  let short = withoutPlaceholders(name);
  if (!unit) return short;
  const prefix = withoutPlaceholders(unit.address.slice(unit.address.indexOf('::') + 2));
  if (short.startsWith(prefix) && SEPARATOR.test(short.charAt(prefix.length))) short = short.slice(prefix.length + 1);
  if (key === undefined || !short.endsWith(String(key))) return short;
  const stem = short.slice(0, -String(key).length);
  return stem === '' || SEPARATOR.test(stem.slice(-1)) ? stem.slice(0, -1) : short;
}

function withoutPlaceholders(name: string): string {
  const pieces = name.split(UNKNOWN_PART);
  if (pieces.length === 1) return name;
  return pieces
    .map((piece) => piece.replace(/^[-_.]|[-_.]$/g, ''))
    .filter(Boolean)
    .join('-');
}
