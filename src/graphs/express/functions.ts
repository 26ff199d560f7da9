import { own } from '../../model/collections.js';
import {
  BOOLEAN,
  type Code,
  code,
  type Expression,
  literal,
  operand,
  STRING,
  text,
  toCel,
  toTemplate,
  typeOf,
} from '../cel/expression.js';
import { functionOf } from '../instances/origin.js';
import { holdsPlaceholder } from '../instances/placeholder.js';
import { quoted, type Rule } from '../schema/assumptions.js';
import type { Field } from '../schema/fields.js';
import { argumentSamples, expressOperand, type Place } from './place.js';
import { allOf, type Samples, shared } from './samples.js';

type Translation = (args: readonly Expression[], place: Place) => Expression | undefined;

const FUNCTIONS: Readonly<Record<string, Translation>> = {
  cidrsubnet: subnet,
  endswith: method('endsWith', BOOLEAN),
  // Between slashes, the second argument is a regular expression.
  replace: (args, place) => (/^[^/]/.test(textOf(args[1]) ?? '') ? method('replace', STRING)(args, place) : undefined),
  startswith: method('startsWith', BOOLEAN),
  trimspace: method('trim', STRING),
  trimsuffix: withoutSuffix,
};

/** One of Terraform's functions that has no operator. */
export function expressFunction(samples: Samples, place: Place): Expression | undefined {
  const translate = own(FUNCTIONS, shared(samples, ({ value }) => functionOf(value)) ?? '');
  const given = translate && argumentSamples(samples, place);
  const args = given && allOf(given, (one) => expressOperand(one, place, false));
  return args?.[0] && typeOf(args[0])?.type === 'string' ? translate?.(args, place) : undefined;
}

/** Has the schema hold every text that the expression reads to the rule. False if it cannot, or an instance breaks it. */
export function restrictInputs(expression: Expression, rule: Rule, place: Place): boolean {
  const texts = inputsReadBy(expression, place).filter(
    ({ schema }) => !['integer', 'boolean'].includes(schema.type ?? ''),
  );
  return texts.every((field) => field.schema.type === 'string' && restrict(field, rule, place));
}

function inputsReadBy(expression: Expression, { builder }: Place): Field[] {
  const paths = builder.context.expander.pathsIn(toTemplate(expression));
  return builder.fields.all.filter(({ input, path }) => input && paths.has(path));
}

function restrict(field: Field, rule: Rule, { builder }: Place): boolean {
  if (![...field.values.values()].every((json) => holdsPlaceholder(json) || rule.accepts(json))) return false;
  builder.assumptions.push({ is: 'rule', field, rule });
  return true;
}

function inputThatIs(expression: Expression | undefined, place: Place): Field | undefined {
  return expression && inputsReadBy(expression, place).find((field) => field.expression.code === toCel(expression));
}

function textOf(expression: Expression | undefined): string | undefined {
  return expression?.is === 'literal' && typeof expression.json === 'string' ? expression.json : undefined;
}

function method(name: string, type: Code['type']): Translation {
  return ([subject, ...args]) => subject && code(`${operand(subject)}.${name}(${args.map(toCel).join(', ')})`, type);
}

/** With nothing to trim, a rule on the input reads better than a conditional in every name. */
function withoutSuffix([subject, ending]: readonly Expression[], place: Place): Expression | undefined {
  const suffix = textOf(ending);
  if (!subject || !suffix) return undefined;
  const [last, before] = (subject.is === 'text' ? subject.parts : [subject]).toReversed();
  const tail = textOf(last);
  if (tail && !tail.endsWith(suffix) && !suffix.endsWith(tail)) return subject;

  const input = inputThatIs(last, place);
  const isApart = !before || !suffix.includes(textOf(before)?.at(-1) ?? '');
  const rule: Rule = {
    cel: `!self.endsWith(${quoted(suffix)})`,
    meaning: `without the ending ${quoted(suffix)}`,
    accepts: (json) => !String(json).endsWith(suffix),
  };
  if (input && isApart && restrict(input, rule, place)) return subject;
  const trimmed = `m.endsWith(${JSON.stringify(suffix)}) ? m.substring(0, size(m) - ${[...suffix].length}) : m`;
  return code(`cel.bind(m, ${toCel(subject)}, ${trimmed})`, STRING);
}

/** For an IPv4 block that is an input. CEL has no bit operations, so the length of its prefix is fixed. */
function subnet([block, bits, number]: readonly Expression[], place: Place): Expression | undefined {
  const input = inputThatIs(block, place);
  const length = Number(input && shared([...input.values.values()], (json) => String(json).split('/')[1]));
  if (!input || !(length >= 0) || bits?.is !== 'literal' || number?.is !== 'literal') return undefined;
  const pattern = `^([0-9]+[.]){3}[0-9]+/${length}$`;
  const rule: Rule = {
    cel: `self.matches('${pattern}')`,
    meaning: `an IPv4 block of /${length}`,
    accepts: (json) => new RegExp(pattern).test(String(json)),
  };
  if (!restrict(input, rule, place)) return undefined;

  const longer = length + Number(bits.json);
  const offset = Number(number.json) * 2 ** (32 - longer);
  const octets = [0, 1, 2, 3].map((at): Expression => {
    const added = Math.floor(offset / 256 ** (3 - at)) % 256;
    const given = `${input.expression.code}${at === 3 ? '.split("/")[0]' : ''}.split(".")[${at}]`;
    const step = 2 ** (8 * (at + 1) - length);
    if (step >= 256) return literal(String(added));
    return code(step <= 1 ? given : `string(int(${given}) / ${step} * ${step} + ${added})`, STRING);
  });
  return text([...octets.flatMap((octet, at) => (at ? [literal('.'), octet] : [octet])), literal(`/${longer}`)]);
}
