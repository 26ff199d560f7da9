import type { CrdFacts } from '../catalog/schema.js';
import { RUN_DISCOVERY } from '../model/aws-call.js';
import type { Dialect, Resource, Skip } from '../model/estate.js';
import type { Default, FieldDeclarations } from './field.js';
import type { Input } from './input.js';
import type { Live } from './live.js';
import type { RuleContext, Rules } from './rules.js';

/** Something that can be known about one resource, and that other resources may refer to: a name, an id, an ARN. */
export interface Fact {
  /** Its path in the spec. A fact that evidence supplies is written there. */
  readonly spec?: string;
  /** Its path in the status, where a kro graph reads it. */
  readonly status?: string;
  /** Its path in the live attributes. */
  readonly live?: string;
  /** A template that gives it when the source does not set `spec`. */
  readonly built?: string;
  /** Other facts that contain it, each with the pattern that matches it there. */
  readonly partOf?: Readonly<Record<string, RegExp>>;
  /** It is the id of another resource, such as a VPC's main route table: a child that names it is not this one's. */
  readonly ofAnother?: boolean;
}

interface Identity {
  /** The facts that single out the resource in AWS. It is identified when all are known. */
  readonly key: readonly string[];
  /** For a Kind that is found by its status: each key of the `adoption-fields` annotation, with its fact. */
  readonly adoptionFields?: Readonly<Record<string, string>>;
}

/** By top-level spec field. */
export type Defaults = Readonly<Record<string, Default>>;

/** How a child names its parent, where one attribute does not say it all. */
export interface Parent {
  /**
   * The attributes that may name it. The first that is set counts.
   * @example parent: { namedBy: ['GroupId', 'GroupName'] }
   */
  readonly namedBy: readonly [string, ...string[]];
  /**
   * For a parent whose key has two parts: the child's attribute that gives the other part, and that fact.
   * @example parent: { namedBy: ['principal_arn'], restOfKey: { attribute: 'cluster_name', fact: 'clusterName' } }
   */
  readonly restOfKey?: { readonly attribute: string; readonly fact: string };
  /**
   * Whether the child has a parent of this Kind at all, where its type alone does not say.
   * @example parent: { namedBy: ['function_name'], when: (child) => !child.has('qualifier') } // else it is an alias's
   */
  readonly when?: (child: Input) => boolean;
  /**
   * For names that repeat: whether a candidate of that name is the one. A reference to the parent needs no such test.
   * @example parent: { namedBy: ['rule'], matches: isOnSameBus }
   */
  readonly matches?: (child: Input, candidate: RuleContext) => boolean;
}

/** A type with no Kind of its own, whose attributes belong in this Kind's spec. */
export interface Fold {
  /**
   * The attribute that names the parent, or a list of parents, by reference or by any of its facts.
   * @example aws_sqs_queue_policy: { parent: 'queue_url', rules: { policy: 'policy' } }
   */
  readonly parent: string | Parent;
  /** A child's top-level attributes are never matched by name: its `name` is not its parent's. */
  readonly rules: Rules;
}

/** Resources that a dialect writes inside another resource, as a list or as a single block. */
export interface Embedding {
  readonly type: string;
  readonly attribute: string;
  /** Attributes that each item takes from its host: the host's of that name, or a reference such as `Ref`. */
  readonly inherits: Readonly<Record<string, string>>;
  /** The host holds only a text. It becomes the resource's attribute of the same name. */
  readonly isText?: boolean;
}

/** One IaC type that becomes this Kind. */
export interface Source {
  readonly type: string;
  /** The fact that each readable attribute gives: `id` and `arn`, or `Ref` and the `Fn::GetAtt` names. */
  readonly attributes: Readonly<Record<string, string>>;
  /** Templates for the import id or physical id, the first that fits winning. By default it is `id` or `Ref`. */
  readonly physicalId?: readonly string[];
  /** The fact that `Ref` gives for one resource, for a type where that depends on its properties. */
  readonly refGives?: (resource: Resource) => string;
  /** For a type that takes over an existing resource: the argument that names it. It is among `attributes`. */
  readonly takesOver?: string;
  /** The attribute that holds the start of a generated `name` fact, if not `name_prefix`. */
  readonly namePrefix?: string;
  readonly rules?: Rules;
  /** The attribute that holds the tags, if not `tags` or `Tags`. */
  readonly tags?: string;
  /** What the IaC tool deploys when the source is silent. Always written. A function also sees what children add. */
  readonly defaults?: Defaults;
  readonly embeddedIn?: readonly Embedding[];
}

interface DialectMapping {
  readonly sources: readonly Source[];
  readonly folds?: Readonly<Record<string, Fold>>;
  /** Related types that the controller neither reads nor changes, each with what the user should know. */
  readonly leavesAlone?: Readonly<Record<string, string>>;
}

export interface CheckContext extends RuleContext {
  /** The resource's attributes in AWS, if it was discovered. */
  readonly live: Input | undefined;
  /** Its attributes in the source or, failing that, in state. */
  readonly attributes: Input;
  readonly dialect: Dialect;
  /** The spec paths that someone else also writes, unless the user has taken them over. */
  readonly sharedPaths: readonly string[];
  /** Every tag that the best evidence shows, AWS's and ACK's own included. */
  readonly deployedTags: ReadonlyMap<string, string>;
  /** The IaC types of the resources that refer to this one. */
  referrerTypes(): ReadonlySet<string>;
}

/** How to tell the resources that AWS makes and manages itself. */
interface AwsOwned {
  /** By fact: the names that AWS keeps for them. */
  readonly facts?: Readonly<Record<string, RegExp>>;
  /** The path of the live attribute that is set on them, and not false. */
  readonly live?: string;
}

interface KindDefinition {
  readonly facts: Readonly<Record<string, Fact>>;
  readonly identity: Identity;
  /** The controller finds it whatever region it is told: a global service, or a bucket. */
  readonly foundInAnyRegion?: boolean;
  /** The spec path of the tags, if not `tags`. */
  readonly tags?: string;
  /** Everything about each top-level spec field. One that is not listed keeps the object read-only. */
  readonly fields: FieldDeclarations;
  /** Annotations that every object of the Kind needs, besides those of adoption. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** The controller's own tags are enough to cause a Modify, so they must be on the resource beforehand. */
  readonly needsAckTagsFirst?: boolean;
  /** Each gives a sentence on why the object must stay read-only, or undefined. Reading an unknown also holds it. */
  readonly holds?: readonly ((spec: Input, context: CheckContext) => string | undefined)[];
  /**
   * Such a resource is skipped, even if the IaC has imported it.
   * @example awsOwned: { facts: { arn: /:iam::aws:/ } }
   */
  readonly awsOwned?: AwsOwned;
  /**
   * The AWS types that may change it. Without this, any skipped resource that names it may.
   * @example changedOnlyBy: /^(aws_sqs_|AWS::SQS::)/ // others only send to a queue
   */
  readonly changedOnlyBy?: RegExp;
  /** Why this resource cannot be adopted safely at all. */
  readonly skip?: (spec: Input, context: CheckContext) => Skip | undefined;
  readonly terraform: DialectMapping;
  readonly cloudformation: DialectMapping;
  readonly live: Live;
}

export interface NamedKind extends KindDefinition {
  /** `Role` */
  readonly name: string;
}

/** The order in which objects are applied, where their dependencies leave it open. */
export const TIERS = ['access', 'network', 'data', 'workload'] as const;
export type Tier = (typeof TIERS)[number];

/** A Kind, with what it has from its service. */
export interface Kind extends NamedKind {
  /** `iam/Role` */
  readonly id: string;
  readonly service: string;
  readonly tier: Tier;
  readonly crd: CrdFacts;
}

/** `name` is the CRD's. The Kind takes effect once its service lists it. */
export function defineKind(name: string, definition: KindDefinition): NamedKind {
  return { ...definition, name };
}

/** A fold's `parent`, in the long form. */
export function parentOf({ parent }: Fold): Parent {
  return typeof parent === 'string' ? { namedBy: [parent] } : parent;
}

/** The attributes of a child that say whose it is, and so need no rule. */
export function parentAttributes(fold: Fold): readonly string[] {
  const { namedBy, restOfKey } = parentOf(fold);
  return restOfKey ? [...namedBy, restOfKey.attribute] : namedBy;
}

/** The controller looks the resource up by these facts of its spec. */
export function bySpec(...key: string[]): Identity {
  return { key };
}

/** The controller needs these `adoption-fields`; without them it creates a second resource. */
export function byAdoptionFields(adoptionFields: Readonly<Record<string, string>>): Identity {
  return { key: [...new Set(Object.values(adoptionFields))], adoptionFields };
}

/** The ARN, which most controllers put in the same place. */
export function ackArn(fact: Pick<Fact, 'built' | 'live'>): Fact {
  return { status: 'ackResourceMetadata.arn', ...fact };
}

/** A hold for a Kind that must equal, member for member, what AWS made of the source. */
export function untilDiscovered(reason: string): (spec: Input, context: CheckContext) => string | undefined {
  return (_, { live }) => (live ? undefined : `${reason} ${RUN_DISCOVERY}`);
}
