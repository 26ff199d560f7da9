import type { Diagnostic } from '../../../model/diagnostic.js';
import type { FileVariable } from '../../../model/estate.js';
import { fromJson, type Json } from '../../../model/json.js';
import { type MapValue, mapValue, unknownValue, type Value } from '../../../model/value.js';
import { sectionOf, type Template } from '../source/template.js';
import { membersAt } from './replies.js';

/** What one file or flag says about how a template is deployed. */
export interface Target {
  readonly name?: string;
  readonly region?: string;
  readonly account?: string;
  readonly parameters?: ReadonlyMap<string, Value>;
  /** The parameters that the user's own files name. */
  readonly inFiles?: readonly FileVariable[];
  readonly tags?: Value;
  /** The errors of the files that should have said more. */
  readonly unread?: readonly Diagnostic[];
}

/** A file that cannot be read may have set any parameter and any tag, so no default stands in for those. */
export function unreadTarget(template: Template, unread: readonly Diagnostic[]): Target {
  const [{ at, remedy } = {}] = unread;
  const unknown = unknownValue({ cause: 'input', message: `${at?.file ?? 'an input'} was not read`, remedy, at });
  const names = sectionOf(template, 'Parameters').keys();
  return { parameters: new Map(Array.from(names, (name) => [name, unknown])), tags: unknown, unread };
}

/** Later targets win, parameter by parameter. */
export function mergeTargets(targets: readonly (Target | undefined)[]): Target {
  const last = <K extends keyof Target>(key: K): Target[K] => targets.findLast((target) => target?.[key])?.[key];
  return {
    name: last('name'),
    region: last('region'),
    account: last('account'),
    tags: last('tags'),
    inFiles: targets.flatMap((target) => target?.inFiles ?? []),
    unread: targets.flatMap((target) => target?.unread ?? []),
    parameters: new Map(targets.flatMap((target) => [...(target?.parameters ?? [])])),
  };
}

/** A JSON object of names and values; undefined if there is none. */
export function valuesAt(json: Json | undefined, key: string): MapValue | undefined {
  const members = membersAt(json, key);
  return members.length > 0 ? mapValue(members.map(([name, value]) => [name, fromJson(value ?? null)])) : undefined;
}
