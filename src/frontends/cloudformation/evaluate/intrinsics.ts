import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { subnetOf } from '../../../eval/cidr.js';
import { withLearntOf } from '../../../eval/learnt.js';
import { itemOf } from '../../../eval/operators.js';
import { whereTextMatters } from '../../../eval/yaml-readings.js';
import type { Span } from '../../../model/span.js';
import {
  asSecret,
  listValue,
  NULL,
  numberValue,
  printableText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import type { YamlString } from '../../yaml-values.js';
import { entriesOf, field, type Syntax } from '../source/syntax.js';
import { toJsonString } from './json-string.js';
import { allOf, anyOf, choose, equals, isFalse, not } from './logic.js';
import { availabilityZones } from './lookups.js';
import type { Reader } from './scope.js';
import { join, joinParts, split, textOf } from './text.js';

type Intrinsic = (reader: Reader, argument: Syntax, at: Span) => Value;

const MOST_CIDR_BLOCKS = 256;

const BASE64: Builtin = { run: ([text]) => stringValue(Buffer.from(textOf(text)).toString('base64')) };

const LENGTH: Builtin = { operator: 'length', needs: 'shape', run: ([list]) => numberValue(listOf(list).length) };

const SELECT: Builtin = {
  operator: 'get',
  needs: 'shape',
  run([list, index]) {
    const item = listOf(list)[wholeNumber(index)];
    if (!item) throw new EvaluationError(`Fn::Select has no item ${textOf(index)} to select`);
    return item;
  },
};

const CIDR: Builtin = {
  run([block, count, hostBits]) {
    const cidr = textOf(block);
    const newBits = (cidr.includes(':') ? 128 : 32) - wholeNumber(hostBits) - Number(cidr.split('/')[1]);
    const length = wholeNumber(count);
    if (!(newBits >= 0) || length > MOST_CIDR_BLOCKS) throw new EvaluationError(`Fn::Cidr cannot divide ${cidr} so`);
    return listValue(Array.from({ length }, (_, index) => stringValue(subnetOf(cidr, newBits, index))));
  },
};

export const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map<string, Intrinsic>([
  ['Ref', (reader, name, at) => withNames(reader, [name], (text) => reader.scope.ref(text, reader, at))],
  ['Fn::GetAtt', getAttribute],
  ['Fn::Sub', substitute],
  ['Fn::If', conditional],
  ['Fn::FindInMap', findInMap],
  ['Fn::Select', select],
  ['Fn::Join', (reader, argument) => join(...pairOf(reader, 'Fn::Join', argument))],
  ['Fn::Split', (reader, argument) => split(...pairOf(reader, 'Fn::Split', argument))],
  ['Fn::Equals', (reader, argument) => equals(...pairOf(reader, 'Fn::Equals', argument))],
  ['Fn::And', (reader, argument) => allOf(listOf(argument).map((item) => evaluateCondition(reader, item)))],
  ['Fn::Or', (reader, argument) => anyOf(listOf(argument).map((item) => evaluateCondition(reader, item)))],
  ['Fn::Not', (reader, argument) => not(evaluateCondition(reader, listOf(argument)[0] ?? NULL))],
  ['Fn::Base64', (reader, text) => call(BASE64, [whereTextMatters(reader.evaluate(text))])],
  ['Fn::Cidr', (reader, argument) => call(CIDR, listOf(reader.evaluate(argument)))],
  ['Fn::Length', (reader, list) => call(LENGTH, [reader.evaluate(list)])],
  ['Fn::ToJsonString', (reader, value) => toJsonString(reader.evaluate(value))],
  ['Fn::GetAZs', (reader, region) => availabilityZones(reader, reader.evaluate(region))],
  ['Fn::ImportValue', importValue],
]);

/** Only here does `Condition` name a condition: elsewhere it is an ordinary key, as in a policy. */
export function evaluateCondition(reader: Reader, node: Syntax): Value {
  const name = field(node, 'Condition');
  return name ? withNames(reader, [name], (text) => reader.scope.condition(text)) : reader.evaluate(node);
}

/** AWS::LanguageExtensions lets a name be computed. Several parts are joined with dots. */
function withNames(reader: Reader, parts: readonly Syntax[], use: (name: string) => Value): Value {
  const values = parts.map((part) => reader.evaluate(part));
  const unknown = values.find((value) => value.is === 'unknown');
  if (unknown) return unknownValue(unknown.why);
  if (values.some((value) => value.secret)) {
    return asSecret(unknownValue({ cause: 'secret', message: 'a name is computed from a secret' }));
  }
  return use(values.map(textOf).join('.'));
}

function getAttribute(reader: Reader, argument: Syntax, at: Span): Value {
  const parts = argument.is === 'list' ? argument.items : [argument];
  return withNames(reader, parts, (name) => dottedAttribute(reader, name, at));
}

function dottedAttribute(reader: Reader, name: string, at: Span): Value {
  const dot = name.indexOf('.');
  if (dot === -1) throw new EvaluationError(`Fn::GetAtt ${name} names no attribute`);
  return reader.scope.attribute(name.slice(0, dot), name.slice(dot + 1), reader, at);
}

function substitute(reader: Reader, argument: Syntax, at: Span): Value {
  const [written = NULL, variables] = argument.is === 'list' ? argument.items : [argument];
  const source: Value | YamlString = reader.evaluate(written);
  if (source.is === 'unknown') return unknownValue(source.why);
  if (source.secret) throw new EvaluationError('the text of Fn::Sub is a secret');
  const given = new Map(Array.from(entriesOf(variables), ([name, node]) => [name, reader.evaluate(node)]));

  let line = 'firstLine' in source ? source.firstLine : undefined;
  // Splitting on a pattern with one group leaves the variables at the odd places.
  const parts = textOf(source)
    .split(/\$\{(?!!)([^{}]*)\}/)
    .map((piece, index) => {
      if (index % 2 === 0) {
        if (line !== undefined) line += piece.split('\n').length - 1;
        return withLearntOf([source], stringValue(piece.replaceAll('${!', '${')));
      }
      const name = piece.trim();
      const place = line === undefined ? at : { file: at.file, line };
      if (given.has(name)) return given.get(name) ?? NULL;
      return name.includes('.') ? dottedAttribute(reader, name, place) : reader.scope.ref(name, reader, place);
    });
  return joinParts(parts.filter((part) => part.is !== 'null'));
}

function conditional(reader: Reader, argument: Syntax): Value {
  const [name, whenTrue, whenFalse] = listOf(argument);
  if (!name || !whenTrue || !whenFalse) throw new EvaluationError('Fn::If takes a condition and two values');
  const condition = withNames(reader, [name], (text) => reader.scope.condition(text));
  const isTrue = condition.is === 'bool' && condition.value;
  return choose(
    condition,
    (isFalse(condition) ? reader.aside() : reader).evaluate(whenTrue),
    (isTrue ? reader.aside() : reader).evaluate(whenFalse),
  );
}

function findInMap(reader: Reader, argument: Syntax): Value {
  const [name, first, second, options] = listOf(argument);
  if (!name || !first || !second) throw new EvaluationError('Fn::FindInMap takes a map name and two keys');
  const fallback = field(options, 'DefaultValue');
  const mappings = field(reader.scope.template.body, 'Mappings');
  const lookUp: Builtin = {
    run(keys) {
      let found = mappings;
      for (const key of keys) {
        if (field(found, 'Fn::Transform') && !field(found, textOf(key))) return reader.evaluate(found ?? NULL);
        found = field(found, textOf(key));
      }
      found ??= fallback;
      if (!found) throw new EvaluationError(`the mappings have no ${keys.map(textOf).join('.')}`);
      return reader.evaluate(found);
    },
  };
  return call(
    lookUp,
    [name, first, second].map((key) => reader.evaluate(key)),
  );
}

function select(reader: Reader, argument: Syntax): Value {
  const [indexNode, listNode] = listOf(argument);
  if (!indexNode || !listNode) throw new EvaluationError('Fn::Select takes an index and a list');
  const written = reader.evaluate(indexNode);
  const index =
    written.is === 'string' && !written.from && !written.secret ? numberValue(wholeNumber(written)) : written;
  // An AWS::NoValue keeps its place here.
  const list =
    listNode.is === 'list' ? listValue(listNode.items.map((item) => reader.evaluate(item))) : reader.evaluate(listNode);
  const selected = call(SELECT, [list, index]);
  const item = list.is === 'list' && index.is !== 'unknown' ? list.items[wholeNumber(index)] : undefined;
  return item ? itemOf(list, index, item) : selected;
}

function importValue(reader: Reader, argument: Syntax): Value {
  const name = reader.evaluate(argument);
  const imported = withNames(reader, [name], (text) => reader.scope.imported(text, reader));
  if (!name.from || printableText(name) === undefined) return imported;
  return { ...imported, from: { op: 'call', operator: 'opaque', args: [name] } };
}

function pairOf(reader: Reader, name: string, argument: Syntax): [Value, Value] {
  const [first, second, third] = listOf(argument);
  if (!first || !second || third) throw new EvaluationError(`${name} takes two arguments`);
  return [reader.evaluate(first), reader.evaluate(second)];
}

function listOf(value: Value | undefined): readonly Value[] {
  if (value?.is !== 'list') throw new EvaluationError('a list was expected');
  return value.items;
}

function wholeNumber(value: Value | undefined): number {
  if (!/^\d{1,9}$/.test(textOf(value))) throw new EvaluationError('a whole number was expected');
  return Number(textOf(value));
}
