import type { InstanceKey } from '../../model/estate.js';
import { isScalar, type Value } from '../../model/value.js';
import type { Expression } from './syntax/tree.js';

/** A module call or a resource, and one instance of it if there is a key. */
export interface AddressStep {
  /** `module.network`, `aws_vpc.main` or `data.aws_region.here`. */
  readonly name: string;
  readonly key: InstanceKey | undefined;
}

export function isModuleName(name: string): boolean {
  return name.startsWith('module.');
}

export function addressOf(parent: string, { name, key }: AddressStep): string {
  const own = key === undefined ? name : `${name}[${keyText(key)}]`;
  return parent === '' ? own : `${parent}.${own}`;
}

function keyText(key: InstanceKey): string {
  return JSON.stringify(key).replace(/[$%]\{/g, (opener) => opener.charAt(0) + opener);
}

/** Reads an address that is written as a reference; undefined if it is none, or if a key is not known. */
export function stepsOf(expression: Expression | undefined, keyOf = literalKey): AddressStep[] | undefined {
  if (expression?.is !== 'reference') return undefined;
  const steps: AddressStep[] = [];
  let names = [expression.name];
  for (const step of expression.steps) {
    if (step.is === 'attribute') {
      names.push(step.name);
      if (names.length < (names[0] === 'data' ? 3 : 2)) continue;
      steps.push({ name: names.join('.'), key: undefined });
      names = [];
      continue;
    }
    const key = step.is === 'index' ? keyOf(step.key) : undefined;
    const last = steps.pop();
    if (!last || !key || !isScalar(key) || key.secret || names.length > 0) return undefined;
    steps.push({ name: last.name, key: key.is === 'number' ? key.value.toNumber() : String(key.value) });
  }
  return names.length === 0 ? steps : undefined;
}

function literalKey(expression: Expression): Value | undefined {
  return expression.is === 'literal' ? expression.value : undefined;
}
