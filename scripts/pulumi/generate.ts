// Writes data/pulumi-aws.json.
// Usage: tsx scripts/pulumi/generate.ts SCHEMA.json SDK_FOLDER...
// SCHEMA.json is the output of `terraform providers schema -json`.
// Each folder is an unpacked @pulumi/aws, oldest first.
import { readFileSync, writeFileSync } from 'node:fs';
import { fold, type StoredField, type StoredType, snakeCase } from '../../src/frontends/pulumi/bridge/names.js';
import {
  conventionalType,
  fieldsOf,
  pairField,
  pairType,
  type SchemaBlock,
  singularsOf,
  type TerraformField,
} from './pairing.js';
import { readSdk, type Sdk, type SdkProperty, type SdkResource } from './sdk.js';

/** The properties of one object, in one version of the package. */
interface Declared {
  readonly sdk: Sdk;
  readonly properties: readonly SdkProperty[];
}

/** Pulumi's types can be recursive; Terraform's schema ends the walk, and this does where it has no such block. */
const DEPTH_BEYOND_SCHEMA = 3;

const [schemaFile, ...folders] = process.argv.slice(2);
if (!schemaFile || folders.length === 0) throw new Error('Usage: generate.ts SCHEMA.json SDK_FOLDER...');

const schemas = readSchemas(schemaFile);
const sdks = folders.map(readSdk);
const shapeIndexes = new Map<string, number>();

function readSchemas(file: string): Map<string, TerraformField[]> {
  const provider = JSON.parse(readFileSync(file, 'utf8')).provider_schemas['registry.terraform.io/hashicorp/aws'];
  const resources: Record<string, { block: SchemaBlock }> = provider.resource_schemas;
  return new Map(Object.entries(resources).map(([type, { block }]) => [type, fieldsOf(block)]));
}

function terraformName(type: string, property: SdkProperty, fields: readonly TerraformField[]): string {
  const paired = pairField(type, property, fields);
  if (paired) return paired.name;
  const isRepeatedBlock = property.isArray && property.objectType !== undefined;
  return snakeCase((isRepeatedBlock && singularsOf(property.name)[1]) || property.name);
}

/** Stores the shape once, however many types share it, and returns its index. */
function shapeOf(type: string, versions: readonly Declared[], fields: readonly TerraformField[], beyond = 0): number {
  const properties = new Map(versions.flatMap((version) => version.properties).map((each) => [each.name, each]));
  const shape: Record<string, StoredField> = {};
  for (const property of properties.values()) {
    const field = pairField(type, property, fields);
    const name = terraformName(type, property, fields);
    const nested = versions.flatMap(({ sdk, properties: own }) => {
      const objectType = own.find((each) => each.name === property.name)?.objectType;
      return objectType ? [{ sdk, properties: sdk.objectTypes.get(objectType) ?? [] }] : [];
    });

    const key = fold(property.name);
    if (nested.length > 0 && beyond < DEPTH_BEYOND_SCHEMA) {
      const inner = shapeOf('', nested, field?.fields() ?? [], field ? 0 : beyond + 1);
      shape[key] = [name, field?.isList === false ? 'object' : 'block', inner];
    } else if (property.takesDocument) shape[key] = [name, 'json'];
    else if (field?.isList && !property.isArray) shape[key] = [name, 'list'];
    else if (name !== snakeCase(property.name) || /\d/.test(name)) shape[key] = [name];
  }

  const text = JSON.stringify(shape);
  if (!shapeIndexes.has(text)) shapeIndexes.set(text, shapeIndexes.size);
  return shapeIndexes.get(text) ?? 0;
}

function describeType(type: string, classes: readonly (Declared & SdkResource)[]): StoredType {
  const fields = schemas.get(type) ?? [];
  const nameOf = (name: string): string =>
    terraformName(type, { name, isArray: false, takesDocument: false, objectType: undefined }, fields);
  // Some versions hide every tag value, which says nothing about the tags.
  const secrets = new Set(classes.flatMap((each) => each.secrets.map(nameOf)).filter((name) => name !== 'tags_all'));
  const defaults = classes.flatMap((each) => [...each.defaults].map(([name, value]) => [nameOf(name), value]));
  return {
    shape: shapeOf(type, classes, fields),
    secrets: secrets.size > 0 ? [...secrets] : undefined,
    defaults: defaults.length > 0 ? Object.fromEntries(defaults) : undefined,
  };
}

function constantsOf(sdk: Sdk): [string, unknown][] {
  const values = new Map<string, unknown>();
  const ambiguous = new Set<string>();
  for (const [path, value] of sdk.constants) {
    const key = fold(path);
    if (values.has(key) && JSON.stringify(values.get(key)) !== JSON.stringify(value)) ambiguous.add(key);
    values.set(key, value);
  }
  return [...values].filter(([key]) => !ambiguous.has(key));
}

/** One entry a line, so that an update reads well as a diff. */
function section(entries: Iterable<readonly [string, unknown]>): string {
  const lines = Array.from(entries, ([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
  return `{\n${lines.join(',\n')}\n}`;
}

const tokens = new Map<string, string>();
const classesByType = new Map<string, (Declared & SdkResource)[]>();
for (const sdk of sdks.toReversed()) {
  for (const resource of sdk.resources) {
    const type = tokens.get(resource.token) ?? pairType(resource, schemas) ?? conventionalType(resource);
    tokens.set(resource.token, type);
    classesByType.set(type, [{ ...resource, sdk }, ...(classesByType.get(type) ?? [])]);
  }
}
const types = Array.from(classesByType, ([type, classes]) => [type, describeType(type, classes)] as const);

writeFileSync(
  new URL('../../data/pulumi-aws.json', import.meta.url),
  `{"sources":${JSON.stringify(sdks.map((sdk) => `@pulumi/aws ${sdk.version}`))},
"tokens":${section(tokens)},
"types":${section(types)},
"shapes":[\n${[...shapeIndexes.keys()].join(',\n')}\n],
"constants":${section(new Map(sdks.flatMap(constantsOf)))}}\n`,
);
const unpaired = [...tokens].filter(([, type]) => !schemas.has(type));
console.log(`${tokens.size} classes, ${unpaired.length} of them not in Terraform's schema:`);
console.log(unpaired.map(([token]) => token).join('\n'));
