import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { allControllers, findCrd } from '../catalog/catalog.js';
import type { CrdFacts, Schema } from '../catalog/schema.js';
import { own, remembered } from '../model/collections.js';
import { type Json, objectOf } from '../model/json.js';
import { type AckOnDisk, type Problem, problemIn } from './documents.js';

const TEXT_MAP = { type: 'object', additionalProperties: { type: 'string' } };
const METADATA = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', maxLength: 253, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$' },
    namespace: { type: 'string', maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$' },
    annotations: TEXT_MAP,
    labels: TEXT_MAP,
  },
};

// The schemas are our own and are compiled once, so checking and optimising them would only cost time.
const ajv = new Ajv({ allErrors: true, meta: false, validateSchema: false, code: { optimize: false } });

/** Checks all but the spec's lists and structs. A run uses few of those, so each is compiled when first met. */
const validatorOfOutline = remembered(({ apiVersion, spec }: CrdFacts): ValidateFunction => {
  const fields = Object.entries(spec.properties ?? {}).map(([name, field]) => [name, isNested(field) ? {} : field]);
  return ajv.compile({
    type: 'object',
    required: ['spec', 'metadata'],
    additionalProperties: false,
    properties: {
      apiVersion: { const: apiVersion },
      kind: {},
      metadata: METADATA,
      spec: closed({ ...spec, properties: Object.fromEntries(fields) }),
      status: {},
    },
  });
});

const validatorOfField = remembered((schema: Schema): ValidateFunction => ajv.compile(closed(schema)));

export function crdProblems(ack: AckOnDisk): Problem[] {
  const crd = findCrd(ack.service, ack.kind);
  if (!crd) {
    const known = allControllers().has(ack.service);
    return [problemIn(ack, known ? 'is no Kind of its controller.' : 'cannot be checked: its CRD is not bundled.')];
  }
  const faults = faultsIn(ack.json, validatorOfOutline(crd), '');
  for (const [field, value] of Object.entries(objectOf(ack.json.spec))) {
    const schema = own(crd.spec.properties, field);
    if (schema && isNested(schema)) faults.push(...faultsIn(value, validatorOfField(schema), `/spec/${field}`));
  }
  return faults.map((fault) => problemIn(ack, fault));
}

function isNested({ type }: Schema): boolean {
  return type === 'object' || type === 'array';
}

function faultsIn(json: Json | undefined, validate: ValidateFunction, place: string): string[] {
  return validate(json) ? [] : (validate.errors ?? []).map((error) => describe(error, place));
}

/** A CRD does not forbid unknown fields; the API server does, or drops them. */
function closed({ type, properties, additionalProperties, items, required }: Schema): object {
  const fields = properties && Object.entries(properties).map(([name, field]) => [name, closed(field)]);
  return {
    ...(type && { type }),
    ...(required && { required }),
    ...(items && { items: closed(items) }),
    ...(additionalProperties && { additionalProperties: closed(additionalProperties) }),
    ...(fields && { properties: Object.fromEntries(fields), additionalProperties: false }),
  };
}

function describe({ instancePath, keyword, params, message }: ErrorObject, place: string): string {
  const path = `${place}${instancePath}`.slice(1).replaceAll('/', '.').replaceAll('~1', '/');
  if (keyword !== 'additionalProperties') return `${path || 'it'} ${message}.`;
  return `${[path, params.additionalProperty].filter(Boolean).join('.')} is no field of the CRD.`;
}
