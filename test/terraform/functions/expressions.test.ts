import { expect, test } from 'vitest';
import { EvaluationError } from '../../../src/eval/call.js';
import { evaluateConstant } from '../../../src/frontends/terraform/constant.js';
import { contentsOf } from '../../../src/model/contents.js';
import { REFUSED, readAnswers, spell } from './answers.js';

/** Where our answer is meant to differ. */
const OUR_ANSWERS = new Map([
  // Our nulls have no type, so they act as the typed null of a variable does.
  ['coalesce(null, { a = 1 }, {})', 'map{"a": 1}'],
  ['coalescelist(null, [1])', '[1]'],
  // Without provider schemas our types are rougher, so arms that do not unify are not held against the source.
  ['true ? 1 : true', '1'],
  ['true ? [1] : "a"', '[1]'],
  ['true ? { a = 1, b = [1] } : {}', '{"a": 1, "b": [1]}'],
  ['true ? {} : []', '{}'],
  // Terraform's answer lies outside the block.
  ['cidrsubnet("10.0.0.0/16", 8, -1)', REFUSED],
  // We cannot be sure of matching Terraform on these.
  ['pow(2, 64)', 'unknown'],
  ['yamldecode("a: [")', 'unknown'],
  ['yamldecode("a: [\\n1,\\n2]")', 'unknown'],
  ['yamldecode("a: \\"x\\ny\\"")', 'unknown'],
]);

function ourAnswer(expression: string) {
  try {
    const value = evaluateConstant(`${expression}\n`);
    return contentsOf(value).unknown?.why.cause === 'error' ? REFUSED : spell(value);
  } catch (error) {
    if (error instanceof EvaluationError) return REFUSED;
    throw error;
  }
}

test.each(readAnswers().map(({ expression, answer }) => [expression, answer]))('%s', (expression, answer) => {
  expect(ourAnswer(expression)).toBe(OUR_ANSWERS.get(expression) ?? answer);
});
