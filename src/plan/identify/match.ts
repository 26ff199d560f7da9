import { itemsOf, valueAt } from '../../mapping/combine.js';
import { tagsPathOf } from '../../mapping/fields.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { tagsIn } from '../../mapping/tags.js';
import { isKnown } from '../../model/contents.js';
import type { GeneratedName } from '../../model/estate.js';
import { jsonText } from '../../model/json.js';
import { namesAnOwner } from '../../model/owner-tags.js';
import { isScalar, listValue, mapValue, scalarText, type Value } from '../../model/value.js';
import { isBorneOut } from '../compare.js';
import { fitsGeneratedName, generatedName } from './generated-names.js';
import type { Candidate, Criterion, Equality, Listing, Sifted, Text } from './listing.js';
import type { Subject } from './subject.js';

/** What is known of a subject that has no key yet. */
interface Clues {
  readonly subject: Subject;
  readonly declared: Fields;
  readonly facts: ReadonlyMap<string, string>;
}

interface Narrowed extends Sifted {
  /** Something set the candidates apart, and nothing that might rule one out is still unknown. */
  readonly isConclusive: boolean;
}

/** The candidates that agree with everything that is known. Being the only resource of its Kind proves nothing. */
export function narrow({ subject, declared, facts }: Clues, listing: Listing): Narrowed {
  const { kind } = subject;
  const spec = mapValue(declared);
  const tests: Criterion[] = [];

  // An identifier from evidence, such as an address's IP, outranks whatever the source says.
  const evidence = [...subject.given].filter(([fact]) => !kind.identity.key.includes(fact));
  if (evidence.length > 0) {
    return { ...listing.sift(evidence.map(([fact, text]) => hasFact(fact, text))), isConclusive: true };
  }

  // Only its parent's id was missing, and the listing holds no other resource with this id.
  if (subject.resource.selected && subject.given.has('id')) return { ...listing.sift([]), isConclusive: true };

  const name = facts.get('name');
  if (name !== undefined) tests.push(hasFact('name', name));
  const pattern = name === undefined ? generatedName(subject) : undefined;
  if (pattern) tests.push(hasGeneratedName(pattern));

  // A name that the source computes from something unknown could rule out any candidate.
  let isWaiting = Boolean(kind.facts.name) && name === undefined && !pattern;
  // It lies in something that is already identified, as a subnet lies in its VPC.
  let isAnchored = false;
  for (const path of kind.live.match ?? []) {
    const wanted = matchedAt(spec, path);
    isAnchored ||= [wanted, ...itemsOf(wanted)].some((value) => value?.refersTo && isKnown(value));
    if (wanted && isKnown(wanted)) tests.push(hasValue(path, wanted));
    else isWaiting ||= wanted !== undefined;
  }

  const tagsPath = tagsPathOf(kind);
  const declaredTags = tagsPath === undefined ? undefined : valueAt(spec, tagsPath);
  const tags = tagsIn(declaredTags);
  for (const [key, value] of tags) tests.push(hasTag(key, value));

  const possible = listing.sift([(candidate) => mayBeOwnedBy(subject, candidate), ...tests]);
  const stamped = possible.candidates.filter((candidate) => isStampedFor(subject, candidate));
  if (stamped.length > 0) return { ...possible, candidates: stamped, isConclusive: true };

  // An address range or a description may be the same in many deployments. Only tags tell those apart.
  const isNamed = name !== undefined || pattern !== undefined;
  const hasUnknownTags = declaredTags !== undefined && !isKnown(declaredTags);
  const isSuspect = ({ tags: own }: Candidate): boolean => {
    const lacksStamp = Boolean(kind.live.taggedByStacks && subject.resource.isStampedBy);
    if (!isAnchored && (namesAnOwner(own) || lacksStamp)) return true;
    if (isNamed) return false;
    return hasUnknownTags ? !isAnchored : own.has('Name') && !tags.has('Name');
  };
  return { ...possible, isConclusive: tests.length > 0 && !isWaiting && !possible.candidates.some(isSuspect) };
}

export function hasFact(fact: string, wanted: string): Equality {
  return { about: `fact ${fact}`, wanted, textIn: (candidate) => factIn(candidate, fact) };
}

function hasGeneratedName(pattern: GeneratedName): Criterion {
  return (candidate) => {
    const name = factIn(candidate, 'name');
    return name === undefined ? undefined : name !== null && fitsGeneratedName(name, pattern);
  };
}

function factIn({ facts, spec }: Candidate, fact: string): Text {
  return facts.get(fact) ?? (spec ? null : undefined);
}

function hasTag(key: string, wanted: string): Equality {
  return {
    about: `tag ${key}`,
    wanted,
    textIn: ({ tags, hasAllTags }) => tags.get(key) ?? (hasAllTags ? null : undefined),
  };
}

function hasValue(path: string, wanted: Value): Criterion {
  const valueIn = ({ spec }: Candidate): Value | null | undefined => {
    const found = spec && (matchedAt(spec, path) ?? null);
    return found && !isKnown(found) ? undefined : found;
  };
  // A list, a struct or a document can be borne out by one that is not the same.
  if (!isScalar(wanted) || scalarText(wanted).trimStart().startsWith('{')) {
    return (candidate) => {
      const found = valueIn(candidate);
      return found === undefined ? undefined : isBorneOut(wanted, found ?? undefined);
    };
  }
  const textIn = (candidate: Candidate): Text => {
    const found = valueIn(candidate);
    return found && jsonText(found);
  };
  return { about: `spec ${path}`, wanted: jsonText(wanted), textIn };
}

/** Past a list, what each of its items has at the rest of the path, since AWS may list them in any order. */
function matchedAt(spec: Value | undefined, path: string): Value | undefined {
  return path.split('.').reduce((value, field) => {
    if (value?.is !== 'list') return valueAt(value, field);
    return listValue(itemsOf(value).flatMap((item) => valueAt(item, field) ?? []));
  }, spec);
}

/** Where a tool stamps what it deploys, another deployment's resource can be told from ours. */
function mayBeOwnedBy({ resource }: Subject, { tags, hasAllTags }: Candidate): boolean | undefined {
  if (!namesAnOwner(tags)) return hasAllTags || undefined;
  return resource.isStampedBy !== undefined && resource.isStampedBy(tags) !== false;
}

function isStampedFor({ resource }: Subject, { tags }: Candidate): boolean {
  return namesAnOwner(tags) && resource.isStampedBy?.(tags) === true;
}
