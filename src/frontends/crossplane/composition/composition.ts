import { formatSpan } from '../../../model/span.js';
import type { Value } from '../../../model/value.js';
import type { Library } from '../library.js';
import { entriesIn, fieldIn, hasLabels, itemsIn, type KubeObject, textIn } from '../objects.js';
import { COMPOSITION, DEFINITION } from '../scan.js';
import { type Definition, definitionIn } from './definition.js';

/** Why a composite's resources cannot be worked out. The message is a clause, and holds no value. */
export class NotRenderable extends Error {}

/** One step of a Composition that can be followed without running anything. */
export type Step =
  | { readonly is: 'environment'; readonly input: Value | undefined }
  | { readonly is: 'patches'; readonly input: Value | undefined; readonly isFunction: boolean };

/** Throws a `NotRenderable`, as do the others. */
export function definitionOf(instance: KubeObject, file: string, library: Library): Definition {
  const [definition, another] = library
    .seenFrom(file, DEFINITION)
    .flat()
    .flatMap((object) => definitionIn(object, instance) ?? []);
  if (definition && another) {
    const places = [definition, another].map(({ object }) => formatSpan(object.at)).join(' and ');
    throw new NotRenderable(
      `${places} both define ${instance.kind}, and only the XRD that is installed should be scanned`,
    );
  }
  if (!definition) throw new NotRenderable(`no XRD that was read defines ${instance.kind} ${instance.version}`);
  return definition;
}

/** Crossplane chooses at random among several that fit, so only the cluster can tell which. */
export function compositionOf(
  { object: xrd, kind }: Definition,
  instances: readonly (KubeObject | undefined)[],
  file: string,
  library: Library,
): KubeObject {
  const selector = settingIn(instances, 'compositionSelector', 'matchLabels');
  const name =
    fieldIn(xrd.body, 'spec', 'enforcedCompositionRef', 'name') ??
    settingIn(instances, 'compositionRef', 'name') ??
    (selector ? undefined : fieldIn(xrd.body, 'spec', 'defaultCompositionRef', 'name'));

  const candidates = library
    .seenFrom(file, COMPOSITION)
    .flat()
    .filter(({ body }) => textIn(body, 'spec', 'compositeTypeRef', 'kind') === kind)
    .filter(
      ({ body }) =>
        textIn(body, 'spec', 'compositeTypeRef', 'apiVersion')?.split('/')[0] === textIn(xrd.body, 'spec', 'group'),
    );
  const fits = candidates.map((one) => (name ? one.name === textIn(name) : hasLabels(one, entriesIn(selector))));
  if ((name ?? selector)?.is === 'unknown' || fits.includes(undefined)) {
    throw new NotRenderable('which Composition it selects is unknown');
  }
  const [only, another] = candidates.filter((_, index) => fits[index]);
  if (!only) throw new NotRenderable('no Composition that was read fits it');
  if (another) throw new NotRenderable(`several Compositions fit it, such as ${only.name} and ${another.name}`);
  return only;
}

/** Why the composite may use an earlier revision than the Composition that was read. */
export function whyPinned(instances: readonly (KubeObject | undefined)[]): string[] {
  const isManual = textIn(settingIn(instances, 'compositionUpdatePolicy')) === 'Manual';
  const isPinned = isManual || settingIn(instances, 'compositionRevisionSelector') !== undefined;
  return isPinned ? ['its composite is pinned to a revision of its Composition, which may be an earlier one'] : [];
}

/** From the first that has it. Version 2 keeps Crossplane's own settings under `spec.crossplane`. */
function settingIn(instances: readonly (KubeObject | undefined)[], ...keys: readonly string[]): Value | undefined {
  const specs = instances.flatMap((one) => [fieldIn(one?.body, 'spec', 'crossplane'), fieldIn(one?.body, 'spec')]);
  return specs.map((spec) => fieldIn(spec, ...keys)).find(Boolean);
}

export function stepsOf({ body, name }: KubeObject): Step[] {
  const spec = fieldIn(body, 'spec');
  const pipeline = itemsIn(spec, 'pipeline');
  const environment: Step = { is: 'environment', input: fieldIn(spec, 'environment') };
  const mode = textIn(spec, 'mode') ?? (fieldIn(spec, 'resources') ? 'Resources' : 'Pipeline');
  if (mode === 'Resources') return [environment, { is: 'patches', input: spec, isFunction: false }];

  const steps = pipeline.flatMap((step): Step | [] => {
    const input = fieldIn(step, 'input');
    const group = textIn(input, 'apiVersion')?.split('/')[0];
    const functionName = textIn(step, 'functionRef', 'name') ?? '';
    if (group === 'pt.fn.crossplane.io') return { is: 'patches', input, isFunction: true };
    if (group === 'environmentconfigs.fn.crossplane.io') return { is: 'environment', input: fieldIn(input, 'spec') };
    if (!input && /auto-ready$/.test(functionName)) return [];
    throw new NotRenderable(`its Composition ${name} runs the function ${functionName}, which is code`);
  });
  return [environment, ...steps];
}

/** A template's patches, with each patch set in its place. */
export function patchesOf(template: Value, input: Value | undefined): Value[] {
  return itemsIn(template, 'patches').flatMap((patch) => {
    if (textIn(patch, 'type') !== 'PatchSet') return patch;
    const name = textIn(patch, 'patchSetName');
    const set = itemsIn(input, 'patchSets').findLast((one) => textIn(one, 'name') === name);
    if (!set) throw new NotRenderable(`its Composition has no patch set ${name}`);
    return itemsIn(set, 'patches');
  });
}
