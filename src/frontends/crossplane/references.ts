import { groupBy } from '../../model/collections.js';
import { compareText } from '../../model/json.js';
import { listValue, printableText, type Value } from '../../model/value.js';
import { attributeOf, externalNameOf } from './attributes.js';
import { inCluster, type Managed } from './managed.js';
import { entriesIn, fieldIn, hasLabels, type KubeObject, textIn } from './objects.js';
import { upjetType } from './provider/table.js';
import type { Referring } from './provider/translate.js';

interface Resolved {
  readonly value: Value | undefined;
  /** Set if the cluster may have chosen otherwise than the code suggests. */
  readonly doubt?: string;
}

/** Fills a field from the managed resources that its `Ref` names or its `Selector` matches, as the provider does. */
export class References {
  readonly #byName: ReadonlyMap<string, readonly Managed[]>;
  readonly #byController: ReadonlyMap<string, readonly Managed[]>;
  readonly #byKind: ReadonlyMap<string, readonly Managed[]>;
  /** Many resources share a selector, and each search goes through a whole kind. */
  readonly #selections = new Map<string, readonly Managed[] | undefined>();

  constructor(
    private readonly deployment: string,
    all: readonly Managed[],
  ) {
    const present = all.filter(({ skip }) => !skip);
    const kindOf = ({ object, exported }: Managed): string => spaceOf(upjetType(object)?.key, exported ?? object);
    this.#byKind = groupBy(present, kindOf);
    this.#byName = groupBy(present, (one) => `${kindOf(one)} ${one.exported?.name ?? one.object.name}`);
    this.#byController = groupBy(present, (one) => `${kindOf(one)} ${one.controller}`);
  }

  resolve(from: Managed, field: Referring): Resolved {
    const { value, named, selector, isList, reference } = field;
    const pointers = named?.is === 'list' ? named.items : named ? [named] : [];
    const isAlways = (pointer: Value | undefined): boolean => textIn(pointer, 'policy', 'resolve') === 'Always';
    const isSet = value !== undefined && printableText(value) !== '' && !(value.is === 'list' && !value.items.length);
    const isNamed = pointers.length > 0 && !isAlways(selector);
    const byName = (): Value[] => pointers.map((pointer) => this.#named(from, field, pointer));

    // The provider stores what it resolved in the field, and looks again only if told to.
    const isSettled = from.object === from.exported || !(isAlways(selector) || pointers.some(isAlways));
    if (value && isSet && isSettled) return { value: withReferences(value, byName()) };
    if (isNamed) return { value: isList ? listValue(byName()) : byName()[0] };
    if (!selector) return { value };

    const matches = this.#selected(from, field, selector);
    if (!matches || matches.length === 0 || (!isList && matches.length > 1)) {
      const count = matches?.length ? 'several' : 'none that is known';
      return { value: inCluster(`it selects a ${reference.to} by its labels, and matches ${count}`) };
    }
    const values = matches.map((target) => this.#extract(target, field));
    const doubt =
      textIn(selector, 'matchControllerRef') === 'true' && from.controller !== undefined
        ? undefined
        : `it selects a ${reference.to} by its labels, and the cluster may have had others to choose from`;
    return { value: isList ? listValue(values) : values[0], doubt };
  }

  #named(from: Managed, field: Referring, pointer: Value): Value {
    const name = fieldIn(pointer, 'name');
    const space = spaceOf(field.reference.to, from.exported ?? from.object, textIn(pointer, 'namespace'));
    const [target, rival] = name?.is === 'string' ? (this.#byName.get(`${space} ${name.value}`) ?? []) : [];
    if (target && !rival) return this.#extract(target, field);
    if (name?.is === 'unknown') return { is: 'unknown', why: name.why };
    return inCluster(`it refers to the ${field.reference.to} ${printableText(name) ?? ''}, which was not read`);
  }

  /** Undefined if an unknown label decides it. */
  #selected(from: Managed, { reference }: Referring, selector: Value): readonly Managed[] | undefined {
    const unsure = [selector, fieldIn(selector, 'matchLabels'), fieldIn(selector, 'matchControllerRef')];
    if (unsure.some((part) => part?.is === 'unknown')) return undefined;
    const space = spaceOf(reference.to, from.exported ?? from.object, textIn(selector, 'namespace'));
    const isSibling = textIn(selector, 'matchControllerRef') === 'true';
    if (isSibling && from.controller === undefined) return [];
    const labels = entriesIn(selector, 'matchLabels');
    const wanted = Array.from(labels, ([label, value]) => [label, printableText(value)]);
    const key = JSON.stringify([space, isSibling && from.controller, wanted]);
    if (!this.#selections.has(key)) {
      const pool = (isSibling ? this.#byController.get(`${space} ${from.controller}`) : this.#byKind.get(space)) ?? [];
      const fits = pool.map(({ exported, object }) => hasLabels(exported ?? object, labels));
      const matches = pool.filter((_, index) => fits[index]).sort((a, b) => compareText(a.address, b.address));
      this.#selections.set(key, fits.includes(undefined) ? undefined : matches);
    }
    return this.#selections.get(key);
  }

  #extract(target: Managed, { reference: { attribute } }: Referring): Value {
    if (attribute === undefined) return externalNameOf(this.deployment, target);
    return attributeOf(this.deployment, target, attribute.split(/\W+/).filter(Boolean));
  }
}

/** A reference stays among the cluster-scoped kinds, or in one namespace. */
function spaceOf(kind: string | undefined, { group, namespace }: KubeObject, other?: string): string {
  return `${kind} ${group.endsWith('.m.upbound.io') ? `in ${other ?? namespace ?? ''}` : 'cluster'}`;
}

/** A value that is set already, with each part marked that is a target's attribute. */
function withReferences(value: Value, targets: readonly Value[]): Value {
  if (value.is === 'list') return { ...value, items: value.items.map((item) => withReferences(item, targets)) };
  const text = printableText(value);
  const same = text === undefined ? undefined : targets.find((target) => printableText(target) === text);
  return same?.refersTo ? { ...value, refersTo: same.refersTo } : value;
}
