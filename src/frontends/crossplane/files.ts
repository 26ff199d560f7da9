import { posix } from 'node:path';
import { type Diagnostic, InputError } from '../../model/diagnostic.js';
import { LIMITS } from '../../model/limits.js';
import type { Span } from '../../model/span.js';
import type { Value } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import { parseYamlEvents, type YamlProblems, yamlDocuments, yamlFailure } from '../yaml-values.js';
import { isExported, itemsIn, type KubeObject, objectIn } from './objects.js';

/** Throws an `InputError`. */
export function readDocuments(workspace: Workspace, file: string, diagnostics: Diagnostic[]): Value[] {
  const problems: YamlProblems = { invalid, overLimit, report: (diagnostic) => diagnostics.push(diagnostic) };
  const text = workspace.readText(file);
  const events = parseYamlEvents(text);
  if (!Array.isArray(events)) throw yamlFailure(events, file, problems);
  return yamlDocuments(file, text, events, problems);
}

/** Every Kubernetes object of a file, those inside a `List` included. Throws an `InputError`. */
export function readObjects(workspace: Workspace, file: string, diagnostics: Diagnostic[]): KubeObject[] {
  function objectsIn(document: Value): KubeObject[] {
    const object = objectIn(document, document.at ?? { file, line: 1 });
    if (!object?.kind.endsWith('List') || !object.body.entries.has('items')) return object ? [object] : [];
    return itemsIn(document, 'items').flatMap(objectsIn);
  }
  const objects = readDocuments(workspace, file, diagnostics).flatMap(objectsIn);
  if (objects.length > LIMITS.instancesPerRoot) {
    throw overLimit(`holds more than the limit of ${LIMITS.instancesPerRoot} objects`, { file, line: 1 });
  }
  return objects.map((object) => (isExported(object) ? object : withoutPlaceholders(object)));
}

function invalid(problem: string, at: Span): InputError {
  const remedy = 'Correct it, or save it again. If it is a template, scan its rendered output instead.';
  return new InputError({ code: 'invalid-manifest', message: `${at.file} ${problem}.`, remedy, at });
}

export function overLimit(problem: string, at: Span): InputError {
  const message = `${at.file} ${problem}.`;
  return new InputError({ code: 'limit-exceeded', message, remedy: 'Simplify or split it.', at });
}

const PLACEHOLDERS = [
  // Flux's and envsubst's. A policy's own variables have a colon after a service, or after a host such as Cognito's.
  /\$\{(?![\w-]+(\.[\w-]+)+:)[A-Za-z_]\w*(:?[=-][^}]*)?\}/,
  // `$LATEST` is Lambda's.
  /^\$(?!LATEST$)[A-Z][A-Z0-9_]+$/,
  // Uptest's, or those of Terraform's `templatefile`. API Gateway has its own of this form.
  /\$\{(?!(stageVariables|context|request|response|input|util|method|integration)\.)[A-Za-z_]\w*(\.[\w-]+)+\}/,
  // A template engine's.
  /\{\{[^{}]*\}\}/,
];

function withoutPlaceholders(object: KubeObject): KubeObject {
  function replaced(value: Value): Value {
    if (value.is === 'list') return { ...value, items: value.items.map(replaced) };
    if (value.is === 'map') {
      return { ...value, entries: new Map(Array.from(value.entries, ([key, child]) => [key, replaced(child)])) };
    }
    if (value.is !== 'string' || !PLACEHOLDERS.some((one) => one.test(value.value))) return value;
    const message = 'it holds a variable that is replaced before the manifest is applied';
    const remedy = 'Scan the manifests as they are applied, or pass the export as --state.';
    return { is: 'unknown', why: { cause: 'input', message, remedy, at: value.at }, at: value.at };
  }
  return { ...object, body: replaced(object.body) as KubeObject['body'] };
}

/** The folder of the Helm chart whose template the file is. */
export function chartOf(workspace: Workspace, file: string): string | undefined {
  const [, chart] = /^(|.*\/)templates\//.exec(file) ?? [];
  return chart !== undefined && workspace.hasFile(`${chart}Chart.yaml`) ? posix.dirname(`${chart}x`) : undefined;
}
