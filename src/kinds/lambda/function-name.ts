import { convert, type Input, type RuleResult, type Step } from '../../mapping/index.js';

/** Lambda takes a name, a partial ARN or a full one, each with or without an alias or version after it. */
const BEFORE_NAME = /^(arn:[^:]+:lambda:[^:]+:)?\d{12}:function:/;

export const FUNCTION_ARN = 'arn:{partition}:lambda:{region}:{account}:function:';
export const INVOKE_ARN = 'arn:{partition}:apigateway:{region}:lambda:path/2015-03-31/functions/{arn}/invocations';
export const NAME_IN_ARN = /(?<=:function:)[^:]+/;

export function listFunctions(as: string): Step {
  return { call: 'lambda list-functions', each: 'Functions[].FunctionName', as };
}

/** `name` or `name:qualifier`, however it was written. */
export function qualifiedNameIn(input: Input): string {
  return (input.string() ?? '').replace(BEFORE_NAME, '');
}

export function nameIn(input: Input): string {
  return qualifiedNameIn(input).replace(/:.*/, '');
}

/** The alias or version that a child is for, whether it has an attribute for that or adds it to the name. */
export function qualifierOf(name: Input, qualifier: Input): string | undefined {
  return qualifier.string() ?? qualifiedNameIn(name).split(':')[1];
}

/** One spelling, so that source and evidence can be compared. An unknown reference stays, to become `functionRef`. */
function respelt(input: Input, spell: (input: Input) => string): RuleResult {
  if (input.value?.is === 'unknown') return input;
  return input.value?.is === 'string' && !input.value.value.includes(':') ? input : spell(input);
}

export function qualifiedName(input: Input): RuleResult {
  return respelt(input, qualifiedNameIn);
}

export const toName = convert('functionName', (input) => respelt(input, nameIn));
export const toQualifiedName = convert('functionName', qualifiedName);
