import type { Rules } from './rules.js';

/**
 * What follows `aws`, split at spaces before placeholders are filled: `iam get-role --role-name {name}`. It may name
 * the Kind's key facts, what earlier steps bound, and `{region}`, `{account}` and `{partition}`. `discover.sh` and the
 * planner fill it alike, so the planner finds the reply that the script saved.
 */
export type CallTemplate = string;

/** Binds a name to each string that a JMESPath expression, with no placeholder in it, finds in a reply. */
export interface Step {
  readonly call: CallTemplate;
  readonly each: string;
  readonly as: string;
  /** A prefix to drop from each value, as Route 53 puts `/hostedzone/` before an id. */
  readonly after?: string;
}

export interface Read {
  readonly call: CallTemplate;
  /** JMESPath to the part of the reply that matters. It may not hold placeholders. */
  readonly pick?: string;
  /** Takes from the picked list the first item whose members, by JMESPath, equal these templates. */
  readonly where?: Readonly<Record<string, string>>;
  /** Undoes AWS's escaping of the members that `where` compares. */
  readonly unescape?: (text: string) => string;
  /** The attribute that the result becomes. Without it, the result's members become attributes. */
  readonly as?: string;
  /** Error codes that mean "there is none". Any other error makes the result unknown. */
  readonly absent?: readonly string[];
  /**
   * By attribute: JMESPath to the member by which a successful reply says that it could not give that attribute whole.
   * @example errors: { Tags: 'TagsError' }
   */
  readonly errors?: Readonly<Record<string, string>>;
  /** Makes the call once for each value; the result is a list. */
  readonly forEach?: Step;
  /** Makes the call for the step's first value, and not at all if it has none. */
  readonly using?: Step;
  /** JMESPath to a string or a map in the reply that may hold secrets: the script saves their digests instead. */
  readonly digest?: string;
  /** By spec field: the members of the reply that repeat parts of it. They are masked if the field holds a secret. */
  readonly quotes?: Readonly<Record<string, readonly string[]>>;
}

/** How to find a Kind's resources in AWS and read them as the controller does. */
export interface Live {
  /**
   * Lists candidates by binding each key fact in turn. A step whose fact is already known is not run, and a
   * fact that has no step must come from the source.
   */
  readonly find: readonly Step[];
  /** The first read says whether the resource exists. Together they make the attributes that `rules` map. */
  readonly reads: readonly [Read, ...Read[]];
  readonly rules?: Rules;
  /** The attribute that holds the tags, if not `Tags`. */
  readonly tags?: string;
  /**
   * Spec paths, besides tags, in which a candidate must agree with the source to be taken for it. Lists agree in any
   * order, and a path through one names a field of all its items.
   */
  readonly match?: readonly string[];
  /** CloudFormation tags every one that it makes, so one without those tags is no stack's. */
  readonly taggedByStacks?: boolean;
  /**
   * Commands that find one resource by hand, best first; the first that can be filled is printed. Placeholders are
   * facts, spec paths or `{tag:Name}`. Without one, the listing is printed.
   */
  readonly lookups?: readonly CallTemplate[];
}
