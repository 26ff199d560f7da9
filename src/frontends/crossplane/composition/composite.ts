import { groupBy } from '../../../model/collections.js';
import { idOf, type Skip, type Unit } from '../../../model/estate.js';
import { LIMITS } from '../../../model/limits.js';
import { boolValue, mapValue, scalarText, type Value } from '../../../model/value.js';
import type { Cluster } from '../cluster.js';
import { overLimit } from '../files.js';
import { inCluster, type Managed } from '../managed.js';
import { addressOf, CLAIM_NAME, entriesIn, type KubeObject, labelOf, objectIn } from '../objects.js';
import { upjetType } from '../provider/table.js';
import type { Scan } from '../scan.js';
import { compositionOf, definitionOf, NotRenderable, stepsOf, whyPinned } from './composition.js';
import type { Definition } from './definition.js';
import { TooLarge } from './field-path.js';
import { composedIn, type Instance, mayComeFrom, nestedInstance, outermostInstance } from './instances.js';
import { definitionId } from './notes.js';
import type { Source } from './patches.js';
import { type Desired, render } from './render.js';
import { compositeInputs, compositeSource, managedSource } from './sources.js';

/** A chain of patches through `status` takes two passes for each link. */
const MOST_PASSES = 64;

/** What one claim or composite comes to, with those that it nests. */
export interface Composed {
  readonly units: Unit[];
  readonly managed: Managed[];
  /** The Compositions that were rendered. */
  readonly used: KubeObject[];
  readonly unrendered: Unrendered[];
  /** The outermost composite in the export. */
  exported?: KubeObject;
}

export interface Unrendered {
  readonly object: KubeObject;
  readonly address: string;
  /** A clause. */
  readonly why: string;
}

/** Works out a composite's resources as Crossplane does: pass by pass, until its status no longer changes. */
export class Composer {
  /** By address, as the latest pass left them. */
  readonly #written = new Map<string, Value>();
  readonly #observed = new Map<string, Source>();
  /** The kinds that only one nested composite has. */
  #loneKinds = new Set<string>();
  #family: readonly KubeObject[] = [];
  #result: Composed = { units: [], managed: [], used: [], unrendered: [] };
  #nested: string[] = [];
  /** What a further pass could read differently. */
  #trace: string[] = [];

  constructor(
    private readonly deployment: string,
    private readonly origin: KubeObject,
    private readonly scan: Scan,
    private readonly cluster: Cluster,
    /** How many more resources the deployment may have. */
    private readonly room: number,
  ) {}

  /** Throws an `InputError` past a limit. */
  compose(isExported: boolean): Composed {
    let earlier: string | undefined;
    for (let pass = 0; pass < MOST_PASSES; pass += 1) {
      this.#result = { units: [], managed: [], used: [], unrendered: [] };
      [this.#nested, this.#trace] = [[], []];
      this.#attempt(this.origin, undefined, (definition) => {
        const instance = outermostInstance(this.origin, definition, this.cluster, isExported);
        this.#result.exported = instance.exported;
        this.#family = instance.family;
        this.#compose(
          instance,
          definition,
          [],
          labelOf(this.origin, CLAIM_NAME) ?? this.origin.name ?? definition.kind,
        );
      });
      const byKind = groupBy(this.#nested, (kind) => kind);
      this.#loneKinds = new Set(this.#nested.filter((kind) => byKind.get(kind)?.length === 1));
      const trace = this.#trace.join('\n');
      if (trace === earlier) return this.#withoutUnpaired();
      earlier = trace;
    }
    throw overLimit(`has a composite whose status still changes after ${MOST_PASSES} passes`, this.origin.at);
  }

  #attempt(object: KubeObject, address: string | undefined, compose: (definition: Definition) => void): void {
    try {
      compose(definitionOf(object, this.origin.at.file, this.scan.library));
    } catch (error) {
      if (error instanceof TooLarge)
        throw overLimit('composes an object larger or deeper than the limit', this.origin.at);
      if (!(error instanceof NotRenderable)) throw error;
      this.#result.unrendered.push({ object, address: address ?? addressOf(object), why: error.message });
      // What its status holds is not absent, but unknown.
      if (address !== undefined) this.#observed.set(address, { read: () => inCluster(`${address} was not rendered`) });
    }
  }

  #compose(instance: Instance, definition: Definition, around: readonly Unit[], name: string): void {
    const { object, address } = instance;
    const { library } = this.scan;
    const { file } = this.origin.at;
    if (around.length >= LIMITS.unitDepth) {
      throw overLimit(`nests composites deeper than the limit of ${LIMITS.unitDepth}`, this.origin.at);
    }
    const composition = compositionOf(definition, [instance.exported, object], file, library);
    const id = idOf(this.deployment, address);
    const given = compositeInputs(id, definition, object, instance.identity);
    const composite = compositeSource(given, definition, this.#written.get(address) ?? mapValue());
    const composed = (template: string): Source | undefined => this.#observed.get(`${address}/${template}`);
    const { desired, written, problems } = render(stepsOf(composition), { composite, composed }, file, library);
    this.#written.set(address, written);
    this.#observed.set(address, compositeSource(given, definition, written));
    this.#trace.push(fingerprint(written), fingerprint(given.identity.name));

    const unit: Unit = {
      id,
      deployment: this.deployment,
      address,
      name,
      parent: around.at(-1)?.id,
      prefixesNames: true,
      definition: definitionId(composition),
      definitionName: definition.claimKind ?? definition.kind,
      at: object.at,
      inputs: given.inputs,
      outputs: entriesIn(written, 'status'),
    };
    this.#result.units.push(unit);
    this.#result.used.push(composition, definition.object);
    const parent = { ...instance, identity: given.identity };
    const shared = [...problems, ...whyPinned([instance.exported, object])];
    for (const [template, one] of desired) {
      this.#add(template, { ...one, problems: [...one.problems, ...shared] }, parent, definition, [...around, unit]);
    }
  }

  #add(template: string, desired: Desired, parent: Instance, { kind }: Definition, around: readonly Unit[]): void {
    const unit = around.at(-1) as Unit;
    const address = `${parent.address}/${template}`;
    if (this.#result.managed.length + this.#result.units.length > this.room) {
      throw overLimit(`composes more than the limit of ${LIMITS.instancesPerRoot} resources`, this.origin.at);
    }
    const rendered = objectIn(desired.body, desired.at ?? parent.object.at);
    if (!rendered) {
      this.#result.unrendered.push({ object: parent.object, address, why: 'its template has no apiVersion or kind' });
      return;
    }
    // A namespaced composite puts everything in its own namespace.
    const inherits = parent.object.kind === kind && parent.object.namespace !== undefined;
    const object = inherits ? { ...rendered, namespace: parent.object.namespace } : rendered;
    const exported = composedIn(parent, kind, template, object);
    const isCreated = desired.lacks === undefined || exported !== undefined;
    this.#trace.push(`${isCreated} ${fingerprint(object.body)}`);

    if (isCreated && this.scan.isInstance(object)) {
      this.#nested.push(object.kind);
      const instance = nestedInstance(parent, object, address, exported, this.#loneKinds.has(object.kind));
      this.#attempt(object, address, (definition) => this.#compose(instance, definition, around, template));
      return;
    }
    const managed: Managed = {
      address,
      name: template,
      declaration: `${unit.definition}#${template}`,
      object,
      exported,
      exists: boolValue(true),
      doubts: desired.problems,
      controller: parent.address,
      unit: unit.id,
      skip: isCreated ? undefined : notCreated(desired.lacks),
    };
    this.#result.managed.push(managed);
    if (isCreated) this.#observed.set(address, managedSource(this.deployment, managed));
    else this.#observed.delete(address);
  }

  /** A template that may stand for a resource of the export, but cannot be paired with it, gives way to that. */
  #withoutUnpaired(): Composed {
    const { managed } = this.#result;
    const users = groupBy(managed, ({ exported }) => exported);
    const isSure = ({ exported }: Managed): boolean => exported !== undefined && users.get(exported)?.length === 1;
    const paired = new Set(managed.filter(isSure).map(({ exported }) => exported));
    const settled = managed.map((one) => {
      const hasTwin = (): boolean =>
        this.#family.some((member) => !paired.has(member) && mayComeFrom(member, one.name, one.object));
      return isSure(one) || !hasTwin() ? one : { ...one, exported: undefined, skip: LEFT_TO_EXPORT };
    });
    const isUpjet = managed.some(({ object }) => upjetType(object));
    const units = this.#result.units.map((unit): Unit => (isUpjet ? { ...unit, expectsGraph: true } : unit));
    return { ...this.#result, units, managed: settled };
  }
}

const LEFT_TO_EXPORT: Skip = {
  reason: 'It cannot be told which resource of the export this template made. Those are in the inventory in its place.',
  alternative: 'To pair them, export the composites too: `kubectl get managed,composite --all-namespaces -o yaml`.',
};

function notCreated(lacks: string | undefined): Skip {
  return {
    reason: `Crossplane does not create it, because a patch requires ${lacks}, which is not set.`,
    alternative: 'If it is deployed all the same, pass the export as --state.',
  };
}

function fingerprint(value: Value): string {
  switch (value.is) {
    case 'null':
      return 'null';
    case 'unknown':
      return `?${value.why.message}`;
    case 'list':
      return `[${value.items.map(fingerprint).join()}]`;
    case 'map':
      return `{${Array.from(value.entries, ([key, child]) => `${key}:${fingerprint(child)}`).join()}}`;
    default:
      return JSON.stringify(scalarText(value));
  }
}
