import { EvaluationError } from '../../../eval/call.js';
import { compareText } from '../../../model/json.js';
import { mapValue, unknownValue, type Value } from '../../../model/value.js';
import type { Library } from '../library.js';
import { fieldIn, hasLabels, itemsIn, type KubeObject, textIn } from '../objects.js';
import { parseFieldPath } from './field-path.js';
import { merged } from './merge.js';
import type { Source } from './patches.js';

const ENVIRONMENT_CONFIG = 'environmentconfig.apiextensions.crossplane.io';

/** The environment, with the EnvironmentConfigs that `input` asks for merged over it. Unknown if one cannot be told. */
export function withConfigs(
  environment: Value,
  input: Value | undefined,
  composite: Source,
  file: string,
  library: Library,
): Value {
  try {
    const visible = library.seenFrom(file, ENVIRONMENT_CONFIG).flat();
    const configs = itemsIn(input, 'environmentConfigs').flatMap((source) => selected(source, composite, visible));
    const layers = [fieldIn(input, 'defaultData'), environment, ...configs.map(({ body }) => fieldIn(body, 'data'))];
    return layers.reduce<Value>(
      (all, layer) => (layer ? merged(all, layer, { keeps: false, appends: false }) : all),
      mapValue(),
    );
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    const remedy = 'Put the EnvironmentConfigs in the scanned folder, or pass the export as --state.';
    return unknownValue({ cause: 'lookup', message: error.message, remedy, at: input?.at });
  }
}

function selected(source: Value, composite: Source, visible: readonly KubeObject[]): KubeObject[] {
  const selector = textIn(source, 'type') === 'Selector' ? fieldIn(source, 'selector') : undefined;
  const labels = itemsIn(selector, 'matchLabels').map((label) => {
    const isFixed = textIn(label, 'type') === 'Value';
    const value = isFixed
      ? fieldIn(label, 'value')
      : composite.read(parseFieldPath(textIn(label, 'valueFromFieldPath')));
    return [textIn(label, 'key') ?? '', value ?? mapValue()] as const;
  });
  const fits = visible.map((config) =>
    selector ? hasLabels(config, new Map(labels)) : config.name === textIn(source, 'ref', 'name'),
  );
  const matches = visible.filter((_, index) => fits[index]).sort((a, b) => compareText(a.name ?? '', b.name ?? ''));
  const isSeveral =
    textIn(selector, 'mode') === 'Multiple' && new Set(matches.map(({ name }) => name)).size === matches.length;
  const isPlain =
    !fieldIn(source, 'toFieldPath') && !['maxMatch', 'sortByFieldPath'].some((key) => fieldIn(selector, key));
  if (matches.length === 0 || (matches.length > 1 && !isSeveral) || fits.includes(undefined) || !isPlain) {
    throw new EvaluationError('the EnvironmentConfig that its Composition reads was not found, or cannot be told');
  }
  return matches;
}
