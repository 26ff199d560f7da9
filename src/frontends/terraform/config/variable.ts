import { EvaluationError } from '../../../eval/call.js';
import type { InputType } from '../../../model/estate.js';
import { asSecret, childrenOf, type Value } from '../../../model/value.js';
import { constantScope } from '../constant.js';
import { evaluate } from '../expression/evaluate.js';
import { attempt } from '../expression/scope.js';
import { convert } from '../functions/convert.js';
import { ANY, type TerraformType, type TypeAttribute } from '../functions/type-of.js';
import { argumentOf, type Block, blocksOf, type Expression, leadingNames, literalText } from '../syntax/tree.js';
import { isFlagSet } from './module.js';

export interface Variable {
  /** Undefined if none is declared, which a `--var` treats differently from `any`. */
  readonly type: TerraformType | undefined;
  readonly inputType: InputType;
  readonly default: Value | undefined;
  readonly secret: boolean;
  readonly nullable: boolean;
  readonly description: string | undefined;
  readonly allowed: readonly Value[] | undefined;
}

const variables = new WeakMap<Block, Variable>();

/** Throws an `EvaluationError` if the type or the default is not valid. */
export function variableOf(block: Block): Variable {
  const earlier = variables.get(block);
  if (earlier) return earlier;

  const declaredType = argumentOf(block.body, 'type');
  const declaredDefault = argumentOf(block.body, 'default');
  const type = declaredType && typeFrom(declaredType);
  const secret = isFlagSet(block, 'sensitive') || isFlagSet(block, 'ephemeral');
  const variable: Variable = {
    type,
    inputType: inputTypeOf(type ?? ANY),
    default: declaredDefault && conform(evaluate(declaredDefault, constantScope()), { type, secret }),
    secret,
    nullable: !isFlagSet(block, 'nullable', false),
    description: literalText(argumentOf(block.body, 'description')),
    allowed: secret ? undefined : allowedValues(block),
  };
  variables.set(block, variable);
  return variable;
}

/** The value as the variable holds it. */
export function conform(value: Value, { type, secret }: Pick<Variable, 'type' | 'secret'>): Value {
  return convert(secret ? asSecret(value) : value, type ?? ANY);
}

export function typeFrom(expression: Expression): TerraformType {
  if (expression.is === 'access' && expression.steps.length === 0) return typeFrom(expression.of);
  const keyword = leadingNames(expression).join('.');
  if (keyword === 'string' || keyword === 'number' || keyword === 'bool' || keyword === 'any') return { is: keyword };
  if (keyword === 'list' || keyword === 'map') return { is: keyword, element: ANY };

  const [argument] = expression.is === 'call' ? expression.args : [];
  if (expression.is === 'call' && argument) {
    const { name } = expression;
    if (name === 'list' || name === 'set' || name === 'map') return { is: name, element: typeFrom(argument) };
    if (name === 'tuple' && argument.is === 'tuple') return { is: name, elements: argument.items.map(typeFrom) };
    if (name === 'object' && argument.is === 'object') {
      const attributes = argument.items.map(([key, type]) => [literalText(key) ?? '', attributeFrom(type)] as const);
      return { is: name, attributes: new Map(attributes) };
    }
  }
  throw new EvaluationError('its type is not valid');
}

function attributeFrom(expression: Expression): TypeAttribute {
  const [type, fallback] = expression.is === 'call' && expression.name === 'optional' ? expression.args : [];
  if (!type) return { type: typeFrom(expression) };
  return { type: typeFrom(type), optional: true, default: fallback && evaluate(fallback, constantScope()) };
}

function inputTypeOf(type: TerraformType): InputType {
  switch (type.is) {
    case 'list':
    case 'set':
      return { is: 'list', of: inputTypeOf(type.element) };
    case 'map':
      return { is: 'map', of: inputTypeOf(type.element) };
    case 'tuple':
      return { is: 'list', of: { is: 'any' } };
    case 'object': {
      const fields = Array.from(type.attributes, ([name, field]) => [name, inputTypeOf(field.type)] as const);
      return { is: 'object', fields: new Map(fields) };
    }
    default:
      return { is: type.is };
  }
}

/** From a validation of the form `contains([...], var.name)`. */
function allowedValues(block: Block): Value[] | undefined {
  for (const validation of blocksOf(block.body, 'validation')) {
    let condition = argumentOf(validation.body, 'condition');
    while (condition?.is === 'access' && condition.steps.length === 0) condition = condition.of;
    const [list, item] = condition?.is === 'call' && condition.name === 'contains' ? condition.args : [];
    const isTheVariable = item?.is === 'reference' && item.steps.length === 1;
    if (!list || !isTheVariable || leadingNames(item).join('.') !== `var.${block.labels[0]}`) continue;
    const values = attempt(() => evaluate(list, constantScope()));
    if (!(values instanceof EvaluationError)) return [...childrenOf(values)];
  }
  return undefined;
}
