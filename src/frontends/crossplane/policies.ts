import { own } from '../../model/collections.js';
import { printableText, type Value } from '../../model/value.js';
import type { Managed } from './managed.js';
import { annotationOf, entriesIn, fieldIn, itemsIn, type KubeObject, textIn } from './objects.js';
import { referenceFields, type Shape, snakeCase } from './provider/stored.js';
import { innerShape } from './provider/table.js';

/** Undefined if they are unknown. */
function policiesOf({ body }: KubeObject): readonly string[] | undefined {
  // The field's first form, in Crossplane 1.12.
  if (textIn(body, 'spec', 'managementPolicy') === 'ObserveOnly') return ['Observe'];
  const policies = fieldIn(body, 'spec', 'managementPolicies');
  if (!policies) return ['*'];
  const names = policies.is === 'list' ? policies.items.map(printableText) : [undefined];
  return names.every((name) => name !== undefined) ? names : undefined;
}

function sidesOf({ object, exported }: Managed): KubeObject[] {
  return exported && exported !== object ? [object, exported] : [object];
}

function allows(policies: readonly string[], action: string): boolean {
  return policies.includes('*') || policies.includes(action);
}

/** Why the resource is not Crossplane's to hand over. Either the code or the cluster may say so. */
export function whyNotOwned(managed: Managed): string | undefined {
  if (fieldIn(managed.exported?.body, 'metadata', 'deletionTimestamp')) return 'Crossplane is deleting it';
  for (const policies of sidesOf(managed).map(policiesOf)) {
    if (!policies) return 'Its managementPolicies are unknown, so Crossplane may only observe it';
    if (policies.length === 0) return 'Its managementPolicies are empty, so Crossplane does not manage it';
    if (!allows(policies, 'Create') && !allows(policies, 'Update')) return 'Crossplane only observes it';
  }
  return undefined;
}

/** What Crossplane sets at creation, and then leaves to others. */
export function ignoredChanges(managed: Managed, shape: Shape): string[] {
  const paths = sidesOf(managed).flatMap((side) => {
    const [initial, enforced] = ['initProvider', 'forProvider'].map((part) => fieldIn(side.body, 'spec', part));
    const isUpdated = allows(policiesOf(side) ?? [], 'Update');
    return isUpdated && initial?.is !== 'unknown' ? onlyInitial(initial, enforced, shape) : ['*'];
  });
  return [...new Set(paths)];
}

function onlyInitial(initial: Value | undefined, enforced: Value | undefined, shape: Shape): string[] {
  return [...entriesIn(initial)].flatMap(([written, value]) => {
    const key = Object.keys(shape).find((one) => pointersOf(one, shape).includes(written)) ?? written;
    const field = own(shape, key) ?? {};
    const name = field.name ?? snakeCase(key);
    const twin = fieldIn(enforced, key);
    if (value.is === 'null' || field.is === 'internal') return [];
    if (field.is === 'map' && value.is === 'map') {
      return [...value.entries.keys()].flatMap((entry) => (fieldIn(twin, entry) ? [] : `${name}.${entry}`));
    }
    if (!twin) return [name];
    if (field.is !== 'block') return value.is === 'list' && value.items.length > itemsIn(twin).length ? [name] : [];
    const [blocks = [], twins = []] = [value, twin].map((one) => (one.is === 'list' ? one.items : [one]));
    if (blocks.length > twins.length || blocks.some((block) => block.is === 'unknown')) return [name];
    const inner = blocks.flatMap((block, index) => onlyInitial(block, twins[index], innerShape(field)));
    return inner.map((path) => `${name}.${path}`);
  });
}

function pointersOf(key: string, shape: Shape): readonly string[] {
  const { reference, is } = own(shape, key) ?? {};
  return reference ? (reference.fields ?? referenceFields(key, is === 'list')) : [];
}

/** Why `atProvider` may no longer be what AWS holds. */
export function whyStale({ object, exported, isPatched }: Managed): string[] {
  if (!exported) return [];
  if (annotationOf(exported, 'crossplane.io/paused') === 'true') return ['it is paused, so its status may be old'];
  const conditions = itemsIn(exported.body, 'status', 'conditions');
  const unmet = ['Synced', 'Ready'].find((type) =>
    conditions.some((one) => textIn(one, 'type') === type && textIn(one, 'status') !== 'True'),
  );
  if (unmet) return [`it is not ${unmet}, so its status may be old`];
  if (isPatched) return [];
  // Crossplane applies a change within minutes, so AWS may have the code's value by now.
  const applied = fieldIn(exported.body, 'spec', 'forProvider');
  const changed = [...entriesIn(object.body, 'spec', 'forProvider')].find(([key, value]) =>
    disagree(value, fieldIn(applied, key)),
  );
  return changed ? [`the code and the export disagree on forProvider.${changed[0]}, so the export may be old`] : [];
}

/** The export may have more, since the provider fills in what the code leaves out. A value that is unknown decides nothing. */
function disagree(declared: Value, applied: Value | undefined): boolean {
  if (declared.is === 'unknown' || declared.is === 'null' || applied?.is === 'unknown') return false;
  // A block is a list of one in the provider's first versions, and an object in later ones.
  if (declared.is === 'list' || applied?.is === 'list') {
    const [ours = [], theirs = []] = [declared, applied].map((one) => (one?.is === 'list' ? one.items : one && [one]));
    return ours.some((item, index) => disagree(item, theirs[index]));
  }
  if (declared.is === 'map') return [...declared.entries].some(([key, one]) => disagree(one, fieldIn(applied, key)));
  if (!applied) return printableText(declared) !== '';
  return !declared.secret && !applied.secret && printableText(declared) !== printableText(applied);
}
