import { withValueAt } from '../../mapping/combine.js';
import { chosenByAws } from '../../mapping/field.js';
import { awsDefaults } from '../../mapping/fields.js';
import { headOf } from '../../mapping/rules.js';
import type { Json } from '../../model/json.js';
import { BOOLEAN, infix, literal, not, type Part } from '../cel/expression.js';
import { schemaOf } from '../cel/types.js';
import { allTrue } from '../express/conditions.js';
import type { Place } from '../express/place.js';
import { isGiven, orElse, ownField } from '../express/precompute.js';
import type { Sample, Samples } from '../express/samples.js';
import { expressPart, keysOf } from '../express/structure.js';
import { declaredFieldOf } from '../instances/expected-spec.js';
import { type Member, NoGraphError, type Slot } from '../instances/layout.js';
import { holdsPlaceholder, matches } from '../instances/placeholder.js';
import { childJson } from '../json.js';
import type { Identifying } from './identity.js';

/** A reference that cannot be written as CEL is given up, which leaves that field as the flat objects have it. */
export function specOf(start: Place, slot: Slot, names: ReadonlyMap<string, Identifying>): [string, Part][] {
  const { builder } = start;
  const place = { ...start, schema: slot.kind.crd.spec };
  for (;;) {
    const samples: Samples = slot.members.map((member) => ({ expansion: member, ...builder.expectedSpecOf(member) }));
    let failed: string | undefined;
    const spec = builder.attempt(() => {
      const entries: [string, Part][] = [];
      failed = fieldNames(samples, place).find((key) => {
        const name = names.get(key)?.expression;
        const part = name ? { expression: name } : fieldOf(samples, key, place);
        if (part) entries.push([key, part]);
        return !part && samples.some(({ json }) => childJson(json, key) !== undefined);
      });
      return failed === undefined ? entries : undefined;
    });
    if (spec) return spec;
    if (!builder.keepFlat(slot, failed ?? '')) {
      throw new NoGraphError(`no template gives every instance its ${slot.id}.spec.${failed}`);
    }
  }
}

/** The template says what the module says. Where AWS has something else, the instance holds that under `adopt`. */
function fieldOf(samples: Samples, key: string, place: Place): Part | undefined {
  const { builder } = place;
  const members = samples.flatMap(({ expansion }) => expansion.member ?? []);
  const forNewInstances = (express: () => Part | undefined): Part | undefined =>
    builder.attempt(() => {
      const before = builder.assumptions.length;
      const part = express();
      return builder.assumptions.slice(before).some(({ is }) => is === 'adoption only') ? undefined : part;
    });
  const isSet = samples.some(({ json }) => childJson(json, key) !== undefined);
  const plain = (): Part | undefined => (isSet ? expressPart(samples, key, place) : undefined);
  const overridden = (): Part | undefined => withOverride(samples, key, place);
  if (members.every(({ object }) => object.evidence === 'source')) return plain();
  if (members.some((member) => differsInAws(member, key))) return builder.attempt(overridden) ?? plain();
  return forNewInstances(plain) ?? forNewInstances(overridden) ?? plain();
}

function differsInAws({ object }: Member, key: string): boolean {
  if (object.drift.some(({ path }) => headOf(path.replace(/\[.*/, '')) === key)) return true;
  return !object.declared.has(key) && key in object.spec && !isAwsDefault(object.spec[key], key, object.kind);
}

/** A default that is worked out, or has parts, is taken on trust. */
function isAwsDefault(json: Json | undefined, key: string, kind: Slot['kind']): boolean {
  const usual = awsDefaults(kind)?.[key];
  if (usual === undefined || usual === chosenByAws) return false;
  return ['function', 'object'].includes(typeof usual) || String(usual) === String(json);
}

/** The fields of the flat objects, and those that the module sets but AWS has lost. */
function fieldNames(samples: Samples, { builder }: Place): string[] {
  const lost = samples.flatMap(({ expansion: { member }, json }) => {
    if (!member || member.object.evidence === 'source') return [];
    const isLost = (key: string): boolean =>
      childJson(json, key) === undefined &&
      differsInAws(member, key) &&
      // AWS leaves out what is off, which is no loss.
      (declaredFieldOf(member.object, key, builder.siblingsOf(member.instance))?.json ?? false) !== false;
    return [...member.object.declared.keys()].filter(isLost);
  });
  return [...new Set([...keysOf(samples), ...lost])].sort();
}

function withOverride(samples: Samples, key: string, place: Place): Part | undefined {
  const { builder, slot } = place;
  const asDeclared: Sample[] = [];
  const overrides: { expansion: Member; json: Json }[] = [];
  const lacking: { expansion: Member; json: Json }[] = [];
  for (const sample of samples) {
    const { member } = sample.expansion;
    const json = childJson(sample.json, key);
    const declared = member && declaredFieldOf(member.object, key, builder.siblingsOf(member.instance));
    const isOwn = member && (declared ? !matches(json, declared.json) : differsInAws(member, key));
    if (!isOwn) asDeclared.push(sample);
    else if (holdsPlaceholder(json) || (json === undefined && !declared)) return undefined;
    else (json === undefined ? lacking : overrides).push({ expansion: member, json: json ?? true });
    if (isOwn && declared) {
      asDeclared.push({
        ...sample,
        json: { [key]: declared.json },
        value: withValueAt(undefined, key, declared.value),
      });
    }
  }
  const isDeclared = asDeclared.some(({ json }) => childJson(json, key) !== undefined);
  let usual = isDeclared ? expressPart(asDeclared, key, place) : undefined;
  if (isDeclared && !usual) return undefined;
  if (usual && lacking.length > 0) {
    const description = `In AWS, the ${slot?.kind.name} lacks the ${key} that the module gives it.`;
    const lacks = ownField({ ...place, words: ['no', key] }, `no ${key}`, lacking, { schema: BOOLEAN, description });
    const has = not(orElse(lacks, literal(false)));
    usual = { ...usual, guard: allTrue(usual.guard ? [usual.guard, has] : [has]) };
  }
  if (overrides.length === 0) return lacking.length > 0 ? usual : undefined;

  const schema = schemaOf(
    overrides.map(({ json }) => json),
    place.schema?.properties?.[key],
  );
  if (!schema) return undefined;
  const description = `What the ${slot?.kind.name} has in AWS, in place of what the module says.`;
  const field = ownField({ ...place, words: [key] }, `deployed ${key}`, overrides, { schema, description });
  if (!usual) return { expression: field.expression, guard: isGiven(field) };
  const guard = usual.guard && infix('||', [isGiven(field), usual.guard], BOOLEAN);
  return { expression: orElse(field, usual.expression), guard };
}
