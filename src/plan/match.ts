import { valueAt } from '../mapping/combine.js';
import type { Fields } from '../mapping/map-attributes.js';
import { tagsPathOf } from '../mapping/omission.js';
import { tagsIn } from '../mapping/tags.js';
import { isKnown } from '../model/contents.js';
import { mapValue, type Value } from '../model/value.js';
import { isBorneOut } from './compare.js';
import { fitsGeneratedName, generatedName } from './generated-names.js';
import type { Subject } from './subject.js';

/** A resource in AWS that a listing showed. */
export interface Candidate {
  readonly key: ReadonlyMap<string, string>;
  readonly facts: ReadonlyMap<string, string>;
  readonly spec: Value;
  /** Every tag, AWS's own included. */
  readonly tags: ReadonlyMap<string, string>;
}

/** What is known of a subject that has no key yet. */
export interface Clues {
  readonly subject: Subject;
  readonly declared: Fields;
  readonly facts: ReadonlyMap<string, string>;
}

export interface Narrowed {
  readonly candidates: readonly Candidate[];
  /** Something set the candidates apart, and nothing that might rule one out is still unknown. */
  readonly isConclusive: boolean;
}

const STACK_TAG = 'aws:cloudformation:stack-name';
const LOGICAL_ID_TAG = 'aws:cloudformation:logical-id';

/** The candidates that agree with everything that is known. Being the only resource of its Kind proves nothing. */
export function narrow({ subject, declared, facts }: Clues, all: readonly Candidate[]): Narrowed {
  const { kind } = subject;
  const spec = mapValue(declared);
  const tests: ((candidate: Candidate) => boolean)[] = [];

  // An identifier from evidence, such as an address's IP, outranks whatever the source says.
  const evidence = [...subject.given].filter(([fact]) => !kind.identity.key.includes(fact));
  if (evidence.length > 0) {
    const candidates = all.filter((one) => evidence.every(([fact, text]) => one.facts.get(fact) === text));
    return { candidates, isConclusive: true };
  }

  const name = facts.get('name');
  if (name !== undefined) tests.push((candidate) => candidate.facts.get('name') === name);
  const pattern = generatedName(subject);
  if (pattern) tests.push((candidate) => fitsGeneratedName(candidate.facts.get('name') ?? '', pattern));

  // A name that the source computes from something unknown could rule out any candidate.
  let isWaiting = Boolean(kind.facts.name) && name === undefined && !pattern;
  for (const path of kind.live.match ?? []) {
    const wanted = valueAt(spec, path);
    if (wanted && isKnown(wanted)) tests.push((candidate) => isBorneOut(wanted, valueAt(candidate.spec, path)));
    else isWaiting ||= wanted !== undefined;
  }

  const tagsPath = tagsPathOf(kind);
  for (const [key, value] of tagsIn(tagsPath === undefined ? undefined : valueAt(spec, tagsPath))) {
    tests.push((candidate) => candidate.tags.get(key) === value);
  }

  const candidates = all.filter((one) => isOwnedBy(subject, one) && tests.every((test) => test(one)));
  return { candidates, isConclusive: tests.length > 0 && !isWaiting };
}

/** CloudFormation tags what it makes, so another stack's resource can be told from ours. */
function isOwnedBy({ resource }: Subject, { tags }: Candidate): boolean {
  const owner = tags.get(STACK_TAG);
  if (owner === undefined) return true;
  const { logicalId, stack } = resource.stackEntry ?? {};
  const isOurStack = stack === owner || Boolean(stack?.includes(`/${owner}/`));
  return isOurStack && tags.get(LOGICAL_ID_TAG) === logicalId;
}
