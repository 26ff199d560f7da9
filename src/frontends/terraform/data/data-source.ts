import type { Environment } from '../../../model/estate.js';
import type { MapValue, Value } from '../../../model/value.js';
import type { Repetition } from '../expansion.js';
import type { Provider } from '../providers.js';
import type { Block } from '../syntax/tree.js';

/** One instance of a `data` block. */
export interface DataSource {
  readonly type: string;
  readonly block: Block;
  readonly repetition: Repetition;
  declared(): MapValue;
  argument(name: string): Value | undefined;
  provider(): Provider;
  deployed(name: string): Value | undefined;
  learnt(name: string): Value | undefined;
  environment(): Environment;
}

/** Works out one attribute without asking AWS; undefined if it cannot. */
export type DataReader = (source: DataSource, attribute: string) => Value | undefined;
