import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import { namedWorkspace } from '../../frontends/terraform/workspace-name.js';
import { printableText } from '../../model/value.js';
import { Obstacle } from './code-file.js';
import type { Departure, Module } from './departures.js';
import { object } from './hcl.js';
import type { Literals } from './literal.js';
import type { LocatedRead } from './reads.js';

/** The variable that tells the instances of a repeated module apart: the keys that lead to each, joined by `/`. */
export const INSTANCE_VARIABLE = 'released_instance';

export interface StandIn {
  readonly expression: string;
  readonly usesInstanceVariable: boolean;
}

/** What the remaining code reads in the place of something that leaves. Throws an `Obstacle`. */
export function standInFor(
  departure: Departure,
  { instances }: Module,
  reads: readonly LocatedRead[],
  literals: Literals,
): StandIn {
  const texts = instances.map((instance) => literals.of(departure.valueIn(instance), reads));
  const workspaces = instances.map(({ site }) => printableText(namedWorkspace(site.run)));
  // A workspace or a key that this run does not know of then fails to plan, rather than take another's values.
  const byWorkspace = workspaces.some((name) => name !== undefined);
  const byKeys = instances.some((instance) => keysOf(instance).length > 0);

  const cases = new Map<string, string>();
  for (const [index, instance] of instances.entries()) {
    const key = [...(byWorkspace ? [workspaces[index] ?? 'default'] : []), ...(byKeys ? keysOf(instance) : [])].join(
      '/',
    );
    const text = texts[index] ?? '';
    if ((cases.get(key) ?? text) !== text) {
      throw new Obstacle(
        `Code that stays reads ${departure.name}, whose values differ between deployments that no workspace tells ` +
          'apart. Read them from a data source first.',
      );
    }
    cases.set(key, text);
  }
  const parts = [...(byWorkspace ? ['terraform.workspace'] : []), ...(byKeys ? [`var.${INSTANCE_VARIABLE}`] : [])];
  const expression = parts.length === 0 ? (texts[0] ?? 'null') : `${object([...cases])}[${joined(parts)}]`;
  return { expression, usesInstanceVariable: byKeys };
}

/** The keys of the repeated calls that lead to an instance, outermost first. */
export function keysOf({ caller, key }: ModuleInstance): string[] {
  return [...(caller ? keysOf(caller.module) : []), ...(key === undefined ? [] : [String(key)])];
}

/** An expression for the values of these, with `/` between them. */
export function joined(expressions: readonly string[]): string {
  const [only = '', another] = expressions;
  return another === undefined ? only : `"${expressions.map((one) => `\${${one}}`).join('/')}"`;
}
