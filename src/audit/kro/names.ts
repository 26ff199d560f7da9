import type { Json, JsonObject } from '../../model/json.js';
import { objectAt } from '../documents.js';

const RESERVED = new Set(
  `apiVersion context dependency dependencies each externalRef externalRefs externalReference externalReferences graph
  instance item items kind kro metadata namespace object resource resources resourcegraphdefinition
  resourceGraphDefinition root runtime schema self serviceAccountName spec status this variables vars version true false
  null in as break const continue else for function if import let loop package return var void while`.split(/\s+/),
);

/** kro puts names and ids into labels. */
const LABEL_LENGTH = 63;

export function headerFaults(rgd: JsonObject): string[] {
  const { kind, apiVersion } = objectAt(rgd, 'spec', 'schema');
  const faults = [
    !isObjectName(objectAt(rgd, 'metadata').name) &&
      `its name is not a Kubernetes name of at most ${LABEL_LENGTH} characters.`,
    !fits(kind, /^[A-Z][a-zA-Z0-9]{0,62}$/) && 'schema.kind is not in UpperCamelCase.',
    !fits(apiVersion, /^v\d+((alpha|beta)\d+)?$/) && 'schema.apiVersion is not a version such as v1alpha1.',
  ];
  return faults.filter((fault) => fault !== false);
}

export function isObjectName(name: Json | undefined): boolean {
  return fits(name, /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/) && String(name).length <= LABEL_LENGTH;
}

/** What is wrong with a resource's id or a `forEach` variable, as a clause. */
export function idFault(id: Json | undefined, taken: ReadonlySet<string>): string | undefined {
  if (!fits(id, /^[a-z][a-zA-Z0-9]{0,62}$/)) return `is not in lowerCamelCase, of at most ${LABEL_LENGTH} characters`;
  if (RESERVED.has(String(id))) return 'is a word that kro reserves';
  return taken.has(String(id)) ? 'is already in use' : undefined;
}

function fits(json: Json | undefined, pattern: RegExp): boolean {
  return typeof json === 'string' && pattern.test(json);
}
