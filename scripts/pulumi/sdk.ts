import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { ts } from 'ts-morph';

export interface SdkProperty {
  readonly name: string;
  readonly isArray: boolean;
  readonly takesDocument: boolean;
  /** The interface of its objects, as `module.Name`. */
  readonly objectType: string | undefined;
}

export interface SdkResource {
  readonly token: string;
  readonly module: string;
  readonly className: string;
  readonly properties: readonly SdkProperty[];
  readonly secrets: readonly string[];
  readonly defaults: ReadonlyMap<string, string | number | boolean>;
}

/** What one unpacked version of `@pulumi/aws` declares. */
export interface Sdk {
  readonly version: string;
  readonly resources: readonly SdkResource[];
  readonly objectTypes: ReadonlyMap<string, readonly SdkProperty[]>;
  readonly constants: readonly (readonly [path: string, value: unknown])[];
}

export function readSdk(folder: string): Sdk {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js') && !file.startsWith('node_modules'))
    .sort();
  return {
    version: JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')).version,
    resources: files.flatMap((file) => readResource(path.join(folder, file)) ?? []),
    objectTypes: new Map(interfacesIn(path.join(folder, 'types/input.d.ts'))),
    constants: files.flatMap((file) => readConstants(folder, file)),
  };
}

function readResource(file: string): SdkResource | undefined {
  const code = readFileSync(file, 'utf8');
  const [, token, module, className] = /__pulumiType = '(aws:(\w+)\/\w+:(\w+))'/.exec(code) ?? [];
  if (!token || !module || !className) return undefined;

  const interfaces = new Map(interfacesIn(file.replace(/\.js$/, '.d.ts')));
  const secrets = /additionalSecretOutputs: (\[.*?\])/.exec(code)?.[1] ?? '[]';
  const defaults = code.matchAll(/resourceInputs\["(\w+)"\] = \(args.*\) \?\? ("[^"]*"|true|false|\d+);/g);
  return {
    token,
    module,
    className,
    properties: interfaces.get(`${className}State`) ?? interfaces.get(`${className}Args`) ?? [],
    secrets: JSON.parse(secrets),
    defaults: new Map(Array.from(defaults, ([, name = '', literal = '']) => [name, JSON.parse(literal)])),
  };
}

function* interfacesIn(file: string): Generator<[string, SdkProperty[]]> {
  if (!existsSync(file)) return;
  const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);

  function* walk(statements: readonly ts.Statement[], prefix: string): Generator<[string, SdkProperty[]]> {
    for (const statement of statements) {
      if (ts.isModuleDeclaration(statement) && statement.body && ts.isModuleBlock(statement.body)) {
        yield* walk(statement.body.statements, `${prefix}${statement.name.text}.`);
      } else if (ts.isInterfaceDeclaration(statement)) {
        const members = statement.members.filter(ts.isPropertySignature);
        yield [prefix + statement.name.text, members.map((member) => propertyOf(member, source))];
      }
    }
  }
  yield* walk(source.statements, '');
}

function propertyOf(member: ts.PropertySignature, source: ts.SourceFile): SdkProperty {
  const type = member.type?.getText(source) ?? '';
  const isMap = type.includes('[key: string]');
  const takesDocument = /<string \| .*(Document|RoutingRule)/.test(type);
  return {
    name: member.name.getText(source).replaceAll('"', ''),
    isArray: !isMap && type.includes('[]'),
    takesDocument,
    objectType: isMap || takesDocument ? undefined : /\binputs\.([\w.]+)/.exec(type)?.[1],
  };
}

/** The modules of enums and principals import nothing, so loading them needs no dependency of the package. */
function readConstants(folder: string, file: string): [string, unknown][] {
  const absolute = path.resolve(folder, file);
  const isRootOfEnums = file === 'types/enums/index.js';
  const code = readFileSync(absolute, 'utf8');
  if (code.includes('require(') && !isRootOfEnums) return [];

  const module = path.dirname(file).replace(/^types\/enums\/?|^\.$/, '');
  const found: [string, unknown][] = [];
  for (const [name, exported] of Object.entries(createRequire(absolute)(absolute))) {
    const prefix = module ? `${module}.${name}` : name;
    if (!/^[A-Z]/.test(name) || typeof exported === 'function') continue;
    if (typeof exported !== 'object' || exported === null || 'Service' in exported) found.push([prefix, exported]);
    else found.push(...Object.entries(exported).map(([key, value]): [string, unknown] => [`${prefix}.${key}`, value]));
  }
  return found;
}
