import type { Kind } from '../mapping/kind.js';
import type { Leftover } from '../mapping/leftovers.js';
import type { Fields } from '../mapping/map-attributes.js';
import type { AwsCall } from '../model/aws-call.js';
import type { Blocker, UnreadPart } from '../model/blocker.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Assumption, Estate, Resource, Unit } from '../model/estate.js';
import type { Json, JsonObject } from '../model/json.js';
import type { Reason, Reference, Value } from '../model/value.js';
import type { EarlierObject } from './earlier.js';

export type ObjectVerdict = 'ready' | 'observe' | 'needs-discovery';
export type Verdict = ObjectVerdict | 'folded' | 'skipped';

/** Every decision of a run. Renderers print it and decide nothing. */
export interface Plan {
  readonly estate: Estate;
  /** One for each resource, in the estate's order. */
  readonly entries: readonly Entry[];
  /** In the order to apply them. */
  readonly objects: readonly AckObject[];
  /** The resources with a Kind that `--only` or `--exclude` leaves to another run. */
  readonly outOfScope: readonly OutOfScope[];
  readonly groups: readonly Group[];
  /** The object that an earlier run wrote for a resource, by its id, whether or not it gets one now. */
  readonly earlier: ReadonlyMap<string, EarlierObject>;
  readonly assumptions: readonly Assumption[];
  readonly diagnostics: readonly Diagnostic[];
  /** What could not be read in the whole estate, and the part of that which this run's scopes concern. */
  readonly unread: { readonly all: readonly UnreadPart[]; readonly inScope: readonly UnreadPart[] };
  /** The Kind and fact behind a reference, if its target has a Kind. */
  factBehind(reference: Reference): { readonly kind: Kind; readonly fact: string } | undefined;
  /** Fills in the references that are known, such as those left inside a derivation's arguments. */
  resolve(value: Value): Value;
}

/** A plan in which every group is taken to become a graph instance, until that has been tried. */
export interface Proposal {
  readonly plan: Plan;
  /** The plan if the members of these groups, by unit id, are flat manifests. They keep their names. */
  withFlatGroups(units: ReadonlySet<string>): Plan;
}

export interface Entry {
  readonly resource: Resource;
  readonly verdict: Verdict;
  /** Why it has that verdict, with the remedy where there is one. */
  readonly reasons: readonly string[];
  /** For a skipped resource, the closest thing to do instead. */
  readonly alternative?: string;
  readonly object?: AckObject;
  /** The objects whose specs hold it. A resource with an object of its own may have some too. */
  readonly parents: readonly AckObject[];
  /** Its attributes that are in no spec. */
  readonly leftovers: readonly Leftover[];
}

/** What discovery must know to find a resource, and to keep its secrets. */
export interface Sought {
  readonly resource: Resource;
  readonly kind: Kind;
  readonly region: string | undefined;
  readonly account: string | undefined;
  /** The spec as the source alone has it, with derivations, unknowns and secrets. */
  readonly declared: Fields;
  /** The Kind's facts that are known and not secret. */
  readonly facts: ReadonlyMap<string, string>;
  /** What the names of its candidates start with, for the key facts that the IaC tool generated. */
  readonly keyPrefixes: ReadonlyMap<string, string>;
  /** The key facts that only a listing gave. The next discovery must list again, or they would be lost. */
  readonly listedFacts: readonly string[];
  /** Its root lets the values of the Kind's confidential map be saved and written. */
  readonly writesEnvironment: boolean;
}

export interface OutOfScope extends Sought {
  /** An object in scope cannot be identified, or compared with its source, without it. */
  readonly isNeeded: boolean;
}

export interface AckObject extends Sought {
  /** Unique among the objects of its Kind, across namespaces. */
  readonly name: string;
  readonly namespace: string | undefined;
  readonly verdict: ObjectVerdict;
  /** It is `ready`, and promoted if the folder is gated. Any other object is read-only. */
  readonly isWritable: boolean;
  /** It is not to be applied: it needs discovery, or another member of its graph instance does. */
  readonly isHeldBack: boolean;
  /** Empty when it is `ready`. */
  readonly findings: readonly Finding[];
  /** The root causes of those findings that the user can remove. */
  readonly blockers: readonly Blocker[];
  /** The spec as a manifest holds it: no unknowns, no secrets, and `*Ref` fields where they help. */
  readonly spec: JsonObject;
  /** The same spec before that pruning, with derivations, unknowns and secrets. */
  readonly fields: Fields;
  /** Undefined for a Kind that needs none, and while they are not known. */
  readonly adoptionFields: Readonly<Record<string, string>> | undefined;
  /** The spec paths that ACK is told to leave to their other writers. */
  readonly ignoredDrift: readonly string[];
  readonly evidence: 'discovery' | 'state' | 'source';
  readonly drift: readonly Drift[];
  /** The AWS CLI command that finds or shows the resource, ready to paste. */
  readonly command: string;
  /** The resources in AWS that might be it, when discovery could not tell. Each is a set of key facts. */
  readonly candidates: readonly ReadonlyMap<string, string>[];
  /** The calls that discovery needs for it and could not answer. */
  readonly unanswered: readonly AwsCall[];
  /** The resource ids of the objects that it refers to. */
  readonly dependsOn: readonly string[];
  /** Those of a long `depends_on`, which `dependsOn` leaves out. */
  readonly awaits: ReadonlySet<string>;
  /** From 1. It depends only on earlier waves, or on its own where there is a cycle. */
  readonly wave: number;
}

/** One thing that keeps an object from being `ready`. */
export interface Finding {
  readonly verdict: Exclude<ObjectVerdict, 'ready'>;
  readonly fields: readonly string[];
  /** Whole sentences: the problem and the harm. */
  readonly message: string;
  readonly remedy?: string;
  /** The unknown that it is about. */
  readonly why?: Reason;
  /** The entry of `takeOver` that would clear it. `key` is the address as YAML. */
  readonly takeOver?: { readonly key: string; readonly paths: readonly string[] };
  /** The causes that the record must tell apart. `requested` is `--observe`; `unconfirmed`, an identifier from memory. */
  readonly because?: 'absent' | 'requested' | 'unconfirmed' | 'other-writer' | 'may-be-managed';
}

/** A difference between the source and what is deployed. The manifest follows what is deployed. */
export interface Drift {
  readonly path: string;
  /** Undefined where that side has nothing. A secret is the string `(secret)`. */
  readonly source: Json | undefined;
  readonly deployed: Json | undefined;
  /** What a manifest that followed the source would do, in words that can follow "ACK would". */
  readonly harm: string;
}

/** An outermost unit instance with more than one object: what becomes an instance of a kro graph. */
export interface Group {
  readonly unit: Unit;
  /** Unique among groups. Each member's name starts with it and a hyphen, unless that would be too long. */
  readonly name: string;
  readonly namespace: string | undefined;
  readonly members: readonly AckObject[];
  /** An instance is applied whole, so one member that needs discovery keeps all of them from being applied. */
  readonly isHeldBack: boolean;
}
