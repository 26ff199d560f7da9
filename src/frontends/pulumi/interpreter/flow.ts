import { type Builtin, call } from '../../../eval/call.js';
import type { InstanceKey } from '../../../model/estate.js';
import type { Span } from '../../../model/span.js';
import { asSecret, type Reason, type UnknownValue, unknownValue, type Value } from '../../../model/value.js';
import { type FunctionNode, UNDEFINED } from '../syntax.js';
import { checkSize, freeze, lose, loseDeeply, remark } from './data.js';
import {
  type ArrayStore,
  type DictStore,
  type Exit,
  isContainer,
  isValue,
  now,
  type Runtime,
  type Store,
  Thrown,
} from './runtime.js';

type Writes = Map<DictStore, Map<string, Runtime | undefined>>;

/** Code that may not run, or may run later or many times. What it changes outside itself is unknown afterwards. */
interface Region {
  readonly born: number;
  readonly reason: UnknownValue;
  /** What it means for a resource that is created here, or in an enclosing region. */
  readonly doubt: Doubt | undefined;
  /** The jump that may have been taken already. The region lasts until the place where that jump lands. */
  readonly after?: Exit;
  readonly overwritten: Writes;
  readonly changed: Set<Store>;
}

interface Doubt {
  readonly why: Reason;
  readonly mayRepeat: boolean;
}

interface Outcome {
  readonly threw: boolean;
  readonly exit: Exit | undefined;
  readonly possibleExits: readonly Exit[];
  readonly writes: Writes;
}

const CHOICE: Builtin = {
  operator: 'if',
  needs: 'nothing',
  run([test = UNDEFINED, yes = UNDEFINED, no = UNDEFINED]) {
    if (test.is === 'unknown') return unknownValue({ ...test.why });
    return test.is === 'bool' && test.value ? yes : no;
  },
};

const EXIT_REACH = { continue: 0, break: 1, return: 2 };

/** Where the program stands: under which conditions, in which loops and calls. Every mutation goes through it. */
export class Flow {
  /** The derived conditions that hold here, and the derived collections being looped over. */
  readonly controls: { readonly value: Value; readonly born: number; readonly isCondition: boolean }[] = [];
  readonly loopKeys: InstanceKey[] = [];
  readonly calls: { readonly at: Span; readonly callee: FunctionNode; readonly doubt: Doubt | undefined }[] = [];
  /** Set while code runs only to learn its values or what it changes. Nothing is recorded then. */
  rehearsing = false;
  /** How many `try`s or undecided branches would catch a throw. */
  catchers = 0;
  /** Counts the steps whose outcome is unknown: any of them may throw. */
  surprises = 0;
  readonly #regions: Region[] = [];
  /** The containers that an unknown may be. An unknown's reason follows it through every computation. */
  readonly #aliases = new WeakMap<Reason, readonly Runtime[]>();

  get doubt(): Doubt | undefined {
    return this.#regions.at(-1)?.doubt;
  }

  get depth(): number {
    return this.#regions.length;
  }

  /** Sets an entry or variable; without a value, removes it. */
  write(store: DictStore, key: string, value: Runtime | undefined): void {
    const region = this.#regions.at(-1);
    if (region && store.born < region.born) {
      const overwritten = region.overwritten.get(store) ?? new Map();
      if (!overwritten.has(key)) overwritten.set(key, store.entries.get(key));
      region.overwritten.set(store, overwritten);
    }
    if (store.copyOf) lose(store.copyOf, unknownValue({ cause: 'unsupported', message: 'a component changes it' }));
    setEntry(store, key, value);
    checkSize(store.entries.size);
  }

  changeItems<T>(store: ArrayStore, change: (items: Runtime[]) => T): T {
    const region = this.#regions.at(-1);
    if (region && store.born < region.born) region.changed.add(store);
    for (const control of this.controls) {
      if (store.born > control.born) continue;
      store.influences ??= new Set();
      store.influences.add(control.value);
    }
    const result = change(store.items);
    store.changed();
    checkSize(store.items.length);
    return result;
  }

  /** An unknown that stands for one of `candidates`, so that changing it changes them. */
  oneOf(unknown: UnknownValue, candidates: readonly Runtime[]): UnknownValue {
    const holdsCode = candidates.some((each) => !isValue(each) && !isPlainContainer(each));
    const why: Reason = holdsCode ? { ...unknown.why, cause: 'unsupported' } : { ...unknown.why };
    this.#aliases.set(why, candidates);
    return { ...unknown, why, pending: holdsCode ? undefined : unknown.pending };
  }

  /** Something that was not followed may have changed `target`. */
  forget(target: Runtime, reason: UnknownValue): void {
    const targets = new Set([target]);
    for (const current of targets) {
      if (current.is !== 'unknown') loseDeeply(current, reason);
      else for (const alias of this.#aliases.get(current.why) ?? []) targets.add(alias);
    }
  }

  /** One of two values, by a test that is unknown. */
  choose(test: UnknownValue, yes: Runtime, no: Runtime): Runtime {
    if (yes === no) return yes;
    return this.oneOf(call(CHOICE, [test, freeze(yes), freeze(no)]) as UnknownValue, [yes, no]);
  }

  /** Runs both branches of a test that is unknown, and merges what they did. */
  fork(test: UnknownValue, runYes: () => Exit | undefined, runNo: () => Exit | undefined): Exit | undefined {
    this.surprises++;
    const doubt = { why: test.why, mayRepeat: this.doubt?.mayRepeat ?? false };
    const yes = this.#explore(test, doubt, runYes);
    const no = this.#explore(test, doubt, runNo);
    // The program was deployed, so a branch that throws was not taken.
    if (yes.threw && no.threw) throw new Thrown();
    const [first, second] = [yes.threw ? no : yes, no.threw ? yes : no];

    this.#merge(test, first.writes, second.writes);
    for (const exit of new Set([...first.possibleExits, ...second.possibleExits])) this.#open(test, doubt, exit);
    if (first.exit?.is === 'return' && second.exit?.is === 'return') {
      return { is: 'return', value: this.choose(test, first.exit.value, second.exit.value) };
    }
    // `sort` puts a branch that does not jump last, since its exit is undefined.
    const [nearer, farther] = [first.exit, second.exit].sort((a, b) => reachOf(a) - reachOf(b));
    if (nearer && !farther) this.#open(test, doubt, nearer);
    if (nearer && farther && nearer.is !== farther.is) this.#open(test, doubt, farther);
    return farther && nearer;
  }

  /** Runs the body of a loop that repeats an unknown number of times. */
  repeat(reason: UnknownValue, body: () => Exit | undefined): void {
    this.surprises++;
    const doubt = { why: reason.why, mayRepeat: true };
    const run = (): Exit[] => {
      const { writes, exit, possibleExits } = this.#explore(reason, doubt, body);
      this.#blur(reason, writes);
      return [...possibleExits, ...(exit ? [exit] : [])];
    };
    // A first pass makes unknown whatever one iteration hands to the next.
    if (!this.rehearsing) this.rehearse(run);
    for (const exit of run()) if (exit.is === 'return') this.#open(reason, { ...doubt, mayRepeat: false }, exit);
  }

  /** Runs a callback that the real program runs later, so that what it changes may not be seen yet. */
  defer(at: Span, callback: () => Runtime): Runtime {
    const reason = unknownValue({ cause: 'unsupported', message: 'it is changed in a callback that runs later', at });
    const depth = this.depth;
    this.#open(reason, this.doubt);
    try {
      return callback();
    } finally {
      this.land(depth + 1, 'return');
      this.#blur(reason, this.#close());
    }
  }

  rehearse<T>(run: () => T): T {
    const before = this.rehearsing;
    this.rehearsing = true;
    try {
      return run();
    } finally {
      this.rehearsing = before;
    }
  }

  /** At the place where jumps of this kind land, ends the doubt of those that may have been taken. */
  land(depth: number, kind: Exit['is']): { exit: Exit; reason: UnknownValue }[] {
    const landed = [];
    for (let top = this.#regions.at(-1); top?.after && this.depth > depth; top = this.#regions.at(-1)) {
      if (EXIT_REACH[top.after.is] > EXIT_REACH[kind]) break;
      this.#blur(top.reason, this.#close());
      landed.push({ exit: top.after, reason: top.reason });
    }
    return landed;
  }

  /** Why a jump out of the loop that began at `depth` may have been taken. */
  pendingJump(depth: number): UnknownValue | undefined {
    return this.depth > depth ? this.#regions.at(-1)?.reason : undefined;
  }

  #explore(reason: UnknownValue, doubt: Doubt, run: () => Exit | undefined): Outcome {
    const depth = this.depth;
    this.#open(reason, doubt);
    let exit: Exit | undefined;
    let threw = false;
    this.catchers++;
    try {
      exit = run();
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      threw = true;
    }
    this.catchers--;
    const possibleExits = this.land(depth + 1, 'return').map((landed) => landed.exit);
    return { threw: threw && possibleExits.length === 0, exit, possibleExits, writes: this.#close() };
  }

  #open(reason: UnknownValue, doubt: Doubt | undefined, after?: Exit): void {
    this.#regions.push({ born: now(), reason, doubt, after, overwritten: new Map(), changed: new Set() });
  }

  /** Undoes the innermost region's writes, and returns them. */
  #close(): Writes {
    const region = this.#regions.pop();
    if (!region) return new Map();
    for (const store of region.changed) lose(store, region.reason);
    for (const [store, entries] of region.overwritten) {
      for (const [key, before] of entries) {
        entries.set(key, store.entries.get(key));
        setEntry(store, key, before);
      }
    }
    return region.overwritten;
  }

  #merge(test: UnknownValue, yes: Writes, no: Writes): void {
    for (const store of new Set([...yes.keys(), ...no.keys()])) {
      const sides = [yes.get(store), no.get(store)];
      for (const key of new Set(sides.flatMap((side) => [...(side?.keys() ?? [])]))) {
        const [first, second] = sides.map((side) => (side?.has(key) ? side.get(key) : store.entries.get(key)));
        if (first && second) this.write(store, key, this.choose(test, first, second));
        // A variable that only one branch defines can be read only if that branch ran.
        else if (store.kind === 'scope' || first === second) {
          const only = first ?? second;
          this.write(store, key, only && test.secret ? remark(only, asSecret) : only);
        } else {
          store.unsureKeys = { ...unknownValue(test.why), secret: test.secret };
          this.write(store, key, this.choose(test, first ?? UNDEFINED, second ?? UNDEFINED));
        }
      }
    }
  }

  #blur(reason: UnknownValue, writes: Writes): void {
    const blurred = { ...unknownValue(reason.why), secret: reason.secret };
    for (const [store, entries] of writes) {
      for (const [key, value] of entries) {
        const before = store.entries.get(key);
        if (!before || !value) store.unsureKeys = blurred;
        this.write(store, key, this.oneOf(blurred, [before ?? UNDEFINED, value ?? UNDEFINED]));
      }
    }
  }
}

function setEntry(store: DictStore, key: string, value: Runtime | undefined): void {
  if (value) store.entries.set(key, value);
  else store.entries.delete(key);
  store.changed();
}

function isPlainContainer(runtime: Runtime): boolean {
  return isContainer(runtime) && (runtime.is === 'array' || !runtime.store.class);
}

function reachOf(exit: Exit | undefined): number {
  return exit ? EXIT_REACH[exit.is] : -1;
}
