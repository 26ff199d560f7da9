import path from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import { isJsonObject, type Json, memberAt, toJson } from '../../../model/json.js';
import { mapValue, stringValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import { parseSyntax } from '../source/parse.js';
import { membersAt } from './replies.js';
import type { Target } from './target.js';

const CONFIG_FILES = ['samconfig.toml', 'samconfig.yaml', 'samconfig.yml'];
const SAM_TEMPLATE = /^template\.(yaml|yml|json|processed\.json)$/;
const PAIR = /(?:ParameterKey=([^,\s]+),ParameterValue|("[^"]+"|[^\s="]+))=(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(\S*))/g;

/** What `sam deploy` would use, if the file beside the template describes just one deployment, or one of `stack`. */
export function readSamconfig(
  workspace: Workspace,
  template: string,
  stack: string | undefined,
  findings: Findings,
): Target | undefined {
  if (!SAM_TEMPLATE.test(path.posix.basename(template))) return undefined;
  const files = CONFIG_FILES.map((name) => path.posix.join(path.posix.dirname(template), name));
  const file = files.find((candidate) => workspace.hasFile(candidate));
  if (file === undefined) return undefined;

  const at = { file, line: 1 };
  const config = findings.attempt(file, () => parseConfig(file, workspace.readText(file), findings));
  const deployments = Object.values(isJsonObject(config) ? config : {})
    .map((environment) => ({ ...optionsOf(environment, 'global'), ...optionsOf(environment, 'deploy') }))
    .filter((options) => options.stack_name || options.parameter_overrides)
    .filter(({ stack_name: name = stack }) => stack === undefined || name === stack);
  const [options, rival] = deployments;
  if (rival) {
    const message = `${file} describes several deployments, so none of them was used.`;
    const remedy = 'Pass --stack, --region and --parameters for the one to adopt.';
    findings.report({ severity: 'warning', code: 'ambiguous-stack', message, remedy, at });
  }
  if (!options || rival) return undefined;

  findings.assume({ message: `${template} is deployed as ${file} says, where no option says otherwise.`, at });
  const { stack_name: name, region, parameter_overrides: overrides, tags } = options;
  return {
    name: typeof name === 'string' ? name : undefined,
    region: typeof region === 'string' ? region : undefined,
    parameters: new Map(pairsOf(overrides)),
    tags: tags ? mapValue(pairsOf(tags)) : undefined,
  };
}

function parseConfig(file: string, text: string, findings: Findings): Json | undefined {
  if (!file.endsWith('.toml')) return toJson(parseSyntax(file, text, findings));
  try {
    return parseToml(text) as Json;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const message = `${file} is not valid TOML, so it was not used.`;
    const at = { file, line: error.line };
    findings.report({ severity: 'warning', code: 'invalid-samconfig', message, remedy: 'Correct it.', at });
    return undefined;
  }
}

function optionsOf(environment: Json | undefined, command: string): Record<string, Json | undefined> {
  return Object.fromEntries(membersAt(memberAt(environment, command), 'parameters'));
}

/** `Name=value Other="two words"`, or a list of such strings or of maps. */
function pairsOf(option: Json | undefined): [string, Value][] {
  if (Array.isArray(option)) return option.flatMap(pairsOf);
  if (isJsonObject(option)) return Object.entries(option).map(([name, value]) => [name, stringValue(String(value))]);
  if (typeof option !== 'string') return [];
  return Array.from(option.matchAll(PAIR), ([, longName, name = '', doubleQuoted, singleQuoted, bare = '']) => [
    longName ?? name.replaceAll('"', ''),
    stringValue(doubleQuoted?.replaceAll('\\"', '"') ?? singleQuoted ?? bare),
  ]);
}
