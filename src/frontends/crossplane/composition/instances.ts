import { asLearnt } from '../../../eval/learnt.js';
import { printableText, stringValue, type Value } from '../../../model/value.js';
import type { Cluster } from '../cluster.js';
import { inCluster } from '../managed.js';
import {
  addressOf,
  annotationOf,
  CLAIM_NAME,
  CLAIM_NAMESPACE,
  COMPOSITE,
  controllerOf,
  fieldIn,
  type KubeObject,
  labelOf,
  TEMPLATE_NAME,
  textIn,
  typeOf,
} from '../objects.js';
import type { Definition } from './definition.js';
import type { Identity } from './sources.js';

// Pairs claims, composites and templates with what an export shows of them. An export of managed resources alone still
// names their composites, in labels and owner references.

/** A claim or composite, with what is known of it in the cluster. */
export interface Instance {
  readonly object: KubeObject;
  readonly address: string;
  readonly identity: Identity;
  /** The composite in the export. */
  readonly exported: KubeObject | undefined;
  /** Everything in the export that belongs to its outermost composite. */
  readonly family: readonly KubeObject[];
}

/** A claim or composite that nothing else composes. */
export function outermostInstance(
  object: KubeObject,
  { kind }: Definition,
  cluster: Cluster,
  isExported: boolean,
): Instance {
  const address = addressOf(object);
  const isClaim = object.kind !== kind;
  const knownName = isClaim ? compositeOfClaim(object, kind, cluster) : object.name;
  const family = (knownName === undefined ? [] : cluster.within(knownName)).filter(
    ({ namespace }) => isClaim || !namespace || !object.namespace || namespace === object.namespace,
  );
  const namespace = isClaim ? undefined : object.namespace;
  const exported = cluster.twinOf({ group: object.group, kind, name: knownName, namespace });
  const name = knownOr(knownName, `Crossplane chooses the name of the composite of ${address}`);
  const claimName = isClaim ? object.name : labelOf(object, CLAIM_NAME);
  const claimNamespace = object.namespace ?? labelOf(family[0] ?? object, CLAIM_NAMESPACE);
  const claim =
    isClaim || claimName !== undefined
      ? {
          name: knownOr(claimName, `the name of ${address} is not known`),
          namespace: knownOr(claimNamespace, `${address} is applied to a namespace that it does not name`),
        }
      : undefined;
  const identity = { name, uid: uidOf(kind, knownName, exported, family), outermost: name, claim };
  // What only the cluster holds was not stated in the clear.
  const body = isExported ? (asLearnt(object.body) as KubeObject['body']) : object.body;
  return { object: { ...object, body }, address, identity, exported, family };
}

/** Claims of two kinds may share a name, so the kind of the owner decides. */
function compositeOfClaim(claim: KubeObject, kind: string, cluster: Cluster): string | undefined {
  const members = cluster.claimedBy(claim);
  const names = new Set(members.flatMap((member) => labelOf(member, COMPOSITE) ?? []));
  for (const member of members) {
    const [name, owner] = [labelOf(member, COMPOSITE), controllerOf(member)];
    const [ownerName, ownerKind] = owner ? [textIn(owner, 'name'), textIn(owner, 'kind')] : [member.name, member.kind];
    if (name !== undefined && ownerName === name && ownerKind !== kind) names.delete(name);
  }
  return names.size === 1 ? [...names][0] : undefined;
}

/** `isOnlyOfKind` says that no other composite of the family has its kind, so that an owner of that kind is this one. */
export function nestedInstance(
  parent: Instance,
  object: KubeObject,
  address: string,
  exported: KubeObject | undefined,
  isOnlyOfKind: boolean,
): Instance {
  const { family, identity } = parent;
  const owners = new Set(ownedBy(family, object.kind).map((member) => textIn(controllerOf(member), 'name')));
  const known = exported?.name ?? object.name ?? (isOnlyOfKind && owners.size === 1 ? [...owners][0] : undefined);
  const declared = fieldIn(object.body, 'metadata', 'name');
  const name =
    declared && (known === undefined || known === printableText(declared))
      ? declared
      : knownOr(known, `Crossplane chooses the name of ${address}`);
  return {
    object,
    address,
    identity: { ...identity, name, uid: uidOf(object.kind, known, exported, family) },
    exported,
    family,
  };
}

/** What the export has for one template of a composite. */
export function composedIn(
  { family, identity }: Instance,
  kind: string,
  template: string,
  object: KubeObject,
): KubeObject | undefined {
  const name = printableText(identity.name);
  const [only, another] = ownedBy(family, kind).filter(
    (member) => textIn(controllerOf(member), 'name') === name && mayComeFrom(member, template, object),
  );
  return another ? undefined : only;
}

/** A template without a name leaves no annotation. */
export function mayComeFrom(member: KubeObject, template: string, object: KubeObject): boolean {
  const annotation = annotationOf(member, TEMPLATE_NAME);
  const isSameTemplate =
    annotation === undefined ? member.name === object.name || object.name === undefined : annotation === template;
  return typeOf(member) === typeOf(object) && isSameTemplate;
}

function ownedBy(family: readonly KubeObject[], kind: string): KubeObject[] {
  return family.filter((member) => textIn(controllerOf(member), 'kind') === kind);
}

function uidOf(
  kind: string,
  name: string | undefined,
  exported: KubeObject | undefined,
  family: readonly KubeObject[],
): Value {
  const owner = ownedBy(family, kind)
    .map(controllerOf)
    .find((one) => textIn(one, 'name') === name);
  return knownOr(
    textIn(exported?.body, 'metadata', 'uid') ?? textIn(owner, 'uid'),
    'Kubernetes chooses the uid of a composite',
  );
}

function knownOr(text: string | undefined, why: string): Value {
  return text ? stringValue(text) : inCluster(why);
}
