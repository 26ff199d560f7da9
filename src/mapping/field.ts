import type { Json } from '../model/json.js';
import type { Doubt } from './doubt.js';
import type { Input } from './input.js';
import type { RuleContext, RuleResult } from './rules.js';
import type { Writer } from './writer.js';

interface Erases {
  readonly is: 'erased';
  readonly harm: string;
}

interface Withheld {
  readonly is: 'withheld';
  readonly reason: string;
}

/**
 * What the controller does when a manifest lacks the field.
 *
 * - `erases(harm)`: it removes or resets something.
 * - `'rewritten'`: omitting it, or a wrong value, causes a write. Fields that the CRD requires go here too.
 * - `'kept'`: omitting it is harmless, but a wrong value causes a write.
 * - `'ignored'`: it is never compared, or never sent.
 * - `withheld(reason)`: no manifest may hold it.
 */
type IfOmitted = Erases | 'rewritten' | 'kept' | 'ignored' | Withheld;

/** A value, or a function that is given the spec so far and returns undefined for "not set". */
export type Default = RuleResult | ((spec: Input, context: RuleContext) => RuleResult);

/** What can be said of a field at any depth. */
export interface ValueOptions {
  /**
   * The Kind that the field's `*Ref` sibling points to. Without it, the value is always written as a literal.
   * @example kmsMasterKeyID: { ifOmitted: 'rewritten', refersTo: 'kms/Key' } // may be written as kmsMasterKeyRef
   */
  readonly refersTo?: string;
  /**
   * A string, or a map of them, that may hold secrets and is written only if the source states it.
   * `--write-environment` lifts that for `'environment'`, but not for `'always'`. A Kind has one at most, and its live
   * read needs a `digest` of it.
   * @example stageVariables: { ifOmitted: 'rewritten', confidential: 'environment' }
   */
  readonly confidential?: 'environment' | 'always';
  /**
   * Who else may write it, besides those whom the source's `ignore_changes` admits. ACK would undo their changes.
   * @example desiredCount: { ifOmitted: 'rewritten', writtenBy: [autoScaling(/[^/]+$/, 'ecs:service:DesiredCount')] }
   */
  readonly writtenBy?: readonly Writer[];
  /**
   * ACK cannot undo a change to it: the controller never sends it in an update, or AWS lets nobody change it.
   * A function says for which specs that holds.
   * @example scalingConfig: { ifOmitted: 'rewritten', members: { desiredSize: { unwritten: true } } }
   */
  readonly unwritten?: true | ((spec: Input) => boolean);
}

export interface FieldOptions extends ValueOptions {
  /**
   * Only the tags, which are erased, and the fields of the Kind's key may go without it.
   * @example policy: { ifOmitted: erases('delete the bucket policy') }
   */
  readonly ifOmitted?: IfOmitted;
  /**
   * What it takes to settle the field, where state is not enough. `'discovery-or-trust'` is for a field that other
   * teams and controllers also write to. `'discovery'`, which `--trust-source` does not replace, is for versions and
   * sizes, and for values that are compared in a form that only AWS knows.
   * @example desiredCount: { ifOmitted: 'rewritten', evidence: 'discovery' } // an autoscaler changes it
   */
  readonly evidence?: 'discovery-or-trust' | 'discovery';
  /**
   * What AWS gives a resource whose source is silent. It counts only with `--trust-source`.
   * @example maxSessionDuration: { ifOmitted: 'rewritten', default: 3600 }
   * @example thumbprints: { ifOmitted: 'rewritten', default: chosenByAws } // only evidence can supply it
   */
  readonly default?: Default;
  /**
   * When AWS began to give that default. The report's assumption says so, and `doubt` looks for signs of greater age.
   * @example defaultSince: 'April 2023'
   */
  readonly defaultSince?: string;
  /**
   * Why AWS may hold something other than what the source and state say. Only discovery or a controller's log then
   * settles the field, and no default is assumed.
   * @example policy: { ifOmitted: 'rewritten', doubt: storedOtherwise }
   */
  readonly doubt?: Doubt | readonly Doubt[];
  /**
   * How the controller compares it. `'as-text'`: JSON documents must match byte for byte, not merely in meaning.
   * A function is for a list in which the controller logs more differences than it acts on: `verify` gives it the two
   * lists as logged, and it says whether the update would find nothing to do.
   * @example eventPattern: { ifOmitted: 'rewritten', compared: 'as-text' }
   * @example entries: { ifOmitted: erases('delete the entries that are not listed'), compared: hasSameItems }
   */
  readonly compared?: 'as-text' | ((desired: readonly Json[], live: readonly Json[]) => boolean);
  /**
   * The AWS CLI prints its documents parsed, so a reply does not show their whitespace and the source's stands.
   * @example inlinePolicies: { ifOmitted: 'rewritten', compared: 'as-text', reprinted: true }
   */
  readonly reprinted?: true;
  /**
   * For a top-level field that the CRD keeps as text: what that text must spell.
   * @example delaySeconds: { ifOmitted: 'rewritten', spells: 'number' }
   */
  readonly spells?: 'number' | 'boolean';
  /**
   * Discovery's reads do not show it. Any other field that they lack is taken to be unset in AWS.
   * @example loggingConfiguration: { ifOmitted: erases('turn logging off'), unread: true }
   */
  readonly unread?: boolean;
  /**
   * Brings it into the form that the controller compares as equal. Runs on source, state and AWS's reply alike.
   * @example functionConfig: { ifOmitted: 'rewritten', normalise: (config) => filledIn(config, { comment: '' }) }
   */
  readonly normalise?: (field: Input, spec: Input, context: RuleContext) => RuleResult;
  /**
   * The fields inside it, by dotted path through structs and lists.
   * @example vpcConfig: { ifOmitted: 'rewritten', members: { subnetIDs: { refersTo: 'ec2/Subnet' } } }
   * @example security: { ifOmitted: 'rewritten', members: { 'user.password': withheld('ACK would reset it.') } }
   */
  readonly members?: Readonly<Record<string, ValueOptions | Withheld>>;
}

/** By top-level spec field. `path: 'rewritten'` is short for `path: { ifOmitted: 'rewritten' }`. */
export type FieldDeclarations = Readonly<Record<string, IfOmitted | FieldOptions>>;

/**
 * `harm` can follow "ACK would". A report names only the first few, so a Kind lists its worst first.
 * @example versioning: erases('suspend versioning')
 */
export function erases(harm: string): Erases {
  return { is: 'erased', harm };
}

/**
 * The report gives `reason` to whoever set the field in the source.
 * @example masterUserPassword: withheld('Naming a password makes ACK reset it.')
 */
export function withheld(reason: string): Withheld {
  return { is: 'withheld', reason };
}

/** A default that no document gives, so that only evidence can supply it. */
export function chosenByAws(): RuleResult {
  return { is: 'unknown', why: { cause: 'computed', message: 'AWS chose it at deployment' } };
}
