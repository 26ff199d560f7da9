import { groupBy } from '../../model/collections.js';
import { partitionValue } from '../../model/environment.js';
import type { Json, JsonObject } from '../../model/json.js';
import { printableText, stringValue } from '../../model/value.js';
import { ONLY_ADOPTS } from '../graph.js';
import type { Instance, Slot } from '../instances/layout.js';
import { holdsPlaceholder } from '../instances/placeholder.js';
import { isEmptyJson } from '../json.js';
import type { Rule } from './assumptions.js';
import type { Constraints } from './constraints.js';
import { type Field, placeOf } from './fields.js';
import { plainText, SchemaWriter } from './simple-schema.js';

const MAX_REASONS = 3;

/** The schema's `spec` and `types`: the inputs, then `context`, `create` and `adopt`. Only an input is ever required. */
export function declarationsOf(
  fields: readonly Field[],
  { rules, adoptionOnly }: Constraints,
  instances: readonly Instance[],
): { spec: JsonObject; types: JsonObject | undefined } {
  const writer = new SchemaWriter();
  const declared = (some: readonly Field[]): JsonObject =>
    Object.fromEntries(
      some.map((field) => {
        const isRequired = field.input !== undefined && field.values.size === instances.length;
        return [field.name, writer.declare(field, isRequired, rules.get(field) ?? partitionRule(field))];
      }),
    );
  function entryOf(slot: Slot, some: readonly Field[]): Json {
    if (!slot.iterator) return declared(some);
    // kro does not look into a map for changes, so the description changes with its fields.
    const description = `By key: ${some.map(({ name }) => name).join(', ')}.`;
    return `map[string]${writer.nameType([slot.id, 'item'], declared(some))} | description="${description}"`;
  }

  const sorted = inOrder(fields, instances[0]);
  const adopt = [...groupBy(sorted, ({ owner }) => owner)].flatMap(([slot, some]) =>
    slot ? [[slot.id, entryOf(slot, some)]] : [],
  );
  const spec = {
    ...declared(sorted.filter(({ input }) => input)),
    context: declared(sorted.filter(({ isContext }) => isContext)),
    create: createOf(adoptionOnly),
    adopt: Object.fromEntries(adopt),
  };
  return { spec, types: writer.types };
}

function createOf(adoptionOnly: readonly string[]): string {
  if (adoptionOnly.length === 0)
    return 'boolean | default=false description="Creates the resources that adopt does not identify."';
  const reasons = plainText(adoptionOnly.slice(0, MAX_REASONS).join('; '));
  return `boolean | default=false validation="!self" description="${ONLY_ADOPTS}${reasons}."`;
}

/** ARNs and URLs are written for the partition that the instances are in. */
function partitionRule({ isContext, name, values }: Field): Rule[] {
  const [first, ...others] = isContext && name === 'region' ? values.values() : [];
  const partitionOf = (region: unknown): string | undefined =>
    printableText(partitionValue(stringValue(`${region}`), 'name'));
  if (first === undefined || others.some((region) => partitionOf(region) !== partitionOf(first))) return [];
  const own = partitionOf(first) === 'aws' ? undefined : /^(cn|eusc|\w+-\w+)-/.exec(`${first}`)?.[0];
  const foreign = ['cn-', 'us-gov-', 'us-iso', 'eu-iso', 'eusc-'].map((prefix) => `'${prefix}'`).join(', ');
  const cel = own ? `self.startsWith('${own}')` : `![${foreign}].exists(p, self.startsWith(p))`;
  return [
    {
      cel,
      meaning: `in the partition ${partitionOf(first)}`,
      accepts: (region) => partitionOf(region) === partitionOf(first),
    },
  ];
}

/** Every input is written, so that changing a default later changes no instance. */
export function specOf(instance: Instance, fields: readonly Field[], isForCheck: boolean): JsonObject {
  const spec: Record<string, unknown> = {};
  for (const field of inOrder(fields, instance)) {
    const expansions = field.owner?.iterator ? (field.owner.byInstance.get(instance) ?? []) : [instance];
    for (const expansion of expansions) {
      const json = field.values.get(expansion);
      if (json === undefined || (!isForCheck && (holdsPlaceholder(json) || (field.isContext && isEmptyJson(json)))))
        continue;
      const parent = placeOf(field, expansion).reduce((map, key) => {
        if (!Object.hasOwn(map, key)) Object.defineProperty(map, key, { value: {}, enumerable: true });
        return map[key] as typeof spec;
      }, spec);
      parent[field.name] = json;
    }
  }
  return spec as JsonObject;
}

/** The inputs as the module declares them, then the context, and each member's switch after its other fields. */
function inOrder(fields: readonly Field[], instance: Instance | undefined): Field[] {
  const inputs = [...(instance?.group.unit.inputs.keys() ?? [])];
  const owners = [...new Set(fields.map(({ owner }) => owner))];
  function rankOf({ input, owner, name, isIdentifier }: Field): number {
    if (!owner) return input ? inputs.indexOf(input[0] ?? '') - inputs.length : 0;
    return 3 * (owners.indexOf(owner) + 1) + Number(!isIdentifier) + Number(name === 'readOnly');
  }
  return fields.toSorted((a, b) => rankOf(a) - rankOf(b));
}
