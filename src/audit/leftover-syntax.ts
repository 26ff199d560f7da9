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

const ANY_IAC_SYNTAX = new RegExp(IAC_SYNTAX.map(({ source }) => source).join('|'));

const QUOTED_TAG = /"![A-Za-z]+ [^"]*"/g;

/** `isInSource` tells whether the IaC behind the object has that very text. */
export function leftoverSyntaxProblems(object: ObjectOnDisk, isInSource: (text: string) => boolean): Problem[] {
  // In a graph, `${module.status...}` is CEL on a sibling with that id.
  const resources = objectAt(object.json, 'spec').resources;
  const ids = Array.isArray(resources) ? resources.map((slot) => `\${${objectAt(slot).id}.`) : [];
  const isCel = (found: string): boolean => ids.includes(found) || (ids.length > 0 && found === '${each.');

  // A tag that the author put inside quotes was deployed as text, so it is the right value.
  const suspects = textsIn(object.json).filter((text) => ANY_IAC_SYNTAX.test(text));
  const texts = suspects.map((text) => text.replace(QUOTED_TAG, (quoted) => (isInSource(quoted) ? '' : quoted)));
  const found = texts.flatMap((text) => IAC_SYNTAX.flatMap((pattern) => pattern.exec(text)?.[0] ?? []));
  const leftovers = new Set([...object.tags, ...found.filter((text) => !isCel(text))]);
  return [...leftovers].map((text) => problemIn(object, `holds ${text.trim()}, which is IaC syntax and not a value.`));
}

function textsIn(json: Json | undefined, found: string[] = []): string[] {
  if (typeof json === 'string') found.push(json);
  if (Array.isArray(json)) for (const item of json) textsIn(item, found);
  if (!isJsonObject(json)) return found;

  const keys = Object.keys(json);
  if (keys.length === 1 && keys[0] === 'Ref') found.push('{"Ref":');
  for (const key of keys) {
    const value = json[key];
    found.push(key);
    // A module's own prose may speak of its syntax.
    if (typeof value !== 'string' || !value.includes(' description="')) textsIn(value, found);
  }
  return found;
}
