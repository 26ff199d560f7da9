import { EvaluationError } from '../../eval/call.js';
import type { Value } from '../../model/value.js';
import { loopBudget } from './expression/budget.js';
import { evaluate } from './expression/evaluate.js';
import type { Scope } from './expression/scope.js';
import { BUILTINS } from './functions/index.js';
import { parseExpressionText } from './syntax/native.js';

/** For expressions that may refer to nothing: defaults, variable files and flags. */
export function constantScope(): Scope {
  return {
    host: {
      resolve() {
        // Often a string whose quotes were forgotten, so the name may be a secret.
        throw new EvaluationError('a constant is required here, and text needs quotes');
      },
      function: (name) => BUILTINS.get(name),
      spend: loopBudget(),
    },
  };
}

/** Throws an `InputError` if the source does not parse, and an `EvaluationError` if it has no value. */
export function evaluateConstant(source: string): Value {
  return evaluate(parseExpressionText(source, { file: 'the expression', line: 1 }), constantScope());
}
