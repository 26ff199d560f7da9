import { asLearnt } from '../../eval/learnt.js';
import { isSecretAttribute, withEvidentSecrets } from '../../eval/secrets.js';
import { remembered } from '../../model/collections.js';
import { idOf } from '../../model/estate.js';
import { asSecret, type MapValue, referenceValue, type Value } from '../../model/value.js';
import { isLeftAsWritten } from '../as-written.js';
import { externalName, inCluster, type Managed, objectName } from './managed.js';
import { entriesIn, fieldIn, type KubeObject } from './objects.js';
import { nameFrom } from './provider/external-name.js';
import { snakeCase } from './provider/stored.js';
import { upjetType } from './provider/table.js';
import { stateOf } from './provider/translate.js';

/** `atProvider` as Terraform's state would have it. Undefined until the provider has found the resource. */
export const deployedOf = remembered((exported: KubeObject): MapValue | undefined => {
  const type = upjetType(exported);
  const observed = fieldIn(exported.body, 'status', 'atProvider');
  if (!type || observed?.is !== 'map' || !fieldIn(observed, 'id')) return undefined;
  // Early releases of the provider showed only what AWS computes, and none of the arguments.
  const parameters = [...entriesIn(exported.body, 'spec', 'forProvider').keys()];
  const showsArguments = parameters.some((key) => key !== 'region' && observed.entries.has(key));
  return withEvidentSecrets(type.name, stateOf(observed, type.shape, type.isExact && showsArguments));
});

/** An attribute in Terraform's dialect, as another resource reads it. */
export function attributeOf(deployment: string, managed: Managed, path: readonly (string | number)[]): Value {
  const { object, exported, address } = managed;
  const type = upjetType(object);
  const attribute = path.join('.');
  if (!type) return inCluster(`${attribute} of ${address} is known only once deployed`);

  const refersTo = { resource: idOf(deployment, address), attribute };
  const deployed = path.reduce<Value | undefined>(
    (value, step) => (value?.is === 'list' ? value.items[Number(step)] : fieldIn(value, String(step))),
    exported && deployedOf(exported),
  );
  const declared =
    attribute === type.nameArgument
      ? nameFrom(type, externalName(managed) ?? objectName(managed))
      : argumentAsWritten(managed, type.name, attribute);
  const known = deployed ? asLearnt(deployed, refersTo, declared) : declared?.is === 'unknown' ? undefined : declared;
  const value = known
    ? { ...known, from: undefined, refersTo }
    : referenceValue(refersTo, `${attribute} of ${address}`);
  return declared?.secret || isSecretAttribute(type.name, String(path.at(-1))) ? asSecret(value) : value;
}

function argumentAsWritten({ object }: Managed, type: string, attribute: string): Value | undefined {
  const key = [...entriesIn(object.body, 'spec', 'forProvider').keys()].find((one) => snakeCase(one) === attribute);
  const argument = key === undefined ? undefined : fieldIn(object.body, 'spec', 'forProvider', key);
  return argument && isLeftAsWritten(type, attribute, argument) ? argument : undefined;
}

/** The external name, as another resource reads it. */
export function externalNameOf(deployment: string, managed: Managed): Value {
  const type = upjetType(managed.object);
  const isArgument = type?.nameArgument !== undefined && type.name !== 'aws_kms_alias';
  if (type && (isArgument || type.nameArgument === undefined)) {
    return attributeOf(deployment, managed, [type.nameArgument ?? 'id']);
  }
  const fallback = type ? objectName(managed) : inCluster(`the provider sets the external name of ${managed.address}`);
  return externalName(managed) ?? fallback;
}
