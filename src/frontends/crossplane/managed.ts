import type { Hold, Skip } from '../../model/estate.js';
import { boolValue, stringValue, unknownValue, type Value } from '../../model/value.js';
import {
  addressOf,
  annotationOf,
  controllerOf,
  EXTERNAL_NAME,
  fieldIn,
  type KubeObject,
  TEMPLATE_NAME,
  textIn,
} from './objects.js';

export const PASS_EXPORT =
  'Save the output of `kubectl get managed,composite --all-namespaces -o yaml`, and pass it as --state.';

/** A managed resource, as the code has it and as the cluster does. */
export interface Managed {
  readonly address: string;
  /** The logical name: its own, or its template's. */
  readonly name: string;
  readonly declaration: string;
  /** From the code or, failing that, from the export. */
  readonly object: KubeObject;
  readonly exported: KubeObject | undefined;
  readonly exists: Value;
  readonly doubts: readonly string[];
  /** The same for the resources of one composite. */
  readonly controller: string | undefined;
  /** Set if a Composition of the scanned code was rendered to give it. */
  readonly unit?: string;
  readonly skip?: Skip;
  /** Why the cluster may have got something other than the code says. */
  readonly hold?: Hold;
  /** A kustomization changes it, so its export is expected to differ from the code. */
  readonly isPatched?: true;
}

/** One that no scanned Composition gave. */
export function standalone(object: KubeObject, exported: KubeObject | undefined): Managed {
  const address = addressOf(object);
  const owner = controllerOf(exported ?? object);
  const controller = owner && `${textIn(owner, 'kind')}/${object.namespace ?? ''}/${textIn(owner, 'name')}`;
  const name = object.name ?? [textIn(owner, 'name'), annotationOf(object, TEMPLATE_NAME) ?? object.kind].join('-');
  return { address, name, declaration: address, object, exported, exists: boolValue(true), doubts: [], controller };
}

/** What only a cluster knows. `what` can follow "because". */
export function inCluster(what: string): Value {
  const blocker = {
    kind: 'state',
    cause: 'only the cluster knows what Crossplane chose',
    remedy: PASS_EXPORT,
  } as const;
  return unknownValue({ cause: 'computed', message: what, remedy: PASS_EXPORT, blocker });
}

/** The code's value, with its derivation, unless the cluster has another. */
export function confirmed(declared: Value | undefined, deployed: string | undefined): Value | undefined {
  if (deployed === undefined || (declared?.is === 'string' && declared.value === deployed)) return declared;
  return { ...stringValue(deployed), secret: declared?.secret };
}

export function objectName({ object, exported, address }: Managed): Value {
  const name = confirmed(fieldIn(object.body, 'metadata', 'name'), exported?.name);
  return name ?? inCluster(`Crossplane chooses the name of ${address}`);
}

/** Undefined if nothing sets it. It then defaults to the object's name, unless AWS chooses it. */
export function externalName({ object, exported }: Managed): Value | undefined {
  const declared = fieldIn(object.body, 'metadata', 'annotations', EXTERNAL_NAME);
  const isBlank = declared?.is === 'string' && declared.value === '';
  return confirmed(isBlank ? undefined : declared, annotationOf(exported, EXTERNAL_NAME));
}
