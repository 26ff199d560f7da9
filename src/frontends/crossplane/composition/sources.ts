import { asLearnt } from '../../../eval/learnt.js';
import { asInput } from '../../../eval/operators.js';
import type { UnitInput } from '../../../model/estate.js';
import { mapValue, stringValue, type Value } from '../../../model/value.js';
import { attributeOf, externalNameOf } from '../attributes.js';
import { inCluster, type Managed, objectName } from '../managed.js';
import {
  CLAIM_NAME,
  CLAIM_NAMESPACE,
  COMPOSITE,
  EXTERNAL_NAME,
  entriesIn,
  fieldIn,
  type KubeObject,
} from '../objects.js';
import { upjetType } from '../provider/table.js';
import { attributePath } from '../provider/translate.js';
import { type Definition, inputsOf, isOptional } from './definition.js';
import { readField } from './field-path.js';
import type { Source } from './patches.js';

/** What Crossplane, and not the author, gives a composite. Each is a string, or unknown. */
export interface Identity {
  readonly name: Value;
  readonly uid: Value;
  /** The name of the outermost composite. */
  readonly outermost: Value;
  readonly claim: { readonly name: Value; readonly namespace: Value } | undefined;
}

/** A composite as its patches see it, apart from its status. */
export interface CompositeInputs {
  readonly inputs: ReadonlyMap<string, UnitInput>;
  readonly identity: Identity;
  readonly body: Value & { readonly is: 'map' };
}

/** The XRD's fields become the unit's inputs, and so do the names that patches read from the metadata. */
export function compositeInputs(
  unit: string,
  definition: Definition,
  instance: KubeObject,
  given: Identity,
): CompositeInputs {
  const inputs = inputsOf(unit, definition, fieldIn(instance.body, 'spec'));
  const fields = Array.from(inputs, ([name, { value }]) => [name, value] as const);
  function input(wanted: string, value: Value, description: string): Value {
    const name = inputs.has(wanted) ? `${wanted}InCrossplane` : wanted;
    const marked = asInput(unit, name, value);
    inputs.set(name, { type: { is: 'string' }, value: marked, description });
    return marked;
  }

  const name = input('compositeName', given.name, 'The name of the composite resource in Crossplane.');
  const identity: Identity = {
    name,
    uid: input('compositeUid', given.uid, 'The uid of the composite resource in Crossplane.'),
    outermost: given.outermost === given.name ? name : given.outermost,
    claim: given.claim && {
      name: input('claimName', given.claim.name, 'The name of the claim in Crossplane.'),
      namespace: input('claimNamespace', given.claim.namespace, 'The namespace of the claim in Crossplane.'),
    },
  };
  const { claim } = identity;
  const labels = mapValue([
    ...entriesIn(instance.body, 'metadata', 'labels'),
    [COMPOSITE, identity.outermost],
    ...(claim
      ? ([
          [CLAIM_NAME, claim.name],
          [CLAIM_NAMESPACE, claim.namespace],
        ] as const)
      : []),
  ]);
  const isClaim = instance.kind !== definition.kind;
  const metadata = new Map([
    ...entriesIn(instance.body, 'metadata'),
    ['name', name],
    ['uid', identity.uid],
    ['labels', labels],
  ]);
  if (isClaim) metadata.delete('namespace');

  const secret = fieldIn(instance.body, 'spec', 'writeConnectionSecretToRef');
  const spec = new Map([
    ['writeConnectionSecretToRef', secret && !isClaim ? secret : inCluster('Crossplane names the connection secret')],
    ...fields,
  ]);
  if (claim && (isClaim || fieldIn(instance.body, 'spec', 'claimRef'))) {
    spec.set('claimRef', mapValue([...Object.entries(claim), ['kind', stringValue(definition.claimKind ?? '')]]));
  }
  const body = mapValue([
    ['apiVersion', stringValue(`${instance.group}/${instance.version}`)],
    ['kind', stringValue(definition.kind)],
    ['metadata', mapValue(metadata)],
    ['spec', mapValue(spec)],
  ]);
  return { inputs, identity, body };
}

/** `written` is what the last pass patched into the composite. */
export function compositeSource({ body }: CompositeInputs, { schema }: Definition, written: Value): Source {
  return {
    read(path) {
      const own = readField(body, path);
      return own.is === 'null' && readField(written, path).is !== 'null' ? readField(written, path) : own;
    },
    mayLack: ([head, ...rest]) => head === 'spec' && isOptional(schema, rest),
  };
}

/** A managed resource once it is deployed, as a patch from it sees it. */
export function managedSource(deployment: string, managed: Managed): Source {
  const { object, exported, address } = managed;
  const type = upjetType(object);
  return {
    read(path) {
      const [head, second, ...rest] = path;
      if (head === 'metadata' && second === 'name') return objectName(managed);
      if (head === 'metadata' && rest[0] === EXTERNAL_NAME) return externalNameOf(deployment, managed);
      if (type && head === 'status' && second === 'atProvider' && rest.length > 0) {
        return attributeOf(deployment, managed, attributePath(type.shape, rest));
      }
      const declared = readField(object.body, path);
      if (declared.is !== 'null') return declared;
      // The provider fills in references and defaults, and the API server the metadata.
      if (exported && head !== 'status') return asLearnt(readField(exported.body, path));
      return inCluster(`${path.join('.')} of ${address} is known only once deployed`);
    },
  };
}
