import { compatibleSchema } from '../../src/graphs/updates/compatible.js';
import { readDeclared, writeDeclared } from '../../src/graphs/updates/declared.js';

const item = (fields) => ({ spec: { items: '[]Item' }, types: { Item: fields } });
const field = (x) => ({ spec: { x } });

/**
 * Changes to a schema. `kro` is what kro does with `wanted` as it is, which test/lab/graph-changes.test.ts confirms.
 * `admits` and `refuses` are instances' specs, under the schema that we write instead. With neither, there is none.
 */
export const SCHEMA_CHANGES = {
  'an optional field is added': {
    live: field('string'),
    wanted: { spec: { x: 'string', y: 'integer' } },
    kro: 'takes',
    admits: { y: 1 },
  },
  'a required field is added': {
    live: field('string'),
    wanted: { spec: { x: 'string', y: 'string | required=true' } },
    kro: 'refuses',
    admits: { x: 'a' },
  },
  'a field becomes required': {
    live: field('string'),
    wanted: field('string | required=true'),
    kro: 'refuses',
    admits: {},
  },
  'a required field loses its default': {
    live: field('string | required=true default="a"'),
    wanted: field('string | required=true'),
    kro: 'refuses',
    admits: { x: 'b' },
  },
  'a field is removed': {
    live: { spec: { x: 'string', y: 'integer | default=3' } },
    wanted: field('string'),
    kro: 'refuses',
    admits: { x: 'a' },
    refuses: { y: 3 },
  },
  'a struct is removed': {
    live: {
      spec: { x: 'string', adopt: { queue: { id: 'string | required=true', readOnly: 'boolean | default=true' } } },
    },
    wanted: field('string'),
    kro: 'refuses',
    admits: { x: 'a' },
    refuses: { adopt: { queue: { id: 'a' } } },
  },
  "an item's field is removed": {
    live: item({ key: 'string', port: 'integer | required=true' }),
    wanted: item({ key: 'string' }),
    kro: 'refuses',
    admits: { items: [{ key: 'a' }] },
    refuses: { items: [{ key: 'a', port: 1 }] },
  },
  'an enum loses a value': {
    live: field('string | enum="a,b"'),
    wanted: field('string | enum="b,c"'),
    kro: 'refuses',
    admits: { x: 'c' },
    refuses: { x: 'a' },
  },
  'a bound is tightened': {
    live: field('integer | minimum=1'),
    wanted: field('integer | minimum=5'),
    kro: 'refuses',
    admits: { x: 5 },
    refuses: { x: 4 },
  },
  "an item's field gets a bound": {
    live: item({ id: 'string' }),
    wanted: item({ id: 'string | minLength=1' }),
    kro: 'refuses',
    admits: { items: [{ id: 'a' }] },
    refuses: { items: [{ id: '' }] },
  },
  'a bound is relaxed': {
    live: field('[]string | maxItems=1'),
    wanted: field('[]string | maxItems=2'),
    kro: 'takes',
    admits: { x: ['a', 'b'] },
  },
  'an enum is dropped': {
    live: field('string | enum="a"'),
    wanted: field('string'),
    kro: 'ignores',
    admits: { x: 'b' },
  },
  'a rule changes': {
    live: field('integer | validation="self == 1"'),
    wanted: field('integer | validation="self == 2"'),
    kro: 'ignores',
    admits: { x: 2 },
    refuses: { x: 1 },
  },
  'a type changes': { live: field('integer'), wanted: field('string'), kro: 'refuses' },
  "an item's type changes": { live: field('[]integer'), wanted: field('[]float'), kro: 'refuses' },
  'a pattern is added': { live: field('string'), wanted: field('string | pattern="^a"'), kro: 'refuses' },
};

export function compatible(live, wanted, held = []) {
  return writeDeclared(compatibleSchema(readDeclared(live), readDeclared(wanted), held));
}
