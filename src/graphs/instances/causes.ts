import { isEmpty } from '../../mapping/input.js';
import { contentsOf } from '../../model/contents.js';
import { childrenOf, isScalar, printableText, type Value } from '../../model/value.js';
import {
  type Aspect,
  type Assume,
  argsOf,
  functionOf,
  isAllOfBlock,
  isTrue,
  type OriginTracer,
  PER_INSTANCE,
} from './origin.js';
import type { SiblingFacts } from './sibling-facts.js';

/** Something that could make a value differ in another instance of the module. */
export type Cause =
  | {
      readonly is: 'input' | 'context';
      readonly path: readonly string[];
      readonly aspect: Aspect;
      readonly isOfSibling?: true;
    }
  | { readonly is: 'loop' } // the key of a loop
  | { readonly is: 'sibling' } // what AWS gives another member
  | { readonly is: 'lookup' } // a data source, which finds the same in one account and region
  | { readonly is: 'other' }; // an unknown, or a resource that the graph does not have

/** By their JSON, so that each is there once. */
export type Causes = ReadonlyMap<string, Cause>;

const NONE: Causes = new Map();
const LOOP = causesOf({ is: 'loop' });
const SIBLING = causesOf({ is: 'sibling' });
const LOOKUP = causesOf({ is: 'lookup' });
const OTHER = causesOf({ is: 'other' });

/** The length of what these give follows from the shapes of their arguments. */
const KEEP_SHAPE = new Set<string | undefined>(['values', 'tolist', 'tomap', 'flatten', 'reverse', 'sort', 'slice']);

export function causesOf(...causes: Cause[]): Causes {
  return new Map(causes.map((cause) => [JSON.stringify(cause), cause]));
}

export function only(causes: Causes, keep: (cause: Cause) => boolean): Causes {
  return new Map([...causes].filter(([, cause]) => keep(cause)));
}

export function inputsAmong(causes: Causes): string[] {
  return [...new Set([...causes.values()].flatMap((cause) => (cause.is === 'input' ? cause.path.slice(0, 1) : [])))];
}

export function union(all: readonly Causes[]): Causes {
  const some = all.filter(({ size }) => size > 0);
  return some.length > 1 ? new Map(some.flatMap((causes) => [...causes])) : (some[0] ?? NONE);
}

/** The arguments that `coalesce` looks at. */
function upToChosen(args: readonly Value[]): Value[] {
  return args.slice(0, args.findIndex((arg) => !isEmpty(arg)) + 1);
}

/** Finds what the values of one instance depend on. While all of that stays as it is, so does the value. */
export class CauseFinder {
  readonly #found = { value: new Map<Value, Causes>(), shape: new Map<Value, Causes>() };

  constructor(
    private readonly tracer: OriginTracer,
    private readonly siblings: SiblingFacts,
    private readonly resolve: (value: Value) => Value,
    private readonly isDormant: (input: string) => boolean,
  ) {}

  of(value: Value | undefined, aspect: Aspect = 'value'): Causes {
    if (!value) return NONE;
    let causes = this.#found[aspect].get(value);
    if (!causes) {
      const steps: Causes[] = [];
      const assume: Assume = (other, its, isLoop) => steps.push(this.of(other, its), isLoop ? LOOP : NONE);
      const origin = this.tracer.origin(value, assume);
      const own = this.#ofOrigin(origin, aspect, assume);
      causes = union([...steps, aspect === 'shape' ? only(own, ({ is }) => is !== 'sibling') : own]);
      this.#found[aspect].set(value, causes);
    }
    return causes;
  }

  /** What decides which sibling a reference leads to. */
  ofChoice(reference: Value): Causes {
    const [condition, whenTrue, whenFalse] = argsOf(reference, 'if') ?? [];
    if (condition) return union([this.of(condition), this.of(this.#holds(condition) ? whenTrue : whenFalse, 'shape')]);
    const candidates = argsOf(reference, 'coalesce');
    if (candidates) return union(upToChosen(candidates).map((one) => this.of(one, 'shape')));
    const [container, key] = argsOf(reference, 'get', 'element', 'lookup') ?? [];
    return union([isAllOfBlock(container) ? NONE : this.of(container, 'shape'), this.of(key)]);
  }

  /** Whether a loop's key, as it is, picks the value: `queue[count.index].arn`, but not `queue[count.index % 2].arn`. */
  isChosenByKey(value: Value | undefined): boolean {
    const followsLoop = (one: Value | undefined): boolean => only(this.of(one), ({ is }) => is === 'loop').size > 0;
    const from = value?.from;
    if (from?.op !== 'call') return from?.op === 'input' ? this.isChosenByKey(from.given) : from?.op === 'each';
    const [condition, whenTrue, whenFalse] = argsOf(value, 'if') ?? [];
    if (condition) return !followsLoop(condition) && this.isChosenByKey(this.#holds(condition) ? whenTrue : whenFalse);
    const [container, key] = argsOf(value, 'get', 'element', 'lookup', 'toString') ?? [];
    return this.isChosenByKey(followsLoop(key) ? key : container);
  }

  #ofOrigin(value: Value, aspect: Aspect, assume: Assume): Causes {
    const { from, refersTo } = value;
    const isSibling =
      refersTo && (this.siblings.behind(refersTo) || this.siblings.identifiedBy(printableText(value) ?? ''));
    if (isSibling || refersTo?.attribute === '') {
      return union([SIBLING, this.ofChoice(value), aspect === 'value' ? this.#ofName(value) : NONE]);
    }
    // A template reads all the members of a collection, however many there are.
    const items = aspect === 'value' && isAllOfBlock(value) ? this.#ofItems(value) : NONE;
    if (only(items, ({ is }) => is === 'sibling').size > 0) return items;
    const path = this.tracer.inputPath(value, assume);
    if (path) return causesOf({ is: 'input', path, aspect });
    if (from?.op === 'context') return causesOf({ is: 'context', path: [from.name], aspect: 'value' });
    if (from?.op === 'call' && from !== PER_INSTANCE) return this.#ofCall(value, from.args, aspect);
    if (from?.op === 'each') return union([LOOP, from.loop ? this.of(from.key && from.loop.over, aspect) : OTHER]);
    if (from || refersTo) return OTHER;

    if (value.is === 'unknown') return OTHER;
    if (value.learntFrom) return LOOKUP;
    return union([this.of(value.repeatedBy), aspect === 'value' ? this.#ofItems(value) : NONE]);
  }

  /** The inputs from which the module makes a sibling's name, or another fact that is in its spec. */
  #ofName({ refersTo }: Value): Causes {
    const { member, path = '' } = this.siblings.behind(refersTo) ?? {};
    const declared = member?.object.declared.get(path.replace('spec.', ''));
    const causes = declared?.refersTo ? [] : [...this.of(declared).values()];
    return causesOf(
      ...causes.flatMap((cause) => (cause.is === 'input' ? [{ ...cause, isOfSibling: true as const }] : [])),
    );
  }

  #ofItems(value: Value): Causes {
    const { derived, unknown, learnt } = contentsOf(value);
    return derived || unknown || learnt ? union(Array.from(childrenOf(value), (child) => this.of(child))) : NONE;
  }

  #ofCall(value: Value, args: readonly Value[], aspect: Aspect): Causes {
    const all = (its: Aspect): Causes => union(args.map((arg) => this.of(arg, its)));
    const [first, second, third] = args;
    const operator = value.from?.op === 'call' ? value.from.operator : undefined;
    switch (operator) {
      case 'if':
        return union([this.of(first), this.of(this.#holds(first) ? second : third, aspect)]);
      case 'shaped':
        return union([...args.map((arg) => this.#ofOutline(arg)), aspect === 'value' ? this.#ofItems(value) : NONE]);
      case 'merge':
      case 'append':
      case 'tagList':
        return all(aspect);
      case 'coalesce': {
        const tried = upToChosen(args);
        return union([...tried.map((arg) => this.of(arg, 'shape')), this.of(tried.at(-1), aspect)]);
      }
      case 'concat':
        if (aspect === 'value') return all('value');
        return args.some((arg) => isScalar(arg) && !isEmpty(arg) && this.of(arg, 'shape').size === 0)
          ? NONE
          : all('shape');
      case 'get':
      case 'element':
      case 'lookup':
      case 'opaque':
        if (functionOf(value) === 'keys') return all('shape');
        if (aspect === 'shape' && KEEP_SHAPE.has(functionOf(value)))
          return union(args.map((arg) => this.#ofOutline(arg)));
        return union([all('value'), value.learntFrom ? LOOKUP : NONE, this.#ofItems(value)]);
      case 'join':
        return all('value');
      case 'lower':
      case 'upper':
        return all(aspect);
      default:
        // The others are never null or empty.
        return aspect === 'shape' ? NONE : (this.#ofTest(operator, args) ?? all('value'));
    }
  }

  /** For the operators that need less than the values of all their arguments. */
  #ofTest(operator: string | undefined, args: readonly Value[]): Causes | undefined {
    const [first] = args;
    if (operator === 'length') return this.of(first, first?.is === 'string' ? 'value' : 'shape');
    const measured = this.#textTestedForLength(operator, args);
    if (measured) return this.of(measured, 'shape');
    if (operator === 'equals') {
      const nothing = args.findIndex((arg) => isEmpty(arg) && this.of(arg).size === 0);
      return nothing < 0 ? undefined : this.of(args[1 - nothing], 'shape');
    }
    if (operator !== 'and' && operator !== 'or') return undefined;
    const isDecisive = (arg: Value): boolean =>
      this.resolve(arg).is === 'bool' && this.#holds(arg) === (operator === 'or');
    const awake = (causes: Causes): number => only(causes, (one) => !this.isDormantCause(one)).size;
    const decisive = args.filter(isDecisive).map((arg) => this.of(arg));
    return decisive.sort((a, b) => awake(a) - awake(b) || a.size - b.size)[0];
  }

  /** `length(text) > 0` and the like ask only whether the text is empty. */
  #textTestedForLength(operator: string | undefined, args: readonly Value[]): Value | undefined {
    if (operator !== 'equals' && operator !== 'less' && operator !== 'greater') return undefined;
    const zero = args.findIndex((arg) => arg.is === 'number' && printableText(arg) === '0' && this.of(arg).size === 0);
    const [text] = (zero >= 0 && argsOf(args[1 - zero], 'length')) || [];
    return text?.is === 'string' ? text : undefined;
  }

  isDormantCause(cause: Cause): boolean {
    return cause.is === 'input' && this.isDormant(cause.path[0] ?? '');
  }

  /** A scalar's value, or the shapes of a collection and of those in it. */
  #ofOutline(value: Value): Causes {
    if (value.is !== 'list' && value.is !== 'map') return this.of(value);
    if (value.refersTo?.attribute === '' || !contentsOf(value).derived) return NONE;
    const inner = [...childrenOf(value)].filter(({ is }) => is === 'list' || is === 'map');
    return union([this.of(value, 'shape'), ...inner.map((child) => this.#ofOutline(child))]);
  }

  #holds(condition: Value | undefined): boolean {
    return condition !== undefined && isTrue(this.resolve(condition));
  }
}
