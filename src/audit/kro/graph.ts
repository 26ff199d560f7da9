import type { JsonObject } from '../../model/json.js';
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
  for (const instance of [...instances, ...heldBack]) {
    const { name } = objectAt(instance, 'metadata');
    const clauses = misfits(instance.spec ?? {}, spec, 'spec', members.has(instance));
    if (!isObjectName(name)) clauses.push('has a name that cannot be a label value');
    if (clauses.length === 0 && !creates(rgd, instance)) clauses.push(...unidentified(members.get(instance) ?? []));
    faults.push(...clauses.map((clause) => `the instance ${name} ${clause}.`));
  }
  return { faults: [...faults, ...literalReferences(resources, [...members.values()].flat())], members };
}

/** The schema cannot require an identifier, and without one a member adopts nothing. */
function unidentified(members: readonly Member[]): string[] {
  return members.filter(({ lacksIdentifier }) => lacksIdentifier).map(({ id }) => `lacks the identifier of ${id}`);
}
