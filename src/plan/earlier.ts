import { digestOf } from '../model/digest.js';
import { goJson, type JsonObject } from '../model/json.js';
import type { Whereabouts } from '../model/scope.js';

/** What the planner is told of earlier runs into the same folder. */
export interface Earlier {
  readonly objects: readonly EarlierObject[];
  /** Only `promote` makes an object writable. */
  readonly isGated: boolean;
  /** The ids of the deployments that were read before and are not now. What they give now may rest on a default. */
  readonly unread: ReadonlySet<string>;
  /** Whether this name went out of use while it stood for something other than `holder`. */
  isRetired(space: string, name: string, holder: () => string | undefined): boolean;
}

/** An ACK object that an earlier run wrote. */
export interface EarlierObject {
  /** The id that its address has in this run. Undefined if it came from a folder that is not scanned now. */
  readonly resourceId: string | undefined;
  readonly whereabouts: Whereabouts;
  /** The Kind's id. */
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The name of the graph instance that it is a member of. */
  readonly instance: string | undefined;
  readonly facts: ReadonlyMap<string, string>;
  readonly account: string | undefined;
  readonly region: string | undefined;
  /** The digest of its spec, unless that has changed since anything but memory gave its identifier. */
  readonly confirmedSpec: string | undefined;
  /** Its `ignore-field-drift` annotation; empty for none. */
  readonly ignoredDrift: string;
  readonly isPromoted: boolean;
  readonly isReleased: boolean;
  /** The source had stopped giving its AWS resource. */
  readonly isKept: boolean;
  /** The resources that were folded into it, may still be in AWS, and are not in this run's code. */
  readonly absentChildren: readonly string[];
  /** A cluster may depend on it, or on another object in its file. */
  readonly isPermanent: boolean;
  /** This run may drop its file, and give its name to another resource. */
  readonly isReplaceable: boolean;
  /** This run would know if its address no longer held it, so another address may take it over. */
  readonly mayMove: boolean;
  /** It came from a stack, or from code or state that is still where it was. */
  readonly hasSource: boolean;
  /** Its spec came from discovery. */
  readonly wasDiscovered: boolean;
}

export function specDigestOf(spec: JsonObject): string {
  return digestOf(goJson(spec));
}

/** Names one AWS resource among those of an account and region. Undefined unless its whole key is known. */
export function identityOf(
  kind: { readonly id: string; readonly identity: { readonly key: readonly string[] } },
  facts: ReadonlyMap<string, string>,
): string | undefined {
  const key = kind.identity.key.map((fact) => facts.get(fact));
  return key.includes(undefined) ? undefined : JSON.stringify([kind.id, ...key]);
}

/** The space in which the names of graph instances are unique. */
export const INSTANCE_NAMES = 'instance';

/** An instance stands for its members' resources. The first of them says which instance it is. */
export function instanceIdentity(members: readonly string[]): string {
  return members.toSorted()[0] ?? '';
}
