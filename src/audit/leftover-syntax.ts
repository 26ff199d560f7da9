import { isJsonObject, type Json } from '../model/json.js';
import { type ObjectOnDisk, objectAt, type Problem, problemIn } from './documents.js';

const IAC_SYNTAX = [
  /!(Ref|GetAtt|Sub|Join|ImportValue|FindInMap|If|Select)\b /,
  /\bFn::[A-Z]\w+/,
  /\{"Ref":/,
  /\$\{(AWS::\w+|(var|module|local|data|each|count)\.|aws_\w+\.\w)/,
  /\{\{resolve:/,
  /\bpulumi\.(interpolate|concat|Output)\b|Calling \[toString\] on an \[Output|\[object Object\]/,
];

const QUOTED_TAG = /"![A-Za-z]+ [^"]*"/g;

/** `isInSource` tells whether the IaC behind the object has that very text. */
export function leftoverSyntaxProblems(object: ObjectOnDisk, isInSource: (text: string) => boolean): Problem[] {
  // In a graph, `${module.status...}` is CEL on a sibling with that id.
  const resources = objectAt(object.json, 'spec').resources;
  const ids = Array.isArray(resources) ? resources.map((slot) => `\${${objectAt(slot).id}.`) : [];
  const isCel = (found: string): boolean => ids.includes(found) || (ids.length > 0 && found === '${each.');

  // A tag that the author put inside quotes was deployed as text, so it is the right value.
  const texts = textsIn(object.json).map((text) =>
    text.replace(QUOTED_TAG, (quoted) => (isInSource(quoted) ? '' : quoted)),
  );
  const found = texts.flatMap((text) => IAC_SYNTAX.flatMap((pattern) => pattern.exec(text)?.[0] ?? []));
  const leftovers = new Set([...object.tags, ...found.filter((text) => !isCel(text))]);
  return [...leftovers].map((text) => problemIn(object, `holds ${text.trim()}, which is IaC syntax and not a value.`));
}

function textsIn(json: Json | undefined): string[] {
  if (typeof json === 'string') return [json];
  if (Array.isArray(json)) return json.flatMap(textsIn);
  if (!isJsonObject(json)) return [];
  const keys = Object.keys(json);
  const asRef = keys.length === 1 && keys[0] === 'Ref' ? ['{"Ref":'] : [];
  // A module's own prose may speak of its syntax.
  const values = Object.values(json).filter((value) => typeof value !== 'string' || !/ description="/.test(value));
  return [...asRef, ...keys, ...values.flatMap(textsIn)];
}
