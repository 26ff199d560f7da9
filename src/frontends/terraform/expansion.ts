import { EvaluationError } from '../../eval/call.js';
import { withLearntOf } from '../../eval/learnt.js';
import { computedFrom, inLoop } from '../../eval/operators.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { InstanceKey } from '../../model/estate.js';
import { compareText } from '../../model/json.js';
import type { Span } from '../../model/span.js';
import {
  boolValue,
  type Loop,
  listValue,
  mapValue,
  NULL,
  numberValue,
  type Reason,
  stringValue,
  unknownValue,
  type Value,
} from '../../model/value.js';
import { addressOf, isModuleName } from './address.js';
import { pairsOf } from './expression/collections.js';
import { evaluate } from './expression/evaluate.js';
import { BINARY, not } from './expression/operators.js';
import { bind, type Scope } from './expression/scope.js';
import { waitFor } from './expression/unknowns.js';
import { toBool, toNumber, toText } from './functions/scalars.js';
import type { DeploymentRun } from './run.js';
import type { StateNode } from './state/tree.js';
import { argumentOf, type Block, blocksOf, type Expression } from './syntax/tree.js';

/** Where a block is declared: one instance of a module. */
export interface Site {
  readonly run: DeploymentRun;
  readonly address: string;
  readonly scope: Scope;
  readonly exists: Value;
  readonly state: StateNode | undefined;
}

/** One instance of a resource or module block. */
export interface Repetition extends Site {
  readonly key: InstanceKey | undefined;
  readonly loop?: Loop;
}

export interface Expansion<Instance> {
  readonly instances: readonly Instance[];
  /** What a reference to the block gives: an object, a tuple or an object of objects. */
  readonly value: Value;
  readonly loop?: Loop;
}

type LoopKind = 'count' | 'for_each';
/** For each instance, its key and `each.value`. */
type Members = readonly (readonly [InstanceKey, Value])[];

const TRUE = boolValue(true);

/** Makes the instances that `count` or `for_each` asks for. `name` is the block's address in its module. */
export function expand<Instance extends { readonly value: Value }>(
  site: Site,
  name: string,
  block: Block,
  create: (repetition: Repetition) => Instance,
): Expansion<Instance> {
  const { run } = site;
  const admit = (count: number): void =>
    run.countInstances(isModuleName(name) ? 'modules' : 'resources', count, block.at);
  const instanceAt = (key: InstanceKey | undefined, scope: Scope, exists: Value, loop?: Loop): Instance => {
    const address = addressOf(site.address, { name, key });
    return create({ run, address, key, scope, exists, loop, state: site.state?.instance({ name, key }) });
  };

  const loop = block.body.attributes.has('count') ? 'count' : 'for_each';
  const source = argumentOf(block.body, loop);
  if (!source) {
    const enabled = enabledOf(site, name, block);
    const loop = enabled.from && { over: enabled, isSwitch: true };
    if (enabled.is === 'bool' && !enabled.value) return { instances: [], value: computedFrom([enabled], NULL), loop };
    admit(1);
    const exists = enabled.is === 'unknown' ? enabled : bothHold(site.exists, { ...TRUE, from: enabled.from });
    const only = instanceAt(undefined, { ...site.scope, isHypothetical: exists.is === 'unknown' }, exists, loop);
    return { instances: [only], value: enabled.is === 'unknown' ? enabled : only.value, loop };
  }
  const clash = enabledIn(block);
  if (clash) run.refuse(`The enabled of ${name}`, clash.at, `it cannot be used with ${loop}`);

  const driver = run.guard(
    `The ${loop} of ${name}`,
    source.at,
    () => checked(loop, evaluate(source, site.scope)),
    site.scope,
  );
  let members: Members;
  if (driver.is !== 'unknown') {
    // A count is admitted first, since it may be too large to build.
    if (driver.is === 'number') admit(driver.value.toNumber());
    members = membersOf(driver);
    if (driver.is !== 'number') admit(members.length);
  } else if (run.state && site.exists.is !== 'unknown') {
    members = membersInState(site, name, driver.why);
    admit(members.length);
  } else {
    admit(1);
    const address = `${addressOf(site.address, { name, key: undefined })}[?]`;
    const message = `the ${loop} of ${name} is not known, because ${driver.why.message}`;
    const unknown = unknownValue({ ...driver.why, message, at: driver.why.at ?? source.at });
    if (block.type !== 'data' && block.type !== 'ephemeral') run.report(undecidable(address, unknown.why, source.at));
    const scope = loopScope({ ...site.scope, isHypothetical: true }, loop, unknown, unknown);
    const placeholder = create({ run, address, key: undefined, scope, exists: unknown, state: undefined });
    return { instances: [placeholder], value: unknown, loop: { over: driver, isSwitch: false } };
  }

  const exists = bothHold(site.exists, conditionOf(driver));
  const repeated = { over: driver, isSwitch: loop === 'count' && isAtMostOne(driver) };
  const made = members.map(([key, item]) => {
    const plainKey = typeof key === 'number' ? numberValue(key) : stringValue(key);
    const keyValue = driver.is === 'list' ? withLearntOf([item], plainKey) : plainKey;
    return [key, instanceAt(key, loopScope(site.scope, loop, keyValue, item, repeated), exists, repeated)] as const;
  });
  const instances = made.map(([, instance]) => instance);
  const repeatedBy = decidingKeysOf(driver);
  if (loop === 'for_each') {
    const byKey = mapValue(made.map(([key, { value }]) => [String(key), value]));
    return { instances, value: { ...byKey, repeatedBy }, loop: repeated };
  }
  // State may lack an index, and the later instances must not slip into its place.
  const hasGaps = made.some(([key], index) => key !== index);
  const byIndex = { ...listValue(instances.map(({ value }) => value)), repeatedBy };
  return { instances, value: hasGaps ? driver : byIndex, loop: repeated };
}

/** It does not look into the driver, whose items may be modules with outputs that are not computed yet. */
function decidingKeysOf(driver: Value): Value | undefined {
  if (!driver.from) return driver.repeatedBy;
  return { ...TRUE, from: { op: 'call', operator: driver.is === 'map' ? 'shaped' : 'opaque', args: [driver] } };
}

/** `condition ? 1 : 0`, however deeply nested. */
function isAtMostOne(count: Value | undefined): boolean {
  const from = count?.from;
  if (from) return from.op === 'call' && from.operator === 'if' && from.args.slice(1).every(isAtMostOne);
  return count?.is === 'number' && count.value.lessThanOrEqualTo(1);
}

/** OpenTofu's `lifecycle { enabled = … }`. */
function enabledIn({ body }: Block): Expression | undefined {
  return blocksOf(body, 'lifecycle').flatMap((lifecycle) => argumentOf(lifecycle.body, 'enabled') ?? [])[0];
}

/** A boolean, or an unknown if neither the source nor the state decides it. */
function enabledOf(site: Site, name: string, block: Block): Value {
  const { run } = site;
  const source = enabledIn(block);
  if (!source) return TRUE;
  const enabled = run.guard(`The enabled of ${name}`, source.at, () => {
    const value = evaluate(source, site.scope);
    if (value.secret) throw new EvaluationError('it must not be sensitive');
    return value.is === 'unknown' || value.is === 'bool' ? value : computedFrom([value], boolValue(toBool(value)));
  });
  if (enabled.is !== 'unknown') return enabled;
  if (run.state && site.exists.is !== 'unknown') return boolValue(membersInState(site, name, enabled.why).length > 0);
  const message = `whether ${name} is enabled is not known, because ${enabled.why.message}`;
  return unknownValue({ ...enabled.why, message, at: enabled.why.at ?? source.at });
}

function undecidable(address: string, { message, remedy = 'Pass --state.' }: Reason, at: Span): Diagnostic {
  const warning = `${address} stands for any number of instances: ${message}.`;
  return { severity: 'warning', code: 'undecidable-count', message: warning, remedy, at };
}

export function loopScope(scope: Scope, kind: LoopKind, key: Value, item: Value, loop?: Loop): Scope {
  if (kind === 'count') return bind(scope, 'count', mapValue([['index', loop?.isSwitch ? key : inLoop(loop, key)]]));
  const each = mapValue([
    ['key', inLoop(loop, key)],
    ['value', inLoop(loop, item, key)],
  ]);
  return bind(scope, 'each', each);
}

/** A count as a number or a `for_each` as a collection; unknown unless all the keys are known. */
function checked(loop: LoopKind, driver: Value): Value {
  if (driver.is === 'unknown') return driver;
  if (loop === 'count') {
    const count = toNumber(driver);
    if (!count.isInteger() || count.lessThan(0)) throw new EvaluationError('it must be a whole number, zero or more');
    return { ...numberValue(count), from: driver.from };
  }
  if (driver.is !== 'map' && driver.is !== 'list') throw new EvaluationError('it must be a map or a set of strings');
  const keys = driver.is === 'list' ? driver.items : [];
  if (driver.secret || keys.some((key) => key.secret)) throw new EvaluationError('its keys must not be sensitive');
  // A list passes for a set, since state and declared arguments do not tell them apart.
  if (keys.some((key) => key.is !== 'string' && key.is !== 'unknown')) {
    throw new EvaluationError('it must be a map or a set of strings');
  }
  return keys.some((key) => key.is === 'unknown') ? waitFor(driver) : driver;
}

function membersOf(driver: Value): Members {
  if (driver.is === 'number') return Array.from({ length: driver.value.toNumber() }, (_, index) => [index, NULL]);
  return [...new Map(pairsOf(driver).map(([key, item]) => [toText(driver.is === 'list' ? item : key), item]))];
}

function membersInState({ state }: Site, name: string, why: Reason): Members {
  const keys = Array.from(state?.instancesOf(name)?.keys() ?? [], (key) => key ?? 0);
  keys.sort((a, b) => (typeof a === 'number' && typeof b === 'number' ? a - b : compareText(String(a), String(b))));
  return keys.map((key) => [key, unknownValue(why)]);
}

/** True, derived from the condition of `condition ? n : 0`. */
function conditionOf({ from }: Value): Value {
  const [condition, whenTrue, whenFalse] = from?.op === 'call' && from.operator === 'if' ? from.args : [];
  const isNone = (arm: Value | undefined): boolean => arm?.is === 'number' && arm.value.isZero() && !arm.from;
  if (condition && isNone(whenFalse)) return { ...TRUE, from: condition.from };
  if (condition && isNone(whenTrue)) return { ...TRUE, from: not(condition).from };
  return TRUE;
}

function bothHold(outer: Value, inner: Value): Value {
  if (outer.is === 'unknown' || !inner.from) return outer;
  return outer.from ? BINARY['&&'](outer, inner) : inner;
}
