import { asLearnt, LOOK_UP } from '../eval/learnt.js';
import { contentsOf } from '../model/contents.js';
import { asSecret, isScalar, scalarText, type Value } from '../model/value.js';
import { withSecretsLike } from './secrecy.js';

/**
 * An output as another deployment reads it. What a state recorded wins, since that is what readers are given. Each part
 * keeps the references of the code where the two agree, and is a secret if either says so.
 */
export function reconciled(written: Value | undefined, recorded: Value | undefined): Value | undefined {
  if (!recorded) return written;
  return merged(written, recorded);
}

function merged(written: Value | undefined, recorded: Value): Value {
  const agreed = written && whereAgreed(written, recorded);
  if (agreed) return recorded.secret ? asSecret(agreed) : agreed;
  // The name of the attribute tells whether it may be a secret, so it is kept.
  const learnt = contentsOf(recorded).learnt ? recorded : asLearnt(recorded, written?.refersTo ?? LOOK_UP);
  return withSecretsLike(learnt, written);
}

function whereAgreed(written: Value, recorded: Value): Value | undefined {
  if (isScalar(written) && isScalar(recorded)) {
    return written.is === recorded.is && scalarText(written) === scalarText(recorded) ? written : undefined;
  }
  const marks = { secret: written.secret };
  if (written.is === 'map' && recorded.is === 'map') {
    const entries = Array.from(
      recorded.entries,
      ([key, child]) => [key, merged(written.entries.get(key), child)] as const,
    );
    // A key that the code no longer has may still hold the secret that has moved to another.
    const isSameShape = entries.every(([key]) => written.entries.has(key));
    if (!isSameShape && contentsOf(written).secret) return undefined;
    return { ...marks, is: 'map', collection: written.collection, entries: new Map(entries) };
  }
  if (written.is !== 'list' || recorded.is !== 'list' || written.items.length !== recorded.items.length)
    return undefined;
  // The items may have changed places, so a secret among them covers all.
  if (written.items.some((item) => contentsOf(item).secret)) return undefined;
  const items = recorded.items.map((item, index) => merged(written.items[index], item));
  return { ...marks, is: 'list', collection: written.collection, items };
}
