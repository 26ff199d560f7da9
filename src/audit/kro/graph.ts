import type { Json, JsonObject } from '../../model/json.js';
import { creates, listAt, objectAt } from '../documents.js';
import { type Member, membersOf } from './members.js';
import { headerFaults, isObjectName } from './names.js';
import { cycleIn, literalReferences } from './references.js';
import { GraphBody } from './resources.js';
import { misfits, readSimpleSchema } from './simple-schema.js';
import { Parser } from './syntax.js';

export interface Inspection {
  /** One sentence each, to follow the graph's name. */
  readonly faults: readonly string[];
  /** The same, apart: those of the graph itself, and for each instance the clauses that follow its name. */
  readonly ownFaults: readonly string[];
  readonly misfits: ReadonlyMap<JsonObject, readonly string[]>;
  /** What each instance that may be applied yields. */
  readonly members: ReadonlyMap<JsonObject, readonly Member[]>;
}

export function inspect(
  rgd: JsonObject,
  instances: readonly JsonObject[],
  heldBack: readonly JsonObject[],
): Inspection {
  const faults = headerFaults(rgd);
  const schema = objectAt(rgd, 'spec', 'schema');
  const spec = readSimpleSchema(objectAt(schema, 'spec'), objectAt(schema, 'types'), faults);
  const resources = listAt(objectAt(rgd, 'spec'), 'resources').map((resource) => objectAt(resource));
  if (resources.length === 0) faults.push('it has no resources.');

  const parser = new Parser();
  const body = new GraphBody(resources, spec, parser, faults);
  const cycle = cycleIn(body.checkResources());
  if (cycle) faults.push(`its resources form a cycle: ${cycle.join(', ')}.`);
  body.checkStatus(objectAt(schema, 'status'), 'schema.status');

  const members = new Map(instances.map((instance) => [instance, membersOf(resources, spec, instance, parser)]));
  const found = new Map<JsonObject, string[]>();
  for (const instance of [...instances, ...heldBack]) {
    const made = members.get(instance) ?? [];
    const clauses = misfits(instance.spec ?? {}, spec, 'spec', members.has(instance));
    if (!isObjectName(nameOf(instance))) clauses.push('has a name that cannot be a label value');
    if (clauses.length === 0 && !creates(rgd, instance)) clauses.push(...unidentified(made));
    if (clauses.length === 0) clauses.push(...awaited(made));
    found.set(instance, clauses);
  }
  const ownFaults = [...faults, ...literalReferences(resources, [...members.values()].flat())];
  const ofInstances = [...found].flatMap(([instance, clauses]) =>
    clauses.map((clause) => `the instance ${nameOf(instance)} ${clause}.`),
  );
  return { faults: [...ownFaults, ...ofInstances], ownFaults, misfits: found, members };
}

function nameOf(instance: JsonObject): Json | undefined {
  return objectAt(instance, 'metadata').name;
}

function awaited(members: readonly Member[]): string[] {
  const paths = new Set(members.flatMap(({ waitsFor }) => waitsFor));
  return Array.from(paths, (path) => `lacks ${path}, for which kro would wait without an error`);
}

/** The schema cannot require an identifier, and without one a member adopts nothing. */
function unidentified(members: readonly Member[]): string[] {
  return members.filter(({ lacksIdentifier }) => lacksIdentifier).map(({ id }) => `lacks the identifier of ${id}`);
}
