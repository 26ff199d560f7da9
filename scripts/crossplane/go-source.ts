import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface GoField {
  readonly goName: string;
  readonly goType: string;
  readonly json: string;
  /** `-` for a field that Terraform never sees. */
  readonly tf: string | undefined;
  /** Its `+crossplane:generate:reference:` markers. */
  readonly markers: ReadonlyMap<string, string>;
}

/** One API version of one group. */
export interface GoPackage {
  readonly structs: ReadonlyMap<string, readonly GoField[]>;
  /** The Terraform type of each kind. */
  readonly types: ReadonlyMap<string, string>;
}

const STRUCT = /^type (\w+) struct \{\n(.*?)^\}/gms;
const FIELD = /^\t(\w+) +(\S+) +`json:"(\w+)[^"]*"(?: tf:"([\w-]+))?/;
const MARKER = /\+crossplane:generate:reference:(\w+)=(.*)/;
const TERRAFORM_TYPE = /\*(\w+)\) GetTerraformResourceType\(\) string \{\s*return "(\w+)"/g;

export function readPackage(folder: string): GoPackage {
  const text = readdirSync(folder)
    .filter((file) => /^zz_.*_(types|terraformed)\.go$/.test(file))
    .map((file) => readFileSync(path.join(folder, file), 'utf8'))
    .join('\n');
  return {
    structs: new Map(Array.from(text.matchAll(STRUCT), ([, name = '', body = '']) => [name, fieldsIn(body)])),
    types: new Map(Array.from(text.matchAll(TERRAFORM_TYPE), ([, kind = '', type = '']) => [kind, type])),
  };
}

function fieldsIn(body: string): GoField[] {
  const fields: GoField[] = [];
  let markers = new Map<string, string>();
  for (const line of body.split('\n')) {
    const [, marker, value = ''] = MARKER.exec(line) ?? [];
    if (marker) markers.set(marker, value);
    const [, goName, goType = '', json = '', tf] = FIELD.exec(line) ?? [];
    if (!goName) continue;
    fields.push({ goName, goType, json, tf, markers });
    markers = new Map();
  }
  return fields;
}

/** These set the argument in code of their own. */
const NAMED_IN_CODE = new Map([['eksOIDCIdentityProvider', 'oidc.identity_provider_config_name']]);
const NAMED_BY_PARAMETER =
  /\b(?:ParameterAsIdentifier|TemplatedStringAsIdentifier|FormattedIdentifierUserDefinedName(?:First|Last))\("([\w.]+)"/;

/** By Terraform type: the argument that its external name sets. `source` is config/externalname.go. */
export function nameArguments(source: string): Map<string, string> {
  function argumentIn(code: string): string | undefined {
    if (/\bconfig\.NameAsIdentifier\b/.test(code)) return 'name';
    return NAMED_BY_PARAMETER.exec(code)?.[1];
  }
  function argumentOf(rule: string): string | undefined {
    const helper = /^(\w+)\(\)/.exec(rule)?.[1];
    if (helper === undefined) return argumentIn(rule);
    const [body = ''] = new RegExp(`^func ${helper}\\(.*?^\\}`, 'ms').exec(source) ?? [];
    return NAMED_IN_CODE.get(helper) ?? argumentIn(body);
  }
  const rules = [...source.matchAll(/^\t"(aws_\w+)":\s*(.*)$/gm)];
  return new Map(
    rules.flatMap(([, type = '', rule = '']) => {
      const argument = argumentOf(rule);
      return argument === undefined ? [] : [[type, argument] as const];
    }),
  );
}
