import type { Discovery, Lookup } from '../../../model/aws-call.js';
import { addTo } from '../../../model/collections.js';
import type { Deployment } from '../../../model/deployment.js';
import { type Environment, type InstanceKey, idOf, type Resource, type Unit } from '../../../model/estate.js';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import type { ProviderOutline } from '../../../model/stack-outline.js';
import type { UnknownValue, Value } from '../../../model/value.js';
import { awsType } from '../bridge/table.js';
import type { Findings } from '../findings.js';
import { limitExceeded } from '../interpreter/data.js';
import type { Flow } from '../interpreter/flow.js';
import { dictOf } from '../interpreter/runtime.js';
import type { Project } from '../project/project.js';
import type { ExportEntry, StackExport } from '../project/stack-export.js';
import { UNKNOWN_PART } from './logical-names.js';

export interface Provider extends Environment {
  readonly defaultTags: Value | undefined;
  readonly ignoredTags?: Value;
  readonly outline: ProviderOutline;
}

/** A resource, component or provider, as the options of others see it. */
export interface Node {
  readonly id: string;
  readonly qualifiedType: string;
  /** The unit that its children belong to. */
  readonly unit?: Unit;
  /** The AWS provider that it is, or that its children inherit. */
  readonly provider?: Provider;
  readonly nativeProvider?: Provider;
  /** Inherited by its children. */
  readonly doubts: readonly string[];
}

/** Where the running constructor of a component began, in the flow's calls and loops. */
interface Start {
  readonly calls: number;
  readonly loops: number;
}

/** Each part is undefined if it is not known. */
export interface StackName {
  readonly organization: string | undefined;
  readonly project: string | undefined;
  readonly stack: string | undefined;
}

export interface StackOutputs {
  readonly entries: ReadonlyMap<string, Value>;
  /** Set when there may be others. */
  readonly open?: UnknownValue;
}

/** The stacks of the run, as one of them sees the others. */
export interface Peers {
  /** The ids of the deployments that are this stack. */
  named(name: StackName): readonly string[];
  /** Undefined if that deployment is itself waiting for the one that asks. */
  outputsOf(id: string): StackOutputs | undefined;
}

/** What one run of a program registers. */
export class Stack {
  name: string | undefined;
  readonly resources: Resource[] = [];
  readonly units: Unit[] = [];
  /** By the identity of a host object, or by the store of a component. */
  readonly nodes = new WeakMap<object, Node>();
  /** The URNs of the export's entries that the source accounts for. */
  readonly matched = new Set<string>();
  readonly reachedCalls = new Set<Span>();
  readonly starts: Start[] = [];
  /** Why the source may not describe the resources that are registered from now on. */
  readonly doubts = new Set<string>();
  /** Calls whose replies would settle a look-up, by their JSON. */
  readonly lookups = new Map<string, Lookup>();
  /** What Python's `pulumi.export` was given. */
  readonly exports = dictOf();
  readonly peers: Peers;
  readonly discovery: Discovery;
  readonly project: Project;
  readonly deployment: Deployment;
  readonly stackExport: StackExport | undefined;
  readonly findings: Findings;
  readonly #addressUses = new Map<string, number>();
  readonly #entries = new Map<string, ExportEntry[]>();

  constructor(
    project: Project,
    deployment: Deployment,
    stackExport: StackExport | undefined,
    findings: Findings,
    discovery: Discovery,
    peers: Peers,
  ) {
    this.peers = peers;
    this.discovery = discovery;
    this.project = project;
    this.deployment = deployment;
    this.stackExport = stackExport;
    this.findings = findings;
    this.name = stackExport?.stack ?? deployment.stack;
    for (const entry of stackExport?.entries.values() ?? []) {
      addTo(this.#entries, matchKey(entry.token, entry.name), entry);
    }
  }

  /** A unique address, with its id. */
  allocate(wanted: string, unit: Unit | undefined): { address: string; id: string } {
    if (Math.max(this.resources.length, this.units.length) >= LIMITS.instancesPerRoot) {
      this.resources.length = 0;
      this.units.length = 0;
      this.matched.clear();
      throw limitExceeded(`${LIMITS.instancesPerRoot} resources or components`);
    }
    const plain = unit ? `${unit.address}/${wanted}` : wanted;
    const uses = (this.#addressUses.get(plain) ?? 0) + 1;
    this.#addressUses.set(plain, uses);
    const address = uses > 1 ? `${uses}#${plain}` : plain;
    return { address, id: idOf(this.deployment.id, address) };
  }

  /** The entry of the export with these types, from the outermost parent on, and this logical name. */
  entryOf(qualifiedType: string, name: string, isExternal = false): ExportEntry | undefined {
    const token = qualifiedType.split('$').at(-1) ?? '';
    const lineage = lineageKey(qualifiedType);
    const namesakes = this.#entries.get(matchKey(token, name)) ?? [];
    const entry = namesakes.find(
      (each) => each.isExternal === isExternal && lineageKey(each.qualifiedType) === lineage,
    );
    return entry && !this.matched.has(entry.urn) ? entry : undefined;
  }

  urnOf(qualifiedType: string, name: string): string | undefined {
    const isKnown =
      this.name !== undefined && this.project.name !== undefined && !`${qualifiedType}${name}`.includes(UNKNOWN_PART);
    return isKnown ? `urn:pulumi:${this.name}::${this.project.name}::${qualifiedType}::${name}` : undefined;
  }

  /** The key of the loops that repeat the current call, inside the innermost component. */
  keyAt(flow: Flow): InstanceKey | undefined {
    const keys = flow.loopKeys.slice(this.starts.at(-1)?.loops ?? 0);
    return keys.length > 1 ? keys.join('-') : keys[0];
  }

  declarationAt(flow: Flow, at: Span): string {
    const start = this.starts.at(-1);
    const sites = [...flow.calls.slice(start ? start.calls + 1 : 0).map((call) => call.at), at];
    return sites.map(({ file, line, column }) => `${file}:${line}:${column}`).join(' > ');
  }
}

/** A version of the provider may rename a class, and the module in another provider's token is only a guess. */
function matchKey(token: string, name: string): string {
  return `${awsType(token)?.name ?? token.replace(/:.*:/, ':').toLowerCase()}::${name}`;
}

function lineageKey(qualifiedType: string): string {
  const keys = qualifiedType.split('$').map((token) => matchKey(token, ''));
  return keys.join();
}
