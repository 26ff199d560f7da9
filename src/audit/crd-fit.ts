import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { allControllers, findCrd } from '../catalog/catalog.js';
import type { CrdFacts, Schema } from '../catalog/schema.js';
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

const validators = new Map<CrdFacts, ValidateFunction>();
let ajv: Ajv | undefined;

export function crdProblems(ack: AckOnDisk): Problem[] {
  const crd = findCrd(ack.service, ack.kind);
  if (!crd) {
    const known = allControllers().has(ack.service);
    return [problemIn(ack, known ? 'is no Kind of its controller.' : 'cannot be checked: its CRD is not bundled.')];
  }
  const validate = validatorFor(crd);
  return validate(ack.json) ? [] : (validate.errors ?? []).map((error) => problemIn(ack, describe(error)));
}

function validatorFor(crd: CrdFacts): ValidateFunction {
  // The schemas are our own and are compiled once, so checking and optimising them would only cost time.
  ajv ??= new Ajv({ allErrors: true, meta: false, validateSchema: false, code: { optimize: false } });
  let validate = validators.get(crd);
  if (!validate) {
    validate = ajv.compile({
      type: 'object',
      required: ['spec', 'metadata'],
      additionalProperties: false,
      properties: {
        apiVersion: { const: crd.apiVersion },
        kind: {},
        metadata: METADATA,
        spec: closed(crd.spec),
        status: {},
      },
    });
    validators.set(crd, validate);
  }
  return validate;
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

function describe({ instancePath, keyword, params, message }: ErrorObject): string {
  const path = instancePath.slice(1).replaceAll('/', '.').replaceAll('~1', '/');
  if (keyword !== 'additionalProperties') return `${path || 'it'} ${message}.`;
  return `${[path, params.additionalProperty].filter(Boolean).join('.')} is no field of the CRD.`;
}
