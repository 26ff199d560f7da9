import path from 'node:path';
import { groupBy } from '../../../model/collections.js';
import { compareText } from '../../../model/json.js';
import { isScalar, printableText, scalarText } from '../../../model/value.js';
import type { Findings } from '../findings.js';
import { field, functionOf, type Syntax } from './syntax.js';
import { sectionOf, type Template } from './template.js';

export const PROCESSED_SUFFIX = '.processed.json';
const SECTIONS_THAT_DEPLOY = ['Parameters', 'Mappings', 'Conditions', 'Globals', 'Resources'];

/** Where the processed form of a template is looked for. */
export function processedFileOf(file: string): string {
  return `${stemOf(file)}${PROCESSED_SUFFIX}`;
}

/** For each file that describes the same stack as another, the template that is read in its place. */
export function findStandIns(templates: readonly Template[], findings: Findings): Map<string, Template> {
  const byFile = new Map(templates.map((template) => [template.file, template]));
  const inYaml = templates.filter(({ file }) => /\.ya?ml$/i.test(file));
  const yamlByName = groupBy(inYaml, ({ file }) => path.posix.basename(stemOf(file)));

  const standIns = new Map<string, Template>();
  for (const template of templates) {
    const { file, at } = template;
    const processed = byFile.get(processedFileOf(file));
    if (processed) {
      standIns.set(file, processed);
      const message = `${processed.file} is read in place of ${file}.`;
      findings.report({ severity: 'note', code: 'processed-template', message, at });
    } else if (/\.(json|template)$/i.test(file)) {
      const twin = twinOf(template, yamlByName.get(path.posix.basename(stemOf(file))) ?? [], findings);
      if (twin) standIns.set(file, byFile.get(processedFileOf(twin.file)) ?? twin);
    }
  }
  return standIns;
}

function twinOf(json: Template, namesakes: readonly Template[], findings: Findings): Template | undefined {
  const { file, at } = json;
  const alike = namesakes.filter((yaml) => outlineOf(yaml) === outlineOf(json));
  const neighbour = alike.find((yaml) => stemOf(yaml.file) === stemOf(file));
  const equal = (neighbour ? [neighbour] : alike).find((yaml) => contentOf(yaml) === contentOf(json));
  if (equal) {
    const message = `${file} is ${equal.file} written as JSON, so it is counted once.`;
    findings.report({ severity: 'note', code: 'twin-template', message, at });
  } else if (neighbour) {
    const message = `${file} declares the same resources as ${neighbour.file} but differs in detail. It was not read.`;
    const remedy = 'If the JSON file is the one that is deployed, move the YAML file away.';
    findings.report({ severity: 'warning', code: 'twin-template', message, remedy, at });
  }
  return equal ?? neighbour;
}

function stemOf(file: string): string {
  return file.slice(0, file.length - path.posix.extname(file).length);
}

function outlineOf(template: Template): string {
  return Array.from(sectionOf(template, 'Resources'), ([id, body]) => `${id} ${printableText(field(body, 'Type'))}`)
    .sort()
    .join();
}

function contentOf(template: Template): string {
  return SECTIONS_THAT_DEPLOY.map((name) => canonical(field(template.body, name))).join();
}

/** The same text for the short and long forms, for any order of keys, and for quoted and unquoted scalars. */
function canonical(node: Syntax | undefined): string {
  if (node && isScalar(node)) return JSON.stringify(scalarText(node));
  if (node?.is === 'list') return `[${node.items.map(canonical).join()}]`;
  if (node?.is !== 'map') return '';
  const { name, argument } = functionOf(node) ?? {};
  if (name === 'Fn::GetAZs' && !printableText(argument) && argument?.is !== 'map') return name;
  if (name === 'Fn::GetAtt') {
    const parts = canonical(argument).replace(/[[\]"]/g, '');
    return `${name} ${parts.replaceAll(',', '.')}`;
  }
  const members = [...node.entries].sort(([a], [b]) => compareText(a, b));
  return `{${members.map(([key, child]) => `${JSON.stringify(key)}:${canonical(child)}`).join()}}`;
}
