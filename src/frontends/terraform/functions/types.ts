export { valuesEqual } from './compare.js';
export { convert, unify } from './convert.js';
export { toBool, toNumber, toText } from './scalars.js';
export type { TerraformType, TypeAttribute } from './type-of.js';
