import { isJsonObject, type Json, objectOf } from '../model/json.js';
import type { CrdFacts, Schema } from './schema.js';

const ACK_GROUP = /^(?<service>[a-z0-9]+)\.services\.k8s\.aws$/;

/** The facts of each ACK CRD in a parsed document, which may be a `kubectl get` list. Their prose is left behind. */
export function extractCrdFacts(document: Json): CrdFacts[] {
  const { kind, items, spec } = objectOf(document);
  if (Array.isArray(items)) return items.flatMap(extractCrdFacts);

  const { group, names, versions } = objectOf(spec);
  const service = ACK_GROUP.exec(String(group))?.groups?.service;
  if (kind !== 'CustomResourceDefinition' || !service || !Array.isArray(versions)) return [];

  const version = objectOf(versions.find((candidate) => objectOf(candidate).storage) ?? versions[0]);
  const properties = objectOf(objectOf(objectOf(version.schema).openAPIV3Schema).properties);
  return [
    {
      service,
      kind: String(objectOf(names).kind),
      plural: String(objectOf(names).plural),
      apiVersion: `${group}/${version.name}`,
      spec: extractSchema(properties.spec),
      status: extractSchema(properties.status),
    },
  ];
}

function extractSchema(json: Json | undefined): Schema {
  const { type, format, properties, additionalProperties, items, required, ...rest } = objectOf(json);
  const fields = Object.entries(objectOf(properties)).map(([name, field]) => [name, extractSchema(field)]);
  const validations = rest['x-kubernetes-validations'];
  const immutable = Array.isArray(validations) && validations.some(({ rule }) => rule === 'self == oldSelf');
  return {
    type: type as Schema['type'],
    format: format === 'byte' || format === 'date-time' ? format : undefined,
    properties: properties ? Object.fromEntries(fields) : undefined,
    additionalProperties: isJsonObject(additionalProperties) ? extractSchema(additionalProperties) : undefined,
    items: items ? extractSchema(items) : undefined,
    required: required as string[] | undefined,
    immutable: immutable || undefined,
  };
}
