import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { isYaml11Number, twoReadings } from '../../../eval/yaml-readings.js';
import { InputError } from '../../../model/diagnostic.js';
import { fromJson, type Json } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import {
  asSecret,
  listValue,
  mapValue,
  NULL,
  numberValue,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { syntaxError, tooDeep } from '../syntax.js';

/** The top-level entries of `Pulumi.yaml` or of a stack's file. Throws an `InputError`. */
export function readSettingsFile(workspace: Workspace, file: string): ReadonlyMap<string, Value> {
  const lineCounter = new LineCounter();
  const document = parseDocument(workspace.readText(file), { lineCounter, uniqueKeys: false });
  const [error] = document.errors;
  if (error) throw syntaxError({ file, line: lineCounter.linePos(error.pos[0]).line });

  const anchors = new Map<string, unknown>();
  let budget: number = LIMITS.collectionItems;

  function read(node: unknown, depth: number): Value {
    if (depth > LIMITS.syntaxDepth) throw tooDeep({ file, line: 1 });
    if (--budget < 0) {
      const message = `${file} expands to more than the limit of ${LIMITS.collectionItems} values.`;
      throw new InputError({ code: 'limit-exceeded', message, remedy: 'Use fewer aliases.', at: { file, line: 1 } });
    }
    if (isAlias(node)) return read(anchors.get(node.source), depth + 1);
    if ((isScalar(node) || isSeq(node) || isMap(node)) && node.anchor) anchors.set(node.anchor, node);
    if (isSeq(node)) return listValue(node.items.map((item) => read(item, depth + 1)));
    // Pulumi keeps the text of a plain config value, but decodes the scalars inside a structured one.
    if (isScalar(node) && node.type === 'PLAIN' && depth > 2 && isYaml11Number(node.source ?? '')) {
      return twoReadings({ file, line: lineCounter.linePos(node.range?.[0] ?? 0).line });
    }
    if (isScalar(node)) return scalarOf(node.value, node.source);
    if (!isMap(node)) return NULL;

    const entries = new Map<string, Value>();
    for (const { key, value } of node.items) {
      const name = isScalar(key) ? (key.source ?? '') : '';
      const child = read(value, depth + 1);
      if (name === '<<' && child.is === 'map') {
        for (const [merged, item] of child.entries) if (!entries.has(merged)) entries.set(merged, item);
      } else {
        entries.set(name, child);
      }
    }
    if (entries.size !== 1 || !entries.has('secure')) return mapValue(entries);
    return asSecret(unknownValue({ cause: 'secret', message: `it is an encrypted value in ${file}` }));
  }

  const top = read(document.contents, 0);
  const config = top.is === 'map' ? top.entries.get('config') : undefined;
  // `config` in `Pulumi.yaml` was once the name of a folder.
  const isFolder = config?.is === 'string' && /(^|\/)Pulumi\.ya?ml$/i.test(file);
  if (!isMapOrNull(top) || !(isMapOrNull(config) || isFolder)) {
    throw new InputError({
      code: 'invalid-settings',
      message: `${file} is not a Pulumi settings file: it, and its config, must be maps.`,
      remedy: 'Correct it. If it is encrypted or kept in Git LFS, check out its real content.',
      at: { file, line: 1 },
    });
  }
  return top.is === 'map' ? top.entries : new Map();
}

function isMapOrNull(value: Value | undefined): boolean {
  return value === undefined || value.is === 'null' || value.is === 'map';
}

function scalarOf(value: unknown, source: string | undefined): Value {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return fromJson(value as Json);
  // An account id must keep its leading zero, and a version its trailing one.
  if (typeof value !== 'number' || !Number.isFinite(value) || /^0\d/.test(source ?? '')) {
    return stringValue(source ?? '');
  }
  return { ...numberValue(value), spelling: source };
}
