import type { Lookup } from './aws-call.js';
import type { UnreadPart } from './blocker.js';
import type { Deployment } from './deployment.js';
import type { Diagnostic } from './diagnostic.js';
import type { Selection } from './selection.js';
import type { Span } from './span.js';
import type { ProviderOutline, StackOutline } from './stack-outline.js';
import type { Loop, MapValue, Value } from './value.js';

/** `live` is no tool's: resources that were selected in AWS by their tags or ARNs. */
export type Flavour = 'cloudformation' | 'terraform' | 'pulumi' | 'crossplane' | 'live';

/** The vocabulary of a resource's type and attributes. Pulumi and Crossplane are translated to Terraform's. */
export type Dialect = 'cloudformation' | 'terraform';

/** Everything that the front ends found. It says nothing of ACK. */
export interface Estate {
  readonly deployments: readonly EvaluatedDeployment[];
  readonly units: readonly Unit[];
  readonly resources: readonly Resource[];
  readonly assumptions: readonly Assumption[];
  /** Read-only calls whose replies would settle values that are unknown now. */
  readonly lookups: readonly Lookup[];
  readonly diagnostics: readonly Diagnostic[];
}

/** What a front end learnt about a `Deployment`, besides its resources. */
export interface EvaluatedDeployment extends Pick<Deployment, 'id' | 'root'> {
  readonly flavour: Flavour;
  readonly files: readonly string[];
  /** The CloudFormation or Pulumi stack, when known. */
  readonly stack?: string;
  /** The state files or stack exports that were used. A resource that they lack may not be deployed. */
  readonly stateFiles: readonly string[];
  /** Whether a variable of this name reaches its code. Absent if the code could not be read. */
  takesVariable?(name: string): boolean;
  /** The keys of its variable and parameter files, declared or not. */
  readonly variablesInFiles?: readonly FileVariable[];
  /** The variables, parameters or config keys that nothing gave, so that a default stands for them. */
  readonly defaulted?: readonly string[];
  /** The CloudFormation parameters, outputs and exports that hold a secret, in any of its stacks. */
  readonly secretNames?: readonly string[];
  /** Why there may be resources that the inventory lacks. The source's word then makes nothing `ready`. */
  readonly incomplete: readonly string[];
  /**
   * The errors of its parameters, variables, settings or state, each also in `incomplete`. It may then name other
   * resources than those that are deployed, so no evidence makes anything of it `ready`.
   */
  readonly unreadInputs?: readonly Diagnostic[];
  readonly mentions?: readonly Mention[];
  readonly stackOutline?: StackOutline;
  /** The module calls whose code is missing, where no error says so. */
  readonly missingModules?: readonly UnreadPart[];
  /** Whether its code says that the tool lets go of this address without destroying it. */
  readonly releases?: (address: string) => boolean;
  /** It was read from state or from AWS, with no code. A run that does not ask for it says nothing of it. */
  readonly isCodeless?: true;
  /** Set if it was read from AWS. */
  readonly selection?: Selection;
  /** Whether this run looked where a resource of an earlier run is. Absent if it looked everywhere. */
  covers?(earlier: Partial<Record<'service' | 'kind' | 'region' | 'account', string>> & { address: string }): boolean;
}

export interface FileVariable {
  readonly name: string;
  readonly at: Span;
}

/** An output, local or data source that names resources, and so breaks when they leave the source. */
export interface Mention {
  readonly address: string;
  /** The module instance that it leaves the source with. */
  readonly unit?: string;
  readonly at: Span;
  /** Their ids. */
  readonly resources: readonly string[];
}

/** One instance of a module, nested stack or component. */
export interface Unit {
  readonly id: string;
  /** Its deployment's id. */
  readonly deployment: string;
  /** As the tool spells it: `module.jobs["a"]`. */
  readonly address: string;
  /** The call's logical name, and its key when the call is repeated. */
  readonly name: string;
  readonly key?: InstanceKey;
  readonly loop?: Loop;
  /** What repeats or switches each of its blocks, even one with no instance. Undefined if its language hides that. */
  readonly loops?: ReadonlyMap<string, Loop>;
  readonly parent?: string;
  /** Its resources' names start with its own even outside a graph, as a CDK construct's do. */
  readonly prefixesNames?: true;
  /** Its users call it as a Kubernetes API already, so they are told why if it gives no graph. */
  readonly expectsGraph?: true;
  /** The same for every instance of one module folder, template or class. */
  readonly definition: string;
  /** The folder, template or class name, without path or extension. */
  readonly definitionName: string;
  readonly at: Span;
  readonly inputs: ReadonlyMap<string, UnitInput>;
  /** Its outputs, or at least those that something outside the unit reads. */
  readonly outputs: ReadonlyMap<string, Value>;
}

export interface UnitInput {
  readonly type: InputType;
  /** Carries the `input` derivation. */
  readonly value: Value;
  readonly default?: Value;
  readonly description?: string;
  readonly allowed?: readonly Value[];
}

export type InputType =
  | { readonly is: 'string' | 'number' | 'bool' | 'any' }
  | { readonly is: 'list' | 'map'; readonly of: InputType }
  | { readonly is: 'object'; readonly fields: ReadonlyMap<string, InputType> };

export type InstanceKey = string | number;

/** One instance of a managed resource. Data sources and look-ups are not resources. */
export interface Resource {
  /** Unique in the estate: see `idOf`. */
  readonly id: string;
  /** Its deployment's id. */
  readonly deployment: string;
  readonly unit?: string;
  /** As the tool spells it: `module.jobs["a"].aws_sqs_queue.dlq`, `Network/PublicSubnet`. */
  readonly address: string;
  /** Other spellings that users may give for the address, such as a CDK construct path. */
  readonly aliases?: readonly string[];
  readonly dialect: Dialect;
  readonly type: string;
  /** The type as the author wrote it, where that differs: `aws:s3/bucket:Bucket`, `AWS::Serverless::Function`. */
  readonly declaredType?: string;
  /** The logical name that Kubernetes objects are named after. */
  readonly name: string;
  /** Set when a loop repeats the declaration. */
  readonly key?: InstanceKey;
  readonly loop?: Loop;
  /** The same for every instance of one declaration, across loops and across instances of its unit. */
  readonly declaration: string;
  readonly at: Span;

  /** What the source declares, without meta-arguments. A Terraform block is a list of maps. Absent if only in state. */
  readonly attributes?: MapValue;
  /** Its entry in the state or stack export, in the same shape. */
  readonly deployed?: MapValue;
  /** The id from an `import` block or option, or the physical id from the stack's resource list. */
  readonly physicalId?: string;
  /** True, derived from the condition if it has one; unknown if that is undecidable. Never false. */
  readonly exists: Value;
  readonly environment: Environment;
  /** Provider default tags or stack tags, as a map. */
  readonly inheritedTags?: Value;
  /** In place of those, the tags that its tool works out for this resource alone, as a map. */
  readonly addedTags?: Value;
  /** The provider's setting for tags that it leaves alone, in any shape. State does not show those tags. */
  readonly ignoredTags?: Value;
  /** The attributes that others are allowed to change, as dotted paths without list indexes; `*` for all. */
  readonly ignoredChanges: readonly string[];
  /** Ids of the resources that it names explicitly. References in its attributes need not be repeated. */
  readonly dependsOn: readonly string[];

  /** Why the source does not describe what is deployed. Only discovery can then make it `ready`. */
  readonly doubts: readonly string[];
  /** Set when the front end knows that there is nothing to adopt. */
  readonly skip?: Skip;
  /** Why its tool may not own it, or not where it seems to be. No evidence then makes its object writable. */
  readonly holds?: readonly Hold[];
  /** How the tool makes up its name when the source gives none, or only the start of one. */
  readonly naming?: Naming;
  /** Whether the tags that a tool stamps on what it deploys name this resource. Undefined if that cannot be told. */
  readonly isStampedBy?: (tags: ReadonlyMap<string, string>) => boolean | undefined;
  /** The command that asks its IaC tool's own records for its identifier. */
  readonly lookUpCommand?: (region: string | undefined) => string;
  readonly stackEntry?: StackEntry;
  readonly selected?: Selected;
  /** The Pulumi URN, when the stack is known. */
  readonly urn?: string;
  /** The Pulumi provider that deploys it. */
  readonly provider?: ProviderOutline;
}

/** What is known of a resource that was selected in AWS, and that no code describes. */
export interface Selected {
  /** What its ARN or physical id gives of its identifier. */
  readonly facts: ReadonlyMap<string, string>;
  readonly arn?: string;
  readonly hasNoKind?: boolean;
  /** The top-level stack that selected it. */
  readonly stack?: string;
  readonly owner?: Owner;
  /** The key of a tag that says an IaC tool manages it. Anybody may have set that, so it proves nothing. */
  readonly toolTag?: string;
  /** A sentence on why it may have an owner that was not seen. */
  readonly doubt?: string;
  /** The address under which the scanned code declares it, or may. The planner finds that out. */
  readonly declaredBy?: string;
}

/** A service, stack or controller that manages a resource. */
export interface Owner extends Skip {
  readonly name: string;
  /** ACK's tags may come from an object of an earlier run. */
  readonly isAck?: boolean;
}

/** How an IaC tool made up a name. It narrows a look-up, and is never used as a name. */
export interface GeneratedName {
  readonly prefix: string;
  readonly suffix: RegExp;
}

export interface Naming {
  readonly unnamed: GeneratedName;
  /** What follows a prefix that the source gives. */
  readonly suffixAfterPrefix: RegExp;
}

/** Each is a string, or unknown with its remedy. */
export interface Environment {
  readonly region: Value;
  readonly account: Value;
}

export interface Hold {
  readonly reason: string;
  readonly remedy: string;
}

export interface Skip {
  readonly reason: string;
  readonly alternative: string;
}

/** Where a resource stands in CloudFormation. */
export interface StackEntry {
  readonly logicalId: string;
  /** The logical ids of the nested stacks that lead to it, outermost first. */
  readonly nesting: readonly string[];
  /** The name or id of the stack that holds it directly, when known. */
  readonly stack?: string;
  /** Both `DeletionPolicy` and `UpdateReplacePolicy` are `Retain`. */
  readonly retained: boolean;
  /** The logical id of the SAM resource that it was expanded from. */
  readonly generatedBy?: string;
  /** Its path in a CDK app: `Shop/Billing/Queue/Resource`. */
  readonly constructPath?: string;
}

/** A default that the result relies on. */
export interface Assumption {
  readonly message: string;
  readonly at: Span;
  readonly subject?: string;
}

export function idOf(deployment: string, address: string): string {
  return `${deployment}::${address}`;
}

export function addressesOf({ address, aliases = [] }: Pick<Resource, 'address' | 'aliases'>): string[] {
  return [address, ...aliases];
}

/** What the user gave for a resource, under any of its addresses. */
export function givenFor<T>(resource: Resource, byAddress: ReadonlyMap<string, T>): T | undefined {
  return addressesOf(resource).flatMap((address) => (byAddress.has(address) ? [byAddress.get(address)] : []))[0];
}

/** A resource without what its IaC tool recorded of it, which says nothing of a part that is written inside it. */
export function withoutRecords(resource: Resource): Resource {
  const { deployed, physicalId, stackEntry, isStampedBy, lookUpCommand, ...declared } = resource;
  return declared;
}

/** `errorsOf` gives the inputs of a deployment that could not be read. Reporting them is left to the caller. */
export function withUnreadInputs(
  estate: Estate,
  errorsOf: (deployment: EvaluatedDeployment) => readonly Diagnostic[],
): Estate {
  const deployments = estate.deployments.map((deployment) => {
    const errors = errorsOf(deployment);
    if (errors.length === 0) return deployment;
    const incomplete = new Set([...errors.map(({ message }) => message), ...deployment.incomplete]);
    return {
      ...deployment,
      incomplete: [...incomplete],
      unreadInputs: [...(deployment.unreadInputs ?? []), ...errors],
    };
  });
  return { ...estate, deployments };
}

export function combineEstates(estates: readonly Estate[]): Estate {
  return {
    deployments: estates.flatMap((estate) => estate.deployments),
    units: estates.flatMap((estate) => estate.units),
    resources: estates.flatMap((estate) => estate.resources),
    assumptions: estates.flatMap((estate) => estate.assumptions),
    lookups: estates.flatMap((estate) => estate.lookups),
    diagnostics: estates.flatMap((estate) => estate.diagnostics),
  };
}
