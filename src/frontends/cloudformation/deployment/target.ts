import { fromJson, type Json } from '../../../model/json.js';
import { type MapValue, mapValue, type Value } from '../../../model/value.js';
import { membersAt } from './replies.js';

/** What one file or flag says about how a template is deployed. */
export interface Target {
  readonly name?: string;
  readonly region?: string;
  readonly account?: string;
  readonly parameters?: ReadonlyMap<string, Value>;
  readonly tags?: MapValue;
}

/** Later targets win, parameter by parameter. */
export function mergeTargets(targets: readonly (Target | undefined)[]): Target {
  const last = <K extends keyof Target>(key: K): Target[K] => targets.findLast((target) => target?.[key])?.[key];
  return {
    name: last('name'),
    region: last('region'),
    account: last('account'),
    tags: last('tags'),
    parameters: new Map(targets.flatMap((target) => [...(target?.parameters ?? [])])),
  };
}

/** A JSON object of names and values; undefined if there is none. */
export function valuesAt(json: Json | undefined, key: string): MapValue | undefined {
  const members = membersAt(json, key);
  return members.length > 0 ? mapValue(members.map(([name, value]) => [name, fromJson(value ?? null)])) : undefined;
}
