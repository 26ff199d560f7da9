import { schemaAt } from '../../catalog/schema.js';
import { isWithin } from '../../mapping/targets.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import { addressesOf } from '../../model/estate.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { PlanOptions } from '../options.js';
import { pathsOfAttribute } from './ignored.js';

const INSTANCE_KEY = /\[("(\\.|[^"\\])*"|[^\]]*)\]/g;

/** Whether the user says that git owns this path from now on. */
export function isTakenOver(subject: Subject, path: string): boolean {
  const named = spellingsOf(subject).flatMap((address) => subject.choices.takeOver.get(address) ?? []);
  return named.flatMap((field) => pathsNamed(subject, field)).some((outer) => isWithin(path, outer));
}

/** A mistyped address or field takes nothing over, and would otherwise not say why. */
export function unusedTakeOvers({ deployments, book }: Survey, options: PlanOptions): Diagnostic[] {
  const entries = [...deployments.keys()].flatMap((id) => [...options.choicesFor(id).takeOver]);
  if (entries.length === 0) return [];
  const subjects = new Map<string, Subject>();
  for (const subject of book.subjects.values())
    for (const address of spellingsOf(subject)) subjects.set(address, subject);

  const messages = entries.flatMap(([address, fields]) => {
    const subject = subjects.get(address);
    if (!subject) return `takeOver in ack-adopt.yaml names ${address}, but no resource with a Kind has that address.`;
    return fields
      .filter((field) => pathsNamed(subject, field).length === 0)
      .map(
        (field) =>
          `takeOver in ack-adopt.yaml names ${field} of ${address}, but a ${subject.kind.name} has no such field.`,
      );
  });
  const remedy = "Copy the entry from the object's reason in the report.";
  return [...new Set(messages)].map((message) => ({ severity: 'warning', code: 'unused-take-over', message, remedy }));
}

/** An address without its keys stands for every instance. */
function spellingsOf({ resource }: Subject): string[] {
  return [...new Set([...addressesOf(resource), resource.address.replace(INSTANCE_KEY, '')])];
}

/** A field goes by its path in the spec, or by the attribute that gives it. */
function pathsNamed(subject: Subject, field: string): string[] {
  const path = field.replace(/^spec\./, '');
  return path !== '' && schemaAt(subject.kind.crd.spec, path) ? [path] : pathsOfAttribute(subject, field);
}
