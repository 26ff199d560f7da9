import { childrenOf, type UnknownValue, type Value } from './value.js';

/** What a value holds at any depth. */
interface Contents {
  readonly unknown: UnknownValue | undefined;
  readonly secret: boolean;
  /** Something in it follows from an input, a loop or another resource. */
  readonly derived: boolean;
  readonly learnt: boolean;
}

// A loop that indexes one long list would otherwise scan it once per item.
const WORTH_REMEMBERING = 16;
const remembered = new WeakMap<object, Contents>();

const NOTHING: Contents = { unknown: undefined, secret: false, derived: false, learnt: false };

export function contentsOf(value: Value): Contents {
  const { is, secret, from, refersTo, repeatedBy, learntFrom } = value;
  const inner = is === 'list' || is === 'map' ? contentsOfChildren(value) : NOTHING;
  if (is !== 'unknown' && !secret && !from && !refersTo && !repeatedBy && !learntFrom) return inner;
  return {
    unknown: is === 'unknown' ? value : inner.unknown,
    secret: secret || inner.secret,
    derived: Boolean(from || refersTo || repeatedBy || inner.derived),
    learnt: Boolean(learntFrom || inner.learnt),
  };
}

export function isKnown(value: Value): boolean {
  return contentsOf(value).unknown === undefined;
}

function contentsOfChildren(value: Value & { is: 'list' | 'map' }): Contents {
  const container = value.is === 'list' ? value.items : value.entries;
  const earlier = remembered.get(container);
  if (earlier) return earlier;

  let unknown: UnknownValue | undefined;
  let secret = false;
  let derived = false;
  let learnt = false;
  let size = 0;
  for (const child of childrenOf(value)) {
    const contents = contentsOf(child);
    unknown ??= contents.unknown;
    secret ||= contents.secret;
    derived ||= contents.derived;
    learnt ||= contents.learnt;
    size += child.is === 'list' || child.is === 'map' ? WORTH_REMEMBERING / 2 : 1;
  }
  const contents = { unknown, secret, derived, learnt };
  if (size >= WORTH_REMEMBERING) remembered.set(container, contents);
  return contents;
}
