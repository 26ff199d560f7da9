import type { Span } from '../../../model/span.js';
import { mapValue, type Value } from '../../../model/value.js';
import type { Library } from '../library.js';
import { fieldIn, itemsIn, textIn } from '../objects.js';
import { NotRenderable, patchesOf, type Step } from './composition.js';
import { withConfigs } from './environment.js';
import { readField } from './field-path.js';
import { applyPatch, directionOf, type Side, type Source } from './patches.js';

/** One template of a Composition, with its patches applied. */
export interface Desired {
  readonly body: Value;
  readonly at: Span | undefined;
  /** The path of a required field that is absent, so that Crossplane does not create the resource. */
  readonly lacks: string | undefined;
  readonly problems: readonly string[];
}

export interface Rendered {
  /** By template name. */
  readonly desired: ReadonlyMap<string, Desired>;
  /** What the patches write to the composite. */
  readonly written: Value;
  /** Why a patch to the composite or the environment could not be followed. */
  readonly problems: readonly string[];
}

export interface Observed {
  readonly composite: Source;
  /** Undefined until the template's resource exists. */
  composed(template: string): Source | undefined;
}

/** One pass over a Composition, as one reconcile of its composite makes. Throws a `NotRenderable`. */
export function render(steps: readonly Step[], observed: Observed, file: string, library: Library): Rendered {
  const desired = new Map<string, Desired>();
  const problems: string[] = [];
  const objects: Record<Exclude<Side, 'composed'>, Value> = { composite: mapValue(), environment: mapValue() };
  const environment: Source = { read: (path) => readField(objects.environment, path) };

  function patchShared(patch: Value, source: Source | undefined, to: 'composite' | 'environment', isFunction: boolean) {
    const { object = objects[to], problem } = source ? applyPatch(patch, source, objects[to], isFunction) : {};
    objects[to] = object;
    if (problem) problems.push(problem);
  }

  function renderTemplate(template: Value, name: string, { input, isFunction }: Step & { is: 'patches' }): Desired {
    const written = fieldIn(template, 'base');
    const base = written && (isFunction ? written : unnamed(written));
    let result = base ? { body: base, at: template.at, lacks: undefined, problems: [] } : desired.get(name);
    if (!result) throw new NotRenderable(`the template ${name} of its Composition has no base`);
    for (const patch of patchesOf(template, input)) {
      const [from, to] = directionOf(patch, false) ?? unknownType();
      const source = { composite: observed.composite, environment, composed: observed.composed(name) }[from];
      if (to !== 'composed') patchShared(patch, source, to, isFunction);
      if (to !== 'composed' || !source) continue;
      const { object, lacks, problem } = applyPatch(patch, source, result.body, isFunction);
      const own: readonly string[] = problem ? [...result.problems, problem] : result.problems;
      result = { ...result, body: object, lacks: result.lacks ?? lacks, problems: own };
    }
    return result;
  }

  for (const step of steps) {
    if (step.is === 'environment') {
      objects.environment = withConfigs(objects.environment, step.input, observed.composite, file, library);
      continue;
    }
    for (const patch of itemsIn(step.input, 'environment', 'patches')) {
      const [from, to] = directionOf(patch, true) ?? unknownType();
      const source = from === 'composite' ? observed.composite : environment;
      patchShared(patch, source, to === 'composite' ? to : 'environment', step.isFunction);
    }
    const names = new Set<string>();
    for (const [index, template] of itemsIn(step.input, 'resources').entries()) {
      const name = textIn(template, 'name') ?? `resource-${index + 1}`;
      if (names.has(name)) throw new NotRenderable(`its Composition has two templates called ${name}`);
      names.add(name);
      desired.set(name, renderTemplate(template, name, step));
    }
  }
  return { desired, written: objects.composite, problems };
}

/** Crossplane's own `RenderFromJSON` discards the name and namespace of a base. Only a patch can set them. */
function unnamed(base: Value): Value {
  const metadata = fieldIn(base, 'metadata');
  if (base.is !== 'map' || metadata?.is !== 'map') return base;
  const entries = new Map([...metadata.entries].filter(([key]) => key !== 'name' && key !== 'namespace'));
  return { ...base, entries: new Map(base.entries).set('metadata', { ...metadata, entries }) };
}

function unknownType(): never {
  throw new NotRenderable('its Composition has a patch of an unknown type');
}
