import { isJsonObject, type Json, type JsonObject, objectOf } from '../../model/json.js';
import type { Expander } from '../cel/expander.js';

/** The status is part of the CRD too, so a field that is no longer wanted goes on reporting what it did. */
export function compatibleStatus(live: Json | undefined, wanted: Json | undefined): Json | undefined {
  if (!isJsonObject(live) || !isJsonObject(wanted)) return wanted ?? live;
  const names = new Set([...Object.keys(wanted), ...Object.keys(live)]);
  return Object.fromEntries(Array.from(names, (name) => [name, compatibleStatus(live[name], wanted[name])]));
}

/**
 * kro takes a status field's type from its expression. This is a status that passes the audit only if each field whose
 * expression changes keeps its type, since both branches of a conditional must have one.
 */
export function typeProbes(live: Json | undefined, next: Json | undefined, expander: Expander): JsonObject {
  const probes: Record<string, Json> = {};
  for (const [name, before] of Object.entries(objectOf(live))) {
    const after = objectOf(next)[name];
    if (JSON.stringify(before) === JSON.stringify(after)) continue;
    if (isJsonObject(before) && isJsonObject(after)) probes[name] = typeProbes(before, after, expander);
    else if (typeof before !== 'string' || typeof after !== 'string') probes[name] = 'changes its shape';
    else if (isStandalone(before, expander) || isStandalone(after, expander)) {
      const [first, second] = [before, after].map((one) => (isStandalone(one, expander) ? one.slice(2, -1) : '""'));
      probes[name] = `\${true ? (${first}) : (${second})}`;
    }
  }
  return probes;
}

/** Anything else is a string. */
function isStandalone(template: string, expander: Expander): boolean {
  return expander.rewrite(template, () => '$') === '$';
}
