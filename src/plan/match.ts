import { itemsOf, valueAt } from '../mapping/combine.js';
import type { Fields } from '../mapping/map-attributes.js';
import { tagsPathOf } from '../mapping/omission.js';
import { tagsIn } from '../mapping/tags.js';
import { isKnown } from '../model/contents.js';
import { listValue, mapValue, type Value } from '../model/value.js';
import { isBorneOut } from './compare.js';
import { fitsGeneratedName, generatedName } from './generated-names.js';
import type { Subject } from './subject.js';

/** A resource in AWS that a listing showed. */
export interface Candidate {
  readonly key: ReadonlyMap<string, string>;
  readonly facts: ReadonlyMap<string, string>;
  /** Undefined if discovery did not read it. */
  readonly spec: Value | undefined;
  /** Every tag, AWS's own included. */
  readonly tags: ReadonlyMap<string, string>;
  readonly hasAllTags: boolean;
}

/** Undefined when what would decide it was not read. That rules nothing out, or another candidate would look unique. */
type Test = (candidate: Candidate) => boolean | undefined;

/** What is known of a subject that has no key yet. */
interface Clues {
  readonly subject: Subject;
  readonly declared: Fields;
  readonly facts: ReadonlyMap<string, string>;
}

interface Narrowed {
  readonly candidates: readonly Candidate[];
  /** Those among them that could not be held against all that is known. */
  readonly doubtful: ReadonlySet<Candidate>;
  /** Something set the candidates apart, and nothing that might rule one out is still unknown. */
  readonly isConclusive: boolean;
}

const STACK_TAG = 'aws:cloudformation:stack-name';
const LOGICAL_ID_TAG = 'aws:cloudformation:logical-id';

/** The candidates that agree with everything that is known. Being the only resource of its Kind proves nothing. */
export function narrow({ subject, declared, facts }: Clues, all: readonly Candidate[]): Narrowed {
  const { kind } = subject;
  const spec = mapValue(declared);
  const tests: Test[] = [];

  // An identifier from evidence, such as an address's IP, outranks whatever the source says.
  const evidence = [...subject.given].filter(([fact]) => !kind.identity.key.includes(fact));
  if (evidence.length > 0) {
    for (const [fact, text] of evidence) tests.push((candidate) => hasFact(candidate, fact, text));
    return { ...sift(all, tests), isConclusive: true };
  }

  const name = facts.get('name');
  if (name !== undefined) tests.push((candidate) => hasFact(candidate, 'name', name));
  const pattern = name === undefined ? generatedName(subject) : undefined;
  if (pattern) tests.push((candidate) => testFact(candidate, 'name', (own) => fitsGeneratedName(own, pattern)));

  // A name that the source computes from something unknown could rule out any candidate.
  let isWaiting = Boolean(kind.facts.name) && name === undefined && !pattern;
  // It lies in something that is already identified, as a subnet lies in its VPC.
  let isAnchored = false;
  for (const path of kind.live.match ?? []) {
    const wanted = matchedAt(spec, path);
    isAnchored ||= [wanted, ...itemsOf(wanted)].some((value) => value?.refersTo && isKnown(value));
    if (wanted && isKnown(wanted)) tests.push((candidate) => hasValue(candidate, path, wanted));
    else isWaiting ||= wanted !== undefined;
  }

  const tagsPath = tagsPathOf(kind);
  const declaredTags = tagsPath === undefined ? undefined : valueAt(spec, tagsPath);
  const tags = tagsIn(declaredTags);
  for (const [key, value] of tags) {
    tests.push((candidate) =>
      candidate.tags.has(key) || candidate.hasAllTags ? candidate.tags.get(key) === value : undefined,
    );
  }

  const possible = sift(all, [(candidate) => mayBeOwnedBy(subject, candidate), ...tests]);
  const stamped = possible.candidates.filter((candidate) => isStampedFor(subject, candidate));
  if (stamped.length > 0) return { ...possible, candidates: stamped, isConclusive: true };

  // An address range or a description may be the same in many deployments. Only tags tell those apart.
  const isNamed = name !== undefined || pattern !== undefined;
  const hasUnknownTags = declaredTags !== undefined && !isKnown(declaredTags);
  const isSuspect = ({ tags: own }: Candidate): boolean => {
    const lacksStamp = Boolean(kind.live.taggedByStacks && subject.resource.stackEntry);
    if (!isAnchored && (own.has(STACK_TAG) || lacksStamp)) return true;
    if (isNamed) return false;
    return hasUnknownTags ? !isAnchored : own.has('Name') && !tags.has('Name');
  };
  return { ...possible, isConclusive: tests.length > 0 && !isWaiting && !possible.candidates.some(isSuspect) };
}

function sift(all: readonly Candidate[], tests: readonly Test[]): Omit<Narrowed, 'isConclusive'> {
  const candidates = all.filter((one) => tests.every((test) => test(one) !== false));
  const doubtful = candidates.filter((one) => !one.spec || tests.some((test) => test(one) === undefined));
  return { candidates, doubtful: new Set(doubtful) };
}

export function hasFact(candidate: Candidate, fact: string, text: string): boolean | undefined {
  return testFact(candidate, fact, (own) => own === text);
}

function testFact({ facts, spec }: Candidate, fact: string, fits: (text: string) => boolean): boolean | undefined {
  const text = facts.get(fact);
  if (text !== undefined) return fits(text);
  return spec ? false : undefined;
}

function hasValue({ spec }: Candidate, path: string, wanted: Value): boolean | undefined {
  const found = matchedAt(spec, path);
  return !spec || (found && !isKnown(found)) ? undefined : isBorneOut(wanted, found);
}

/** Past a list, what each of its items has at the rest of the path, since AWS may list them in any order. */
function matchedAt(spec: Value | undefined, path: string): Value | undefined {
  return path.split('.').reduce((value, field) => {
    if (value?.is !== 'list') return valueAt(value, field);
    return listValue(itemsOf(value).flatMap((item) => valueAt(item, field) ?? []));
  }, spec);
}

/** CloudFormation tags what it makes, so another stack's resource can be told from ours. */
function mayBeOwnedBy(subject: Subject, candidate: Candidate): boolean | undefined {
  if (!candidate.tags.has(STACK_TAG)) return candidate.hasAllTags || undefined;
  const { stackEntry } = subject.resource;
  if (!stackEntry || candidate.tags.get(LOGICAL_ID_TAG) !== stackEntry.logicalId) return false;
  return stackEntry.stack === undefined || isStampedFor(subject, candidate);
}

/** Its tags name this very stack. */
function isStampedFor({ resource }: Subject, { tags }: Candidate): boolean {
  const owner = tags.get(STACK_TAG);
  const stack = resource.stackEntry?.stack;
  return owner !== undefined && stack !== undefined && (stack === owner || stack.includes(`/${owner}/`));
}
