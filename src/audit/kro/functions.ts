import { DYN, FLAG, listOf, TEXT, type Type, WHOLE } from './types.js';

/** `self` is the type of what a method is called on. */
type Result = Type | 'self' | 'item';

const NAMES_BY_RESULT: readonly (readonly [Result, string])[] = [
  [
    TEXT,
    `string charAt format join lowerAscii quote replace substring trim upperAscii getScheme getHost getHostname getPort
    getEscapedPath find json.marshal base64.encode strings.quote random.seededString`,
  ],
  [WHOLE, 'int size indexOf lastIndexOf random.seededInt major minor patch compareTo prefixLength family asInteger'],
  [
    FLAG,
    `bool has contains startsWith endsWith matches hasValue isURL isIP isCIDR isSemver isQuantity isSorted isLessThan
    isGreaterThan containsIP containsCIDR isInteger`,
  ],
  [{ type: 'number' }, 'double'],
  [listOf(TEXT), 'split findAll'],
  [listOf(WHOLE), 'lists.range'],
  ['self', 'sort distinct reverse slice or'],
  ['item', 'min max sum'],
  [
    DYN,
    `dyn type uint bytes duration timestamp flatten first last url ip cidr semver quantity masked getQuery add sub sign
    deepMerge json.unmarshal base64.decode optional.of optional.none optional.ofNonZeroValue optional.unwrap unwrapOpt
    hash.sha256 hash.md5 hash.fnv64a lists.setAtIndex lists.insertAtIndex lists.removeAtIndex getFullYear getMonth
    getDate getDayOfMonth getDayOfWeek getDayOfYear getHours getMinutes getSeconds getMilliseconds`,
  ],
];

const RESULTS = new Map(
  NAMES_BY_RESULT.flatMap(([result, names]) => names.split(/\s+/).map((name) => [name, result] as const)),
);

/** What a function of kro 0.9 gives, with no feature gate. Undefined if it has none of that name. */
export function resultOf(name: string, self: Type = DYN): Type | undefined {
  const result = RESULTS.get(name);
  if (result === 'item') return self.items ?? DYN;
  return result === 'self' ? self : result;
}
