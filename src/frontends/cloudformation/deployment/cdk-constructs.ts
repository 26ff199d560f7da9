import { arrayOf, type Json, memberAt, objectOf, textAt } from '../../../model/json.js';

/** What an assembly says about the constructs of one stack. Paths start at the app: `Prod/Shop/Billing`. */
export interface ConstructTree {
  /** The stack's own path. */
  readonly path: string;
  /** Its node in `tree.json`. */
  readonly node: Json | undefined;
  /** By path: the stack trace of the construct's making, innermost frame first. */
  readonly traces: ReadonlyMap<string, readonly string[]>;
}

/** A construct that is used as a unit. */
export interface UnitConstruct {
  readonly id: string;
  /** Its class, or else the ids of its children. */
  readonly definitionName: string;
}

/** What `tree.json` calls a class that no jsii library publishes. */
const APP_CLASS = 'constructs.Construct';
/** CDK's own classes stand for one resource and what it needs, except for its patterns. */
const RESOURCE_CLASS = /^(aws-cdk-lib\.|@aws-cdk\/|monocdk\.)(?!.*[_-]patterns\.)/;
const CONSTRUCTOR_FRAME = /^new ([A-Za-z_$][\w$]*) \((?!.*node_modules)/;

export function nodeAt(node: Json | undefined, path: string): Json | undefined {
  return path.split('/').reduce((parent, id) => memberAt(memberAt(parent, 'children'), id), node);
}

export function traceIn(entries: Json | undefined): string[] {
  const frames = arrayOf(entries).flatMap((entry) => {
    const type = textAt(entry, 'type');
    if (type === 'aws:cdk:creationStack') return arrayOf(memberAt(entry, 'data'));
    return type === 'aws:cdk:logicalId' ? arrayOf(memberAt(entry, 'trace')) : [];
  });
  return frames.filter((frame) => typeof frame === 'string');
}

/** The stack's child with this id, if it is a unit. `paths` lead from the stack to the resources in it. */
export function unitConstruct(tree: ConstructTree, id: string, paths: readonly string[]): UnitConstruct | undefined {
  const node = nodeAt(tree.node, id);
  const published = classOf(node);
  if (published === undefined || RESOURCE_CLASS.test(published)) return undefined;

  const className = published === APP_CLASS ? appClassOf(tree, paths) : published.split('.').at(-1);
  const children = Object.keys(objectOf(memberAt(node, 'children')) ?? {}).sort();
  return { id, definitionName: className ?? children.join('-') };
}

function classOf(node: Json | undefined): string | undefined {
  return textAt(node, 'constructInfo.fqn');
}

/** The constructors that were running. A stack's trace starts at the call of its own, which is left out. */
function classesIn(trace: readonly string[] = [], [stackCall = '']: readonly string[] = []): string[] {
  const own = trace.includes(stackCall) ? trace.slice(0, trace.indexOf(stackCall) - 1) : trace;
  return own.flatMap((frame) => CONSTRUCTOR_FRAME.exec(frame)?.[1] ?? []);
}

/** Each of the app's constructs on the way to a resource has a constructor in its trace, unless it is a bare group. */
function appClassOf({ path, node, traces }: ConstructTree, paths: readonly string[]): string | undefined {
  const [first = [], ...others] = paths.map((one) => classesIn(traces.get(`${path}/${one}`), traces.get(path)));
  const common = first.filter((name) => others.every((other) => other.includes(name)));
  const depthOf = (one: string): number =>
    one.split('/').filter((_, at, ids) => classOf(nodeAt(node, ids.slice(0, at + 1).join('/'))) === APP_CLASS).length;
  return common[Math.min(...paths.map(depthOf)) - 1];
}
