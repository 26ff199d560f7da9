import { EvaluationError } from '../../../eval/call.js';
import { compilePattern } from '../../../eval/pattern.js';
import { otherReading } from '../../../eval/yaml-readings.js';
import { Decimal, isScalar, printableText, scalarText, type Value } from '../../../model/value.js';
import { field, itemsOf, type Syntax } from '../source/syntax.js';

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** Java reads these as an intersection and a union of classes, and RE2 as plain characters. */
const JAVA_CLASS = /&&|\[[^\]]*\[/;

/** The key of a parameter's declaration for which CloudFormation is certain to refuse the value. */
export function brokenConstraint(body: Syntax, type: string, value: Value): string | undefined {
  const items = itemsOf(value);
  // Where YAML has two readings of a scalar, its text is not certain.
  if (!items.every(isScalar) || items.some((item) => otherReading(item) !== undefined)) return undefined;
  const text = items.map(scalarText).join(',');
  const isList = type === 'CommaDelimitedList' || type.startsWith('List<');
  const texts = isList ? text.split(',').map((item) => item.trim()) : [text];
  const isNumeric = type === 'Number' || type === 'List<Number>';
  const numbers = isNumeric ? texts.flatMap((item) => numberIn(item) ?? []) : [];
  const lengths = type === 'String' ? [new Decimal(text.length)] : [];

  const fails = (passes: (item: string) => boolean): boolean => !passes(text) && !texts.every(passes);
  const isBeyond = (key: string, amounts: readonly Decimal[], side: 1 | -1): boolean => {
    const limit = numberIn(printableText(field(body, key)) ?? '');
    return limit !== undefined && amounts.some((amount) => amount.comparedTo(limit) === side);
  };
  const broken = {
    Type: isNumeric && text !== '' && numbers.length < texts.length,
    AllowedValues: fails((item) => isAllowed(item, itemsOf(field(body, 'AllowedValues')), isNumeric)),
    AllowedPattern: !isNumeric && fails((item) => mayMatch(item, printableText(field(body, 'AllowedPattern')))),
    MinLength: isBeyond('MinLength', lengths, -1),
    MaxLength: isBeyond('MaxLength', lengths, 1),
    MinValue: isBeyond('MinValue', numbers, -1),
    MaxValue: isBeyond('MaxValue', numbers, 1),
  };
  return Object.entries(broken).find(([, isBroken]) => isBroken)?.[0];
}

function numberIn(text: string): Decimal | undefined {
  return NUMBER.test(text.trim()) ? new Decimal(text.trim()) : undefined;
}

function isAllowed(text: string, allowed: readonly Value[], isNumeric: boolean): boolean {
  const isSame = (choice: Value): boolean => {
    if (!isScalar(choice) || otherReading(choice) !== undefined) return true;
    const written = scalarText(choice);
    if (choice.is === 'bool') return written === text.toLowerCase();
    const number = isNumeric || choice.is === 'number' ? numberIn(text) : undefined;
    return written === text || (number !== undefined && numberIn(written)?.equals(number) === true);
  };
  return allowed.length === 0 || allowed.some(isSame);
}

/** The patterns are Java's. One that RE2 cannot take, such as a look-ahead, decides nothing. */
function mayMatch(text: string, pattern: string | undefined): boolean {
  if (!pattern || JAVA_CLASS.test(pattern)) return true;
  try {
    return compilePattern(pattern).matches(text);
  } catch (error) {
    if (error instanceof EvaluationError) return true;
    throw error;
  }
}
