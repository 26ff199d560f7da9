import { EvaluationError } from '../../../eval/call.js';
import type { Span } from '../../../model/span.js';
import { isScalar, unknownValue, type Value } from '../../../model/value.js';
import { evaluate } from '../expression/evaluate.js';
import { attempt, type Host } from '../expression/scope.js';
import { argumentOf, type Block, blocksOf } from '../syntax/tree.js';

const ELSEWHERE = unknownValue({ cause: 'unsupported', message: 'the validation reads more than its variable' });

/** Where a variable's `validation` is certain to refuse the value. One that needs anything but the value decides nothing. */
export function failedValidation(variable: Block, value: Value, module: Host, isRoot: boolean): Span | undefined {
  const validations = blocksOf(variable.body, 'validation');
  if (validations.length === 0 || !(isRoot || isFlat(value))) return undefined;
  const host: Host = {
    workingDirectory: module.workingDirectory,
    resolve: (names) =>
      names[0] === 'var' && names[1] === variable.labels[0] ? [value, 2] : [ELSEWHERE, names.length],
    function: (name) => module.function(name),
    spend: (turns, at) => module.spend(turns, at),
  };
  return validations.find(({ body }) => {
    const condition = argumentOf(body, 'condition');
    const outcome = condition && attempt(() => evaluate(condition, { host }));
    return !(outcome instanceof EvaluationError) && outcome?.is === 'bool' && !outcome.value;
  })?.at;
}

/** An object may be a resource or a module, whose members are evaluated when read and may depend on this variable. */
function isFlat(value: Value): boolean {
  return isScalar(value) || (value.is === 'list' && value.items.every(isScalar));
}
