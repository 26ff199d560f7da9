import type { Kind } from '../mapping/kind.js';
import type { JsonObject } from '../model/json.js';
import type { AckObject } from './plan.js';

export const IGNORE_FIELD_DRIFT = 'services.k8s.aws/ignore-field-drift';
export const READ_ONLY = 'services.k8s.aws/read-only';
export const ADOPTION_FIELDS = 'services.k8s.aws/adoption-fields';

/** The parts of an ACK object that differ between a manifest and a kro template, where they may be CEL. */
interface ObjectParts {
  readonly name: string;
  readonly namespace?: string | undefined;
  readonly adoptionFields: string | undefined;
  readonly region: string | undefined;
  readonly readOnly: string | undefined;
  readonly ignoredDrift: string | undefined;
  readonly spec: JsonObject | string;
}

/** Builds every ACK object, flat or templated, so that none can lack the two policies. */
export function ackDocument(kind: Kind, parts: ObjectParts): JsonObject {
  return {
    apiVersion: kind.crd.apiVersion,
    kind: kind.name,
    metadata: {
      name: parts.name,
      namespace: parts.namespace,
      annotations: {
        ...kind.annotations,
        'services.k8s.aws/adoption-policy': 'adopt-or-create',
        'services.k8s.aws/deletion-policy': 'retain',
        [ADOPTION_FIELDS]: parts.adoptionFields,
        'services.k8s.aws/region': parts.region,
        [IGNORE_FIELD_DRIFT]: parts.ignoredDrift,
        // Last, since that is where `promote --undo` puts it back.
        [READ_ONLY]: parts.readOnly,
      },
    },
    spec: parts.spec,
  };
}

/** The value of `ignore-field-drift`. An empty one means to ACK what none does. */
export function ignoredDriftText({ ignoredDrift }: Pick<AckObject, 'ignoredDrift'>): string {
  return ignoredDrift.map((path) => `spec.${path}`).join(',');
}

/** The object as a manifest of its own. */
export function flatDocument(object: AckObject): JsonObject {
  return ackDocument(object.kind, {
    name: object.name,
    namespace: object.namespace,
    adoptionFields: object.adoptionFields && JSON.stringify(object.adoptionFields),
    region: object.region,
    ignoredDrift: ignoredDriftText(object) || undefined,
    readOnly: object.isWritable ? undefined : 'true',
    spec: object.spec,
  });
}
