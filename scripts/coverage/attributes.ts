import { spellingOf } from '../../src/mapping/dialects.js';
import { isEmpty } from '../../src/mapping/input.js';
import { parentAttributes } from '../../src/mapping/kind.js';
import { fieldsFedBy } from '../../src/mapping/targets.js';
import { contentsOf } from '../../src/model/contents.js';
import { childrenOf, scalarText, type Value } from '../../src/model/value.js';
import type { Registry } from '../../src/plan/identify/registry.js';
import type { Entry, Plan } from '../../src/plan/plan.js';

/** What became of one declared, top-level attribute. */
export interface Attribute {
  readonly name: string;
  readonly fate: 'arrived' | 'missed' | 'open';
  readonly isVerbatim: boolean;
}

/** Leaves out what has no field by design: the tool's own arguments, a child's link to its parent, and those a Kind marks. */
export function attributesOf(
  { resource, object, parents, leftovers }: Entry,
  plan: Plan,
  registry: Registry,
): Attribute[] {
  const holder = object ?? parents[0];
  if (!holder) return [];

  const { pairing, folds } = registry.useOf(resource);
  const fold = object ? undefined : folds.find(({ kind }) => kind === holder.kind)?.fold;
  const rules = (fold ?? pairing?.source)?.rules ?? {};
  const { common, namePrefix } = spellingOf(resource);
  const fieldless = new Set([
    ...common,
    pairing?.source.namePrefix ?? namePrefix,
    pairing?.source.takesOver,
    ...(fold ? parentAttributes(fold) : []),
    ...leftovers.filter(({ is }) => is !== 'unrecognised').map(({ attribute }) => attribute),
  ]);
  const spec = squeezed(JSON.stringify(holder.spec));

  return [...(resource.attributes?.entries ?? [])].flatMap(([attribute, declared]): Attribute[] => {
    if (fieldless.has(attribute) || isEmpty(declared)) return [];
    const name = `${resource.type}.${attribute}`;
    const value = plan.resolve(declared);
    const { unknown, secret } = contentsOf(value);
    if (unknown || secret) return [{ name, fate: 'open', isVerbatim: false }];

    const fields = fieldsFedBy(attribute, rules, holder.kind);
    const isUnrecognised = leftovers.some((one) => one.attribute === attribute);
    // A rule that writes the whole spec names no field, so only the value itself can show that it arrived.
    const isFound = textsIn(value).every((text) => spec.includes(squeezed(text)));
    const isWritten = fields.length > 0 ? fields.some((field) => Object.hasOwn(holder.spec, field)) : isFound;
    const hasArrived = isWritten && !isUnrecognised;
    return [{ name, fate: hasArrived ? 'arrived' : 'missed', isVerbatim: hasArrived && isFound }];
  });
}

function textsIn(value: Value): string[] {
  if (value.is === 'string' || value.is === 'number') return [scalarText(value)];
  return [...childrenOf(value)].flatMap(textsIn);
}

/** A policy is JSON inside JSON, so its escapes go with the white space. */
function squeezed(text: string): string {
  return text.replace(/\\+[nrt]?|\s/g, '').toLowerCase();
}
