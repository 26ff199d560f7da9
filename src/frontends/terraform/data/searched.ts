import { answer, isAnswerable } from '../../../eval/data-sources/answer.js';
import { printableText, type Value } from '../../../model/value.js';
import { isLeftAsWritten } from '../../as-written.js';
import type { DataSource } from './data-source.js';

const answers = new WeakMap<DataSource, Map<string, Value | undefined>>();

/** An attribute of a data source that looks up a resource, as discovery shows it. */
export function readSearched(source: DataSource, attribute: string): Value | undefined {
  const { type, repetition, block } = source;
  if (!isAnswerable(type, attribute)) return undefined;
  const argument = source.argument(attribute);
  const isStated = argument && argument.is !== 'null' && isLeftAsWritten(type, attribute, argument);
  // The provider takes `false` and `""` for not set, and `*` for any text.
  if (isStated && !/^(false)?$|\*/.test(printableText(argument) ?? 'unknown')) return undefined;

  const known = answers.get(source) ?? new Map<string, Value | undefined>();
  answers.set(source, known);
  if (known.has(attribute)) return known.get(attribute);
  const { run, address } = repetition;
  const { at } = block;
  const value = answer(
    {
      type,
      declared: source.declared(),
      environment: source.environment(),
      discovery: run.discovery,
      label: address,
      at,
      otherwise: 'pass --state, which holds the results of data sources',
      request: (call) => run.lookups.set(JSON.stringify(call), call),
      assume: (message) => run.assumptions.set(message, { message, at }),
    },
    attribute,
  );
  known.set(attribute, value);
  return value;
}
