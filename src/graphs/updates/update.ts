import { isDeepStrictEqual } from 'node:util';
import { asClause } from '../../model/blocker.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import { arrayOf, type JsonObject, objectOf, textAt } from '../../model/json.js';
import type { Expander } from '../cel/expander.js';
import { asWritten, type EarlierGraph, type Graph, type GraphAudit, type GraphInstance } from '../graph.js';
import { compatibleSchema, NoUpdateError, unusedFields } from './compatible.js';
import { passesRules, readDeclared, writeDeclared } from './declared.js';
import { narrowings } from './narrowed.js';
import { type MadeObject, type Objects, objectKey, objectsOf, type Statuses, withDocumentsParsed } from './objects.js';
import { compatibleStatus, typeProbes } from './status.js';

export interface UpdateTools {
  readonly expander: Expander;
  readonly audit: GraphAudit;
  readonly statuses: Statuses;
}

const WITH_ALL = 'To update it, generate with all its instances in scope.';
const OBSERVE_FIRST = 'To update it, generate with `--observe` and apply that first.';

/** Holds a graph that was built for this run's instances against the one that a cluster may have under its name. */
export class GraphUpdate {
  readonly #wanted: JsonObject;
  readonly #live: JsonObject;

  constructor(
    private readonly earlier: EarlierGraph,
    private readonly fresh: Graph,
    private readonly tools: UpdateTools,
  ) {
    this.#wanted = objectOf(asWritten(fresh).spec);
    this.#live = earlier.onDisk().spec;
  }

  get changesNothing(): boolean {
    return isDeepStrictEqual(this.#live, this.#wanted);
  }

  /** Whether the graph on disk, as it is, gives every fresh instance its objects. */
  get fitsAsItIs(): boolean {
    return this.changesNothing || this.#faultForFresh(this.#live) === undefined;
  }

  /** The fresh graph in a form that kro takes as an update, and that still serves the instances that the run leaves alone. */
  applied(): Graph {
    const { held, waiting } = this.earlier.onDisk();
    const ids = new Set(arrayOf(this.#wanted.resources).map((resource) => objectOf(resource).id));
    const needed = new Set([
      ...held.flatMap((one) => [...this.#objects(this.#live, one).made.values()].map(({ id }) => id)),
      // These cannot be expanded yet, but have an entry for each member.
      ...waiting.flatMap(({ spec }) => Object.keys(objectOf(objectOf(spec).adopt))),
    ]);
    const missing = arrayOf(this.#live.resources).filter(
      (resource) => !ids.has(objectOf(resource).id) && needed.has(String(objectOf(resource).id)),
    );
    const resources = [...arrayOf(this.#wanted.resources), ...missing];
    const spec = asWritten({
      document: { ...this.#wanted, schema: this.#schemaFor([...held, ...waiting]), resources },
    });

    refuseFor(this.#faultInStatus(spec) ?? this.#faultForFresh(spec));
    refuseFor(this.#faultForHeld(spec, held, waiting), WITH_ALL);
    refuseFor(this.#faultMeanwhile(spec), OBSERVE_FIRST);
    return { ...this.fresh, document: { ...this.fresh.document, spec }, warning: this.#warningOf(spec) };
  }

  #warningOf(spec: JsonObject): Diagnostic | undefined {
    const clauses = this.earlier.mayBeLive ? narrowings(this.#live, this.#wanted, spec) : [];
    if (clauses.length === 0) return undefined;
    return {
      severity: 'warning',
      code: 'graph-narrowed',
      message: `The graph ${this.fresh.name} now takes fewer instances: ${clauses.join('; ')}.`,
      remedy:
        'If you wrote instances of it yourself, check them with `ack-adopt audit DIR --instances PATH` before you apply it.',
    };
  }

  #schemaFor(held: readonly JsonObject[]): JsonObject {
    const [live, wanted] = [objectOf(this.#live.schema), objectOf(this.#wanted.schema)];
    const specs = held.map(({ spec }) => spec ?? {});
    const declared = compatibleSchema(readDeclared(live), readDeclared(wanted), specs);
    if (this.earlier.isOfFirstRelease && unusedFields(declared).length > 0) {
      throw new NoUpdateError('an earlier release wrote it, with another schema');
    }
    const fields = isDeepStrictEqual(writeDeclared(declared), writeDeclared(readDeclared(wanted)))
      ? {}
      : writeDeclared(declared);
    const { status, ...head } = wanted;
    return { ...head, ...fields, status: compatibleStatus(live.status, status) };
  }

  #faultInStatus(spec: JsonObject): string | undefined {
    const schema = objectOf(spec.schema);
    const status = typeProbes(objectOf(this.#live.schema).status, schema.status, this.tools.expander);
    if (Object.keys(status).length === 0) return undefined;
    const { faults } = this.tools.audit(this.#document({ ...spec, schema: { ...schema, status } }), [], []);
    const [path] = faults.flatMap((fault) => /^schema\.(status\S+)/.exec(fault)?.[1] ?? []);
    return path && `${path} may change its type, which kro refuses`;
  }

  #faultForFresh(spec: JsonObject): string | undefined {
    const documents = (isHeldBack: boolean): JsonObject[] =>
      this.fresh.instances.filter(({ group }) => group.isHeldBack === isHeldBack).map(asWritten);
    const differs = (instance: GraphInstance): boolean => {
      const wanted = this.#objects(this.#wanted, asWritten(instance));
      const isKnown = wanted.isWhole || instance.group.isHeldBack;
      const unready = instance.group.members.filter(({ verdict }) => verdict !== 'ready');
      const keys = new Set(unready.map(({ kind, name }) => objectKey(kind.id, name)));
      const given = this.#objects(spec, asWritten(instance));
      return !isKnown || !isDeepStrictEqual(withDocumentsParsed(wanted, keys), withDocumentsParsed(given, keys));
    };
    const fault = this.#refusal(spec, documents(false), documents(true));
    // An update has the wanted defaults, so the same templates give the same objects.
    if (fault || (spec !== this.#live && isDeepStrictEqual(spec.resources, this.#wanted.resources))) return fault;
    const other = this.fresh.instances.find(differs);
    return other && `it would give ${other.group.name} other objects than the source does`;
  }

  #faultForHeld(spec: JsonObject, held: readonly JsonObject[], waiting: readonly JsonObject[]): string | undefined {
    const changed = held.find((instance) => {
      const before = this.#objects(this.#live, instance);
      return !before.isWhole || !isDeepStrictEqual(before, this.#objects(spec, instance));
    });
    if (!changed) return this.#refusal(spec, held, waiting);
    return `the update would change the objects of ${textAt(changed, 'metadata.name')}, which this run leaves alone`;
  }

  /** A cluster gets the graph before the instances, and kro expands it with the old ones at once. */
  #faultMeanwhile(spec: JsonObject): string | undefined {
    const { instances } = this.earlier.onDisk();
    for (const instance of this.fresh.instances) {
      const old = instances.get(instance.group.name);
      if (!old) continue;
      const between = [...this.#objects(spec, old).made].filter(([, { isWritable }]) => isWritable);
      if (between.length === 0) continue;
      const ends = [this.#objects(this.#live, old), this.#objects(spec, asWritten(instance))];
      const [key] =
        between.find(
          ([key, one]) =>
            !isBetween(
              one,
              ends.flatMap(({ made }) => made.get(key) ?? []),
            ),
        ) ?? [];
      if (key) return `${key} would be written with wrong values between applying the graph and its instance`;
    }
    return undefined;
  }

  #refusal(spec: JsonObject, instances: readonly JsonObject[], heldBack: readonly JsonObject[]): string | undefined {
    const [fault] = this.tools.audit(this.#document(spec), instances, heldBack).faults;
    if (fault) return `the update would fail the audit: ${asClause(fault)}`;
    const declared = readDeclared(objectOf(spec.schema));
    const refused = [...instances, ...heldBack].find((one) => !passesRules(one.spec, declared, this.tools.expander));
    return refused && `its schema would refuse ${textAt(refused, 'metadata.name')}`;
  }

  #document(spec: JsonObject): JsonObject {
    return { ...asWritten(this.fresh), spec };
  }

  #objects(spec: JsonObject, instance: JsonObject): Objects {
    return objectsOf(spec, instance, this.tools.expander, this.tools.statuses);
  }
}

function refuseFor(fault: string | undefined, wayOn?: string): void {
  if (fault) throw new NoUpdateError(fault, wayOn);
}

/** It is writable before or after, and each of its fields has its value from before or after. */
function isBetween({ fields }: MadeObject, ends: readonly MadeObject[]): boolean {
  const names = new Set([fields, ...ends.map((end) => end.fields)].flatMap(Object.keys));
  return (
    ends.some(({ isWritable }) => isWritable) &&
    [...names].every((name) => ends.some((end) => isDeepStrictEqual(end.fields[name], fields[name])))
  );
}
