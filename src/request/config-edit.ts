import { type Document, isAlias, isMap, isNode, isScalar, parseDocument, Scalar, visit, YAMLMap } from 'yaml';
import { UsageError } from '../model/diagnostic.js';
import { parseConfig } from './config-file.js';

/** Every scalar stays text, so an account id keeps its leading zero. */
const AS_WRITTEN = { schema: 'failsafe', prettyErrors: false } as const;
const LAYOUT = { lineWidth: 0, flowCollectionPadding: false } as const;

/** The file with these settings merged in and its comments kept. A null removes its key. It is checked as a run checks it. */
export function withSettings(text: string, settings: string, file: string): string {
  const patch = parseDocument(settings, AS_WRITTEN);
  if (patch.errors.length > 0 || !isMap(patch.contents)) {
    throw new UsageError('The settings must be a YAML map, such as `deployments: { prod: { root: app } }`.');
  }
  const document = documentOf(text, file);
  visit(patch, {
    Map(_, map) {
      map.flow = false;
    },
  });
  const { contents } = document;
  // Merging into a list or a text would drop it.
  if (!isMap(contents)) parseConfig(text, file);
  const top = isMap(contents) ? contents : mapInPlaceOf(contents);
  merge(top, patch.contents);
  document.contents = top;
  const result = document.toString(LAYOUT);
  parseConfig(result, file);
  return result;
}

/** The file as it may be shown. The value of a variable may be a secret. */
export function withoutVariableValues(text: string, file: string): string {
  const document = documentOf(text, file);
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !['vars', 'env'].includes(String(key.value))) return;
      for (const variable of isMap(value) ? value.items : []) {
        const anchor = isNode(variable.value) ? variable.value.anchor : undefined;
        variable.value = Object.assign(new Scalar('(not shown)'), { anchor });
      }
    },
  });
  return document.contents === null ? text : document.toString(LAYOUT);
}

function documentOf(text: string, file: string): Document {
  const document: Document = parseDocument(text, AS_WRITTEN);
  // For its message, which has the line and quotes nothing.
  if (document.errors.length > 0) parseConfig(text, file);
  return document;
}

function merge(target: YAMLMap, patch: YAMLMap): void {
  for (const { key, value } of patch.items) {
    const current = target.get(key, true);
    if (isAlias(current) || (isNode(current) && current.anchor) || (!current && isMap(value) && target.has('<<'))) {
      throw new UsageError(
        `${key} is shared through a YAML anchor, so a change would reach further than meant. The user must edit the file.`,
      );
    }
    if (isNull(value)) target.delete(key);
    else if (!isMap(value)) target.set(key, value);
    else if (isMap(current)) merge(current, value);
    else {
      const fresh = mapInPlaceOf(current);
      merge(fresh, value);
      target.set(key, fresh);
    }
  }
}

/** An entry whose lines are all commented out is an empty scalar, which holds those comments. */
function mapInPlaceOf(node: unknown): YAMLMap {
  const map = new YAMLMap();
  if (isScalar(node)) map.commentBefore = node.commentBefore ?? node.comment;
  return map;
}

function isNull(node: unknown): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && ['null', '~'].includes(String(node.value)));
}
