import { call, EvaluationError } from '../../../eval/call.js';
import { encodeJson } from '../../../eval/operators.js';
import { fromJson, type Json } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import { asSecret, isScalar, scalarText, stringValue, type Value } from '../../../model/value.js';
import { pythonQuoted } from '../../../text/json-escapes.js';
import { freeze, thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, isUndefined, type Runtime } from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { weightOf } from './define.js';

interface Style {
  readonly indent: string | undefined;
  readonly comma: string;
  readonly colon: string;
  readonly asciiOnly: boolean;
}

/** JSON text that remembers what it was made from. */
type Encoded = Value & { readonly encodes?: Value };

/**
 * Where only the meaning of JSON text matters, as in a policy, the form that a kro graph can repeat and that every
 * flavour shares. Elsewhere the text stays as the program spells it, to the last space.
 */
export function asDocument(text: Encoded): Value {
  const { encodes, from } = text;
  if (!encodes || (from && (from.op !== 'call' || from.args[0] !== encodes))) return text;
  const document = { ...encodeJson(encodes), at: text.at };
  return text.secret ? asSecret(document) : document;
}

export function withoutUndefined(value: Value): Value {
  if (value.is === 'list') return { ...value, items: value.items.map(withoutUndefined) };
  if (value.is !== 'map') return value;
  const present = [...value.entries].filter(([, child]) => !isUndefined(child));
  return { ...value, entries: new Map(present.map(([key, child]) => [key, withoutUndefined(child)])) };
}

function encode(machine: Machine, data: Runtime, style: Style): Encoded {
  machine.spend(weightOf(data));
  const encodes = withoutUndefined(freeze(data));
  const text = call({ run: ([known = encodes]) => stringValue(print(known, style, '\n')) }, [encodes]);
  machine.spend(weightOf(text));
  return { ...text, encodes };
}

function print(value: Value, style: Style, margin: string): string {
  if (value.is === 'string') return quote(value.value, style);
  if (isScalar(value)) return scalarText(value);
  if (value.is !== 'list' && value.is !== 'map') return 'null';

  const inner = margin + (style.indent ?? '');
  let length = 0;
  const counted = (member: string): string => {
    length += member.length;
    if (length > LIMITS.stringLength) {
      throw new EvaluationError(`the JSON would pass ${LIMITS.stringLength} characters`);
    }
    return member;
  };
  const members =
    value.is === 'list'
      ? value.items.map((item) => counted(print(item, style, inner)))
      : Array.from(value.entries, ([key, child]) =>
          counted(quote(key, style) + style.colon + print(child, style, inner)),
        );
  const isFlat = style.indent === undefined || members.length === 0;
  const content = isFlat ? members.join(style.comma) : inner + members.join(`,${inner}`) + margin;
  return value.is === 'list' ? `[${content}]` : `{${content}}`;
}

function quote(text: string, { asciiOnly }: Style): string {
  return asciiOnly ? pythonQuoted(text) : JSON.stringify(text);
}

function indentOf(given: Runtime | undefined): string | undefined {
  if (given?.is === 'number') return ' '.repeat(given.value.clamp(0, 10).toNumber());
  return given?.is === 'string' ? given.value.slice(0, 10) : undefined;
}

export function stringify(
  machine: Machine,
  { positional: [data = UNDEFINED, replacer, spaces] }: Arguments,
): Runtime | undefined {
  if ((replacer && replacer.is !== 'null') || spaces?.is === 'unknown') return undefined;
  if (isUndefined(data)) return data;
  const indent = indentOf(spaces) || undefined;
  return encode(machine, data, { indent, comma: ',', colon: indent ? ': ' : ':', asciiOnly: false });
}

export function dumps(machine: Machine, { positional: [data], keywords }: Arguments): Runtime | undefined {
  const options = new Map(keywords?.store.entries);
  const indent = options.get('indent');
  const separators = options.get('separators');
  const [comma, colon] = separators?.is === 'array' ? separators.store.items.map(indentOf) : [', ', ': '];
  const isModelled = [...options.keys()].every((name) => name === 'indent' || name === 'separators');
  if (!data || !isModelled || !comma || !colon || indent?.is === 'unknown') return undefined;
  return encode(machine, data, { indent: indentOf(indent), comma, colon, asciiOnly: true });
}

export function parse(machine: Machine, { positional: [text = UNDEFINED] }: Arguments): Runtime {
  machine.spend(weightOf(text));
  const run = ([known]: readonly Value[]): Value => {
    try {
      return fromJson(JSON.parse(known?.is === 'string' ? known.value : '') as Json);
    } catch {
      throw new EvaluationError('the text is not valid JSON');
    }
  };
  return thaw(call({ run }, [freeze(text)]));
}
