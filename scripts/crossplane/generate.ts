// Writes data/crossplane-aws.json. It covers every type of the provider, so a new Kind needs no refresh.
// Usage: npm run refresh:crossplane -- CHECKOUT REVISION
// CHECKOUT is a copy of github.com/crossplane-contrib/provider-upjet-aws, and REVISION its tag or commit.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import {
  referenceFields,
  type StoredField,
  type StoredReference,
  snakeCase,
} from '../../src/frontends/crossplane/provider/stored.js';
import { type GoField, type GoPackage, nameArguments, readPackage } from './go-source.js';

interface Renames {
  readonly sourceVersion: string;
  readonly data: Record<string, Record<string, string>>;
}

const [checkout, revision] = process.argv.slice(2);
if (!checkout || !revision) throw new Error('Usage: npm run refresh:crossplane -- CHECKOUT REVISION');

const read = (file: string): string => readFileSync(path.join(checkout, file), 'utf8');
const namedBy = nameArguments(read('config/externalname.go'));
const renames: Renames[] = parse(read('config/field-rename.yaml'));
// The provider moves a route's instanceId to networkInterfaceId, though an instance is no interface.
for (const { data } of renames) delete data.aws_route;
/** By their JSON, so that equal shapes are stored once. */
const shapes = new Map<string, number>();
const kinds = new Map<string, { type: string; nameArgument?: string; versions: Record<string, number> }>();

function foldersIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}

function structOf({ structs }: GoPackage, field: GoField | undefined): readonly GoField[] | undefined {
  return field && structs.get(field.goType.replace(/^[[\]*]+/, ''));
}

function referenceOf(field: GoField, siblings: readonly GoField[], group: string): StoredReference | undefined {
  const { markers, goName, goType, json } = field;
  const target = markers.get('type');
  if (target === undefined) return undefined;
  const [, targetGroup = group, kind] = /^(?:.*\/(\w+)\/v\w+\.)?(\w+)$/.exec(target) ?? [];
  const isList = goType.startsWith('[]');
  const [goRef, goSelector] = referenceFields(goName, isList);
  const jsonOf = (name: string): string => siblings.find((one) => one.goName === name)?.json ?? name;
  const fields = [markers.get('refFieldName') ?? goRef, markers.get('selectorFieldName') ?? goSelector].map(jsonOf);
  const isRegular = fields.join() === referenceFields(json, isList).join();
  return {
    to: `${targetGroup}/${kind}`,
    attribute: attributeOf(markers.get('extractor')),
    fields: isRegular ? undefined : [fields[0] ?? '', fields[1] ?? ''],
  };
}

function attributeOf(extractor: string | undefined): string | undefined {
  if (extractor === undefined || /\bExternalName(IfClusterActive)?\(/.test(extractor)) return undefined;
  if (/\b(ExtractResourceID|TerraformID)\(/.test(extractor)) return 'id';
  if (/\bcommon\.ARNExtractor\(/.test(extractor)) return 'arn';
  if (/\bFunctionInvokeARN\(/.test(extractor)) return 'invoke_arn';
  // An extractor with code of its own keeps its name, which is no attribute, and so gives an unknown.
  return /ExtractParamPath\("([^"]+)"/.exec(extractor)?.[1] ?? /(\w+)\(/.exec(extractor)?.[1];
}

function shapeOf(
  go: GoPackage,
  group: string,
  parameters: readonly GoField[],
  observed: readonly GoField[],
  renamed: Record<string, string> = {},
): number {
  const shape: Record<string, StoredField> = {};
  for (const json of new Set([...parameters, ...observed].map((field) => field.json))) {
    const [parameter, observation] = [parameters, observed].map((side) => side.find((one) => one.json === json));
    const field = (parameter ?? observation) as GoField;
    if (field.tf === '-') {
      if (json.endsWith('SecretRef')) shape[json] = { name: snakeCase(json.slice(0, -9)), is: 'secret' };
      else if (!/Reference$|Selector$/.test(field.goType)) shape[json] = { is: 'internal' };
      continue;
    }
    const [inner, innerObserved] = [structOf(go, parameter), structOf(go, observation)];
    const plain = field.goType.startsWith('map[') ? 'map' : field.goType.startsWith('[]') ? 'list' : undefined;
    const is = (inner ?? innerObserved) ? 'block' : plain;
    const newName = renamed[`spec.forProvider.${json}`]?.split('.').at(-1);
    const name = newName === undefined ? field.tf : snakeCase(newName);
    const stored: StoredField = {
      name: name === snakeCase(json) ? undefined : name,
      is,
      shape: is === 'block' ? shapeOf(go, group, inner ?? [], innerObserved ?? []) : undefined,
      unobserved: is && !observation ? true : undefined,
      reference: referenceOf(field, parameters, group),
    };
    if (Object.values(stored).some((fact) => fact !== undefined)) shape[json] = stored;
  }
  const text = JSON.stringify(shape);
  if (!shapes.has(text)) shapes.set(text, shapes.size);
  return shapes.get(text) as number;
}

function addKinds(go: GoPackage, group: string, version: string): void {
  for (const [kind, type] of go.types) {
    const part = (struct: string, json: string): readonly GoField[] => {
      const field = go.structs.get(`${kind}${struct}`)?.find((one) => one.json === json);
      const fields = structOf(go, field);
      if (!fields) throw new Error(`${group}/${version} ${kind} has no ${json}.`);
      return fields;
    };
    const renamed = renames.find(({ sourceVersion, data }) => sourceVersion === version && data[type])?.data[type];
    const entry = kinds.get(`${group}/${kind}`) ?? { type, nameArgument: namedBy.get(type), versions: {} };
    entry.versions[version] = shapeOf(go, group, part('Spec', 'forProvider'), part('Status', 'atProvider'), renamed);
    kinds.set(`${group}/${kind}`, entry);
  }
}

for (const [scope, prefix] of Object.entries({ cluster: '', namespaced: 'm/' })) {
  const apis = path.join(checkout, 'apis', scope);
  for (const group of foldersIn(apis)) {
    for (const version of foldersIn(path.join(apis, group))) {
      addKinds(readPackage(path.join(apis, group, version)), group, `${prefix}${version}`);
    }
  }
}

const kindLines = Array.from(kinds, ([key, kind]) => `${JSON.stringify(key)}:${JSON.stringify(kind)}`).sort();
writeFileSync(
  new URL('../../data/crossplane-aws.json', import.meta.url),
  `{"source":${JSON.stringify(`provider-upjet-aws ${revision}`)},
"kinds":{\n${kindLines.join(',\n')}\n},
"shapes":[\n${[...shapes.keys()].join(',\n')}\n]}\n`,
);
console.log(`${kinds.size} kinds, ${shapes.size} shapes`);
