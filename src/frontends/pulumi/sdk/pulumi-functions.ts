import { asSecret, boolValue, NULL, unknownValue, type Value } from '../../../model/value.js';
import { iterate, remark } from '../interpreter/data.js';
import { interpolate } from '../interpreter/operators.js';
import { arrayOf } from '../interpreter/runtime.js';
import { type Functions, IDENTITY, type LibraryFunction, positional } from '../library/define.js';
import { dumps, parse, stringify } from '../library/json.js';
import { formatBraces } from '../library/strings.js';
import { mergeOptions, recordOf } from './options.js';

const secret = positional((_, value) => remark(value, asSecret));
const concat: LibraryFunction = (machine, args) =>
  interpolate(machine, [...args.positional, ...(args.rest ? [args.rest] : [])]);
const options: LibraryFunction = (machine, args) => recordOf(machine, args, 'options');

/** Below `pulumi`, by folded name. An Output is kept as its value. */
export const PULUMI_FUNCTIONS: Functions = {
  output: IDENTITY,
  all: IDENTITY,
  secret,
  // Whoever unwraps a secret may mean it for one place only.
  unsecret: IDENTITY,
  concat,
  interpolate(machine, { positional: [strings = NULL, ...values] }) {
    const texts = iterate(strings);
    if (!Array.isArray(texts)) return undefined;
    const parts = texts.flatMap((text, index) => [text, ...values.slice(index, index + 1)]);
    return interpolate(machine, parts);
  },
  jsonstringify: stringify,
  jsonparse: parse,
  mergeoptions: mergeOptions,
  resourceoptions: options,
  invokeoptions: options,
  invokeoutputoptions: options,
  'resourceoptions.merge': mergeOptions,
  'output.create': IDENTITY,
  'output.frominput': IDENTITY,
  'output.unsecret': IDENTITY,
  'output.secret': secret,
  'output.concat': concat,
  'output.format': formatBraces,
  'output.jsondumps': dumps,
  'output.jsonloads': parse,
  'output.all': (_, args) => args.rest ?? args.keywords ?? arrayOf(args.positional),
  'runtime.isdryrun': () => boolValue(false),
};

export function assetValue(): Value {
  return unknownValue({ cause: 'unsupported', message: 'it is a Pulumi asset or archive' });
}
