import { asLearnt } from '../../eval/learnt.js';
import { withEvidentSecrets } from '../../eval/secrets.js';
import type { Deployment } from '../../model/deployment.js';
import { locationIn, regionValue } from '../../model/environment.js';
import { type Hold, idOf, type Resource, type Skip } from '../../model/estate.js';
import { type MapValue, mapValue, printableText, stringValue, type Value } from '../../model/value.js';
import { withSecretsLike, withSecretTags } from '../secrecy.js';
import type { Accounts } from './accounts.js';
import { deployedOf } from './attributes.js';
import { externalName, type Managed, objectName } from './managed.js';
import { addressOf, fieldIn, textIn, typeOf } from './objects.js';
import { ignoredChanges, whyNotOwned, whyStale } from './policies.js';
import { type CommunityType, communityType } from './provider/community.js';
import { importIdIn, nameFrom, withArgument } from './provider/external-name.js';
import { isAwsManaged, type UpjetType, upjetType } from './provider/table.js';
import { argumentsOf } from './provider/translate.js';
import type { References } from './references.js';

interface Context {
  readonly deployment: Deployment;
  readonly references: References;
  readonly accounts: Accounts;
}

export function resourceOf(managed: Managed, context: Context): Resource {
  const { object, exported, address } = managed;
  const { deployment, accounts } = context;
  const upjet = upjetType(object);
  const community = communityType(object);
  const declaredType = `${object.kind}.${object.group}`;
  const inCluster = exported ?? object;
  const common: Resource = {
    id: idOf(deployment.id, address),
    deployment: deployment.id,
    // Nothing of the community's resources follows from a composite's fields, so they make no graph.
    unit: community ? undefined : managed.unit,
    address,
    aliases: inCluster.name !== undefined && addressOf(inCluster) !== address ? [addressOf(inCluster)] : undefined,
    dialect: 'terraform',
    type: upjet?.name ?? community?.name ?? declaredType,
    declaredType,
    name: community && managed.unit ? address.split('/').slice(-2).join('-') : managed.name,
    declaration: managed.declaration,
    at: object.at,
    exists: managed.exists,
    environment: { region: regionOf(managed, deployment), account: accounts.of(managed) },
    ignoredChanges: [],
    dependsOn: [],
    doubts: [],
    skip: managed.skip ?? (upjet || community ? undefined : skipOf(managed)),
    holds: holdsOf(managed, accounts),
  };
  if (upjet) return { ...common, ...upjetParts(managed, upjet, context) };
  return community ? { ...common, ...communityParts(managed, community) } : common;
}

function holdsOf(managed: Managed, accounts: Accounts): Hold[] {
  const why = whyNotOwned(managed);
  const remedy = 'Adopt it from the code that owns it.';
  const notOwned = why === undefined ? undefined : { reason: `${why}, so it is not ACK's to write.`, remedy };
  return [notOwned, managed.hold, accounts.holdOf(managed)].flatMap((hold) => hold ?? []);
}

function upjetParts(managed: Managed, type: UpjetType, { references }: Context): Partial<Resource> {
  const { object, exported } = managed;
  const doubts = [...managed.doubts];
  const deployed = exported && deployedOf(exported);
  const parameters = fieldIn(object.body, 'spec', 'forProvider') ?? mapValue();
  if (parameters.is !== 'map') doubts.push('its forProvider is not known');

  const given = parameters.is === 'map' ? parameters : mapValue();
  const written = argumentsOf(withInitial(given, fieldIn(object.body, 'spec', 'initProvider')), type.shape, (field) => {
    const { value, doubt } = references.resolve(managed, field);
    if (doubt && !deployed) doubts.push(doubt);
    return value;
  });
  // The provider copies what it finds in AWS to `forProvider`, so an export does not show what anybody wrote.
  const stated = object === exported ? (asLearnt(written) as MapValue) : written;
  const external = externalName(managed);
  const named = type.nameArgument
    ? withArgument(stated, type.nameArgument, nameFrom(type, external ?? objectName(managed)))
    : stated;
  const attributes = withEvidentSecrets(type.name, { ...named, at: object.at });

  const physicalId = type.nameArgument ? undefined : importIdIn(type.name, printableText(external));
  if (physicalId && !exported && managed.unit) doubts.push('the provider may have replaced its external name');
  const isOwned = whyNotOwned(managed) === undefined;
  if (!isOwned && !deployed) doubts.push('Crossplane does not enforce its forProvider');
  return {
    attributes,
    deployed: deployed && withSecretsOf(attributes, deployed),
    physicalId,
    addedTags: isOwned && type.shape.tags?.is === 'map' ? providerTags(managed) : undefined,
    ignoredChanges: isOwned ? ignoredChanges(managed, type.shape) : [],
    doubts: [...new Set([...doubts, ...whyStale(managed)])],
  };
}

function withSecretsOf(attributes: MapValue, deployed: MapValue): MapValue {
  // A parameter's value comes from a Secret under one name, and is observed under another.
  const value = attributes.entries.get('value');
  const declared = value ? withArgument(attributes, 'insecure_value', value) : attributes;
  return withSecretTags(withSecretsLike(deployed, declared) as MapValue, []);
}

/** `initProvider` fills what `forProvider` leaves out. */
function withInitial(enforced: MapValue, initial: Value | undefined): MapValue {
  function filled(value: Value, fallback: Value | undefined): Value {
    if (value.is === 'map') return withInitial(value, fallback);
    if (value.is !== 'list' || fallback?.is !== 'list') return value.is === 'null' ? (fallback ?? value) : value;
    return { ...value, items: value.items.map((item, index) => filled(item, fallback.items[index])) };
  }
  if (initial?.is !== 'map' || initial.entries.size === 0) return enforced;
  const own = Array.from(enforced.entries, ([key, value]) => [key, filled(value, initial.entries.get(key))] as const);
  return { ...enforced, from: undefined, entries: new Map([...initial.entries, ...own]) };
}

/** The provider adds these, and puts them back for as long as it manages the resource. */
function providerTags(managed: Managed): Value {
  const config = fieldIn(managed.object.body, 'spec', 'providerConfigRef', 'name') ?? stringValue('default');
  return mapValue([
    ['crossplane-kind', stringValue(typeOf(managed.object))],
    ['crossplane-name', objectName(managed)],
    ['crossplane-providerconfig', config],
  ]);
}

/** It has no `attributes`, so that only discovery describes it. */
function communityParts(managed: Managed, { name, attribute, isAssigned }: CommunityType): Partial<Resource> {
  const { object, exported } = managed;
  const external = externalName(managed) ?? (isAssigned ? undefined : objectName(managed));
  const text = printableText(external);
  const isPlausible = attribute === 'arn' ? text?.startsWith('arn:') : !isAssigned || importIdIn(name, text);
  const known = new Map<string, Value>(text && isPlausible ? [[attribute, stringValue(text)]] : []);
  // An add-on, node group or Fargate profile is found by its cluster too.
  const cluster = textIn((exported ?? object).body, 'spec', 'forProvider', 'clusterName');
  const addon = name === 'aws_eks_addon' && textIn((exported ?? object).body, 'spec', 'forProvider', 'addonName');
  if (cluster && name.startsWith('aws_eks_')) known.set('cluster_name', stringValue(cluster));
  if (addon) known.set('addon_name', stringValue(addon));
  return {
    deployed: mapValue(known),
    doubts: ["of the community provider's resources, only the external name is read"],
  };
}

function regionOf({ object, exported }: Managed, deployment: Deployment): Value {
  const inArn = locationIn(fieldIn(exported?.body, 'status', 'atProvider', 'arn')).region;
  const [deployed, declared] = [exported, object].map((side) =>
    ['region', 'locationConstraint'].map((key) => fieldIn(side?.body, 'spec', 'forProvider', key)).find(Boolean),
  );
  const known = inArn ?? printableText(deployed);
  if (known !== undefined && known !== printableText(declared)) return stringValue(known);
  return declared ?? regionValue(deployment.region);
}

function skipOf({ object }: Managed): Skip {
  const alternative = 'Keep it in Crossplane.';
  if (!isAwsManaged(object)) {
    return {
      reason: 'Not a managed resource of an AWS provider. If it is a composite, its XRD was not read.',
      alternative,
    };
  }
  if (object.group.endsWith('.upbound.io')) {
    return { reason: `This release does not know the kind ${object.kind} of ${object.group}.`, alternative };
  }
  return {
    reason: `This kind of the community provider is not mapped. If it is a setting of an adopted resource, discovery reads it.`,
    alternative: 'Keep it in Crossplane. If it is such a setting, release it together with that resource.',
  };
}
