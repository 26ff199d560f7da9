import { type MapValue, mapValue, NULL, type Value } from '../../../model/value.js';
import { asUnknown, entriesOf, freeze } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, argument, keywordArgument, settled } from '../interpreter/runtime.js';
import { weightOf } from '../library/define.js';
import { logicalName } from './logical-names.js';
import { Options } from './options.js';
import type { Stack } from './stack.js';

export interface ConstructorCall {
  readonly name: string;
  readonly inputs: MapValue;
  /** Why there may be other arguments. */
  readonly open: Value | undefined;
  readonly options: Options;
}

/** Both `new Queue(name, args, opts)` and `Queue(name, opts=..., **args)`. */
export function readCall(machine: Machine, stack: Stack, args: Arguments): ConstructorCall {
  const [, second, third] = args.positional;
  const optionsComeSecond = second?.is === 'dict' && second.store.kind === 'options';
  const bundle = optionsComeSecond ? undefined : argument(args, 1, 'args');
  const sources = [bundle, args.keywords].filter((source) => source !== undefined).map(settled);
  const sdkKeywords = args.positional.length === 0 ? ['opts', 'args', 'resource_name'] : ['opts', 'args'];

  const entries = new Map<string, Value>();
  let open: Value | undefined;
  for (const source of sources) {
    if (source.is === 'null') continue;
    open ??= source.is === 'dict' ? source.store.open : asUnknown(source);
    if (source.is !== 'dict') continue;
    machine.spend(source.store.entries.size);
    for (const [key, value] of entriesOf(source)) {
      if (source === args.keywords && sdkKeywords.includes(key)) continue;
      machine.spend(weightOf(value));
      entries.set(key, { ...freeze(value), at: source.store.positions?.get(key) ?? machine.at });
    }
  }

  const options = optionsComeSecond ? second : (third ?? keywordArgument(args, 'opts') ?? args.rest);
  const inputs = { ...mapValue(entries), at: machine.at };
  return { name: nameIn(args), inputs, open, options: new Options(stack, options) };
}

export function nameIn(args: Arguments): string {
  return logicalName(freeze(argument(args, 0, 'resource_name') ?? NULL));
}
