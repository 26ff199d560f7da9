import { valueAt } from '../../mapping/combine.js';
import { isEmpty } from '../../mapping/input.js';
import type { Skip } from '../../model/estate.js';
import type { FactBook } from '../identify/facts.js';
import { liveAttributes, type Subject } from '../identify/subject.js';

export const AWS_MANAGES = 'AWS manages this';

/** AWS refuses writes to its own resources, or undoes them, and ACK's tags are such a write. */
export function skipIfAwsOwned(subject: Subject, book: FactBook): Skip | undefined {
  const sign = signOf(subject, book);
  if (sign === undefined) return undefined;
  return {
    reason: `${AWS_MANAGES} ${subject.kind.name} itself: ${sign}.`,
    alternative: 'Refer to it by its name or ARN, and release it from the IaC without deleting it.',
  };
}

function signOf(subject: Subject, book: FactBook): string | undefined {
  const { facts = {}, live } = subject.kind.awsOwned ?? {};
  for (const [fact, reserved] of Object.entries(facts)) {
    const text = book.text(subject, fact);
    if (text !== undefined && reserved.test(text)) return `${text} is one of its own names`;
  }
  const mark = live === undefined ? undefined : valueAt(liveAttributes(subject), live);
  const isMarked = !isEmpty(mark) && mark?.is !== 'unknown' && !(mark?.is === 'bool' && !mark.value);
  return isMarked ? `discovery shows its ${live}` : undefined;
}
