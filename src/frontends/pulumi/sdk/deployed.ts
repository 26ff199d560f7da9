import { withEvidentSecrets } from '../../../eval/secrets.js';
import { contentsOf } from '../../../model/contents.js';
import { locationIn } from '../../../model/environment.js';
import type { Environment, Resource } from '../../../model/estate.js';
import { asSecret, type MapValue, printableText, stringValue, type Value } from '../../../model/value.js';
import { withSecretTags } from '../../secrecy.js';
import type { NativeType } from '../bridge/native.js';
import { type AwsType, awsType, fieldOf, type Shape } from '../bridge/table.js';
import { toTerraform } from '../bridge/translate.js';
import type { ExportEntry } from '../project/stack-export.js';
import { withId } from './outputs.js';
import { fieldIn, providerOf } from './providers.js';
import type { Provider, Stack } from './stack.js';

/** An entry's outputs as Terraform's state would have them. What the source keeps secret is secret here too. */
export function deployedOf(entry: ExportEntry, provider: Provider, declared?: MapValue): MapValue {
  const type = awsType(entry.token);
  const entries = new Map(toTerraform(withId(entry.outputs, entry.id), type?.shape ?? {}, 'state').entries);
  const isPlain = isPlainParameter(type, entries.get('type'));
  for (const [name, value] of entries) {
    const source = declared?.entries.get(name);
    if (isPlain && name === 'value' && !source?.secret) {
      // The provider marks every parameter's value, so only the source can say that a plain one is secret.
      if (value.is === 'string') entries.set(name, stringValue(value.value));
    } else if (type?.secrets?.includes(name) || (source && contentsOf(source).secret && !contentsOf(value).secret)) {
      entries.set(name, asSecret(value));
    }
  }
  const deployed = withEvidentSecrets(type?.name ?? '', { is: 'map', entries });
  return withSecretTags(deployed, [declared?.entries.get('tags'), provider.defaultTags]);
}

/** An aws-native resource is in CloudFormation's dialect, where a deployment vouches only for the physical id. */
export function nativeMembers({ name }: NativeType, token: string, physicalId: string | undefined): Partial<Resource> {
  return { dialect: 'cloudformation', type: name, declaredType: token, deployed: undefined, physicalId };
}

export function isPlainParameter(type: AwsType | undefined, parameterType: Value | undefined): boolean {
  return type?.name === 'aws_ssm_parameter' && /^String(List)?$/.test(printableText(parameterType) ?? '');
}

export function providerOfEntry(stack: Stack, entry: ExportEntry): Provider {
  const provider = stack.stackExport?.entries.get(entry.provider ?? '');
  // Pulumi names a default provider after its version.
  const name = /^default(_\d\w*)?$/.test(provider?.name ?? '') ? undefined : provider?.name;
  return providerOf((setting) => fieldIn(provider?.outputs, setting), stack.deployment, name);
}

/** What is deployed comes before what is declared. */
export function environmentOf(
  stack: Stack,
  entry: ExportEntry | undefined,
  provider: Provider,
  declared?: MapValue,
): Environment {
  const inArn = locationIn(entry?.outputs.entries.get('arn'));
  const providerSettings = stack.stackExport?.entries.get(entry?.provider ?? '')?.outputs;
  const region =
    inArn.region ??
    printableText(entry?.outputs.entries.get('region')) ??
    printableText(fieldIn(providerSettings, 'region'));
  return {
    region: region ? stringValue(region) : (fieldIn(declared, 'region') ?? provider.region),
    account: inArn.account ? stringValue(inArn.account) : provider.account,
  };
}

/** Property paths in Terraform's names: `scalingConfig.desiredSize` gives `scaling_config.desired_size`. */
export function ignoredChanges(shape: Shape, paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => attributePath(shape, stepsOf(path)).join('.') || '*'))];
}

/** A list index is passed over, and `*` stands for all that follows. */
function stepsOf(path: string): string[] {
  const steps = Array.from(path.matchAll(/\["(.*?)"\]|[^.[\]]+/g), ([step, quoted]) => quoted ?? step);
  const end = steps.indexOf('*');
  return steps.slice(0, end < 0 ? undefined : end).filter((step) => !/^\d+$/.test(step));
}

function attributePath(shape: Shape, [first, ...rest]: readonly string[]): string[] {
  if (first === undefined) return [];
  const field = fieldOf(shape, first);
  // The keys of tags are the user's, and keep their spelling.
  return [field.name, ...(/^tags(_all)?$/.test(field.name) ? rest : attributePath(field.shape, rest))];
}
