import { combineAll, combineMembers } from '../../mapping/combine.js';
import { omissionClasses, unreadFields } from '../../mapping/fields.js';
import type { Leftover } from '../../mapping/leftovers.js';
import { evaluateDefaults, type Fields, type Mapped, normaliseFields } from '../../mapping/map-attributes.js';
import { mapChild } from '../../mapping/map-resource.js';
import type { Layer } from '../../mapping/rules.js';
import type { Resource } from '../../model/estate.js';
import { unknownValue, type Value } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Child, Folds } from '../identify/folds.js';
import { mapOwn, type Subject } from '../identify/subject.js';

/** A subject's spec, children included, as one witness has it: the source, state, AWS or a controller's log. */
export interface SpecView {
  readonly fields: Fields;
  /** The fields that it can vouch for. One of these that `fields` lacks is not set. */
  readonly covers: ReadonlySet<string>;
  /** By resource id: the subject's own, and its children's. */
  readonly leftovers: ReadonlyMap<string, readonly Leftover[]>;
}

interface Part {
  readonly resource: Resource;
  readonly mapped: Mapped;
}

/** Maps a subject from its source, from state and from AWS's replies. */
export class SpecViews {
  constructor(
    private readonly book: FactBook,
    private readonly folds: Folds,
    /** The ids of the deployments that were read without state. */
    private readonly stateless: ReadonlySet<string>,
  ) {}

  source(subject: Subject): SpecView {
    const { kind, source, resource } = subject;
    const host = this.book.host(subject, 'source');
    const own = mapOwn(subject, host);
    const ownFields: Fields = own?.fields ?? new Map();
    const children = this.#parts(subject, this.folds.childrenOf(subject), 'source');
    const declared = combineMembers([ownFields, ...children.map(childFields)]);
    const unspoken = Object.entries(source?.defaults ?? {}).filter(([field]) => own && !ownFields.has(field));
    const silent = evaluateDefaults(kind, unspoken, declared, host);

    const parts = own ? [{ resource, mapped: own }, ...children] : children;
    // A tool's default for a list stands beside what children add; a default for a single value gives way to them.
    const stillSilent = [...silent].filter(
      ([field, value]) => value.is === 'list' || !children.some(({ mapped }) => mapped.fields.has(field)),
    );
    const fields = combineMembers([stillSilent, declared]);
    return {
      fields: normaliseFields(kind, fields, host),
      covers: new Set(),
      leftovers: leftoversOf(parts),
    };
  }

  /**
   * A parent's entry holds a copy of what its children manage, stale until the next refresh and fuller after it.
   * So lists and maps are merged, and any other value is the child's.
   */
  state(subject: Subject): SpecView | undefined {
    const host = this.book.host(subject, 'state');
    const own = mapOwn(subject, host);
    if (!own) return undefined;

    const children = this.#parts(subject, this.folds.childrenOf(subject), 'state');
    const ofChildren = new Set(children.flatMap(({ mapped }) => [...mapped.attributesByField.keys()]));
    const ofParent = [...own.fields].filter(([field]) => !ofChildren.has(field) || isCollection(subject, field));

    // A child in a deployment without state is deployed as far as we know, yet only its source describes it.
    const stateless = this.folds.childrenOf(subject).filter(({ resource }) => this.stateless.has(resource.deployment));
    const unseen = this.#parts(subject, stateless, 'source');
    const uncovered = new Set(unseen.flatMap(({ mapped }) => [...mapped.fields.keys()]));

    const fields = combineMembers([...children.map(({ mapped }) => mapped.fields), ...unseen.map(childFields)]);
    return {
      fields: normaliseFields(subject.kind, withParentCopies(fields, ofParent, subject), host),
      covers: new Set([...own.attributesByField.keys(), ...ofChildren].filter((field) => !uncovered.has(field))),
      leftovers: leftoversOf([{ resource: subject.resource, mapped: own }, ...children]),
    };
  }

  live(subject: Subject): SpecView | undefined {
    const { kind, resource } = subject;
    const host = this.book.host(subject, 'live');
    const mapped = mapOwn(subject, host);
    if (!mapped) return undefined;
    return {
      fields: normaliseFields(kind, mapped.fields, host),
      covers: new Set([...omissionClasses(kind).keys()].filter((field) => !unreadFields(kind).includes(field))),
      leftovers: leftoversOf([{ resource, mapped }]),
    };
  }

  /** The fields that a child would write, were it this subject's. */
  fieldsOfChild(subject: Subject, child: Child): string[] {
    const layer = child.resource.attributes ? 'source' : 'state';
    return this.#parts(subject, [child], layer).flatMap(({ mapped }) => [...mapped.fields.keys()]);
  }

  #parts(subject: Subject, children: readonly Child[], layer: Exclude<Layer, 'live'>): Part[] {
    return children.flatMap(({ resource, fold }) => {
      const mapped = mapChild(subject.kind, fold, resource, this.book.host(subject, layer, resource));
      return mapped ? [{ resource, mapped }] : [];
    });
  }
}

/** What a child adds is unknown if the child may not exist. */
function childFields({ resource: { exists }, mapped }: Part): Fields {
  if (exists.is !== 'unknown') return mapped.fields;
  return new Map(Array.from(mapped.fields.keys(), (field) => [field, unknownValue(exists.why)]));
}

function withParentCopies(children: Fields, parent: readonly [string, Value][], subject: Subject): Fields {
  const fields = new Map(children);
  for (const [field, copy] of parent) {
    const ofChildren = children.get(field);
    if (ofChildren?.is === 'map' && copy.is === 'map') {
      fields.set(field, { ...ofChildren, entries: new Map([...copy.entries, ...ofChildren.entries]) });
    } else if (!ofChildren || isCollection(subject, field)) {
      fields.set(field, (ofChildren && combineAll([ofChildren, copy], field)) ?? copy);
    }
  }
  return fields;
}

function isCollection({ kind }: Subject, field: string): boolean {
  const schema = kind.crd.spec.properties?.[field];
  return Boolean(schema?.items ?? schema?.additionalProperties);
}

function leftoversOf(parts: readonly Part[]): Map<string, readonly Leftover[]> {
  return new Map(parts.map(({ resource, mapped }) => [resource.id, mapped.leftovers]));
}
