import { canIgnoreDrift } from '../../catalog/catalog.js';
import { valueAt } from '../../mapping/combine.js';
import { omissionClasses, tagsFieldOf, unwrittenPaths, withheldPaths } from '../../mapping/fields.js';
import { Input, Undecided } from '../../mapping/input.js';
import type { Kind } from '../../mapping/kind.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { headOf } from '../../mapping/rules.js';
import { ignoresOtherTags } from '../../mapping/tags.js';
import { isWithin } from '../../mapping/targets.js';
import { mapValue } from '../../model/value.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { Settled } from '../spec/settle.js';
import { pathsIgnoredByChild, pathsOfAttribute } from './ignored.js';
import { type Claim, impliedClaims } from './implied.js';
import type { Neighbours } from './neighbours.js';
import { isTakenOver } from './take-over.js';

/** A place in the spec that someone else also writes, so that ACK would undo their changes. */
export interface SharedPath {
  readonly path: string;
  /** Words that the path can follow: "Auto Scaling changes". */
  readonly who: string;
  /** `held` keeps the object read-only. The other two are the user's ways on. */
  readonly outcome: 'held' | 'drift-ignored' | 'taken-over';
}

export interface OtherWriters {
  readonly shared: readonly SharedPath[];
  /** The top-level fields whose changes the IaC ignores, shared or not. The source need not say what is deployed. */
  readonly untracked: ReadonlySet<string>;
}

const NONE: OtherWriters = { shared: [], untracked: new Set() };

/** The one place that says who else writes an object's fields. What evidence shows of their values has no part in it. */
export function otherWritersOf(
  subject: Subject,
  settled: Settled,
  survey: Survey,
  neighbours: Neighbours,
): OtherWriters {
  const { kind, choices } = subject;
  const admitted = admittedClaims(subject, survey);
  const implied = impliedClaims(subject, settled, survey, neighbours);
  if (admitted.length + implied.length === 0) return NONE;

  const claims = [...implied, ...admitted]
    .filter(([path]) => isWrittenByAck(kind, path, settled.fields))
    .map(([path, who]): Claim => [declaredPart(path, settled.fields), who]);
  const outermost = claims.filter(
    ([path], index) => !claims.some(([other], at) => (other === path ? at < index : isWithin(path, other))),
  );
  const otherwise = choices.ignoreDrift && canIgnoreDrift(kind.service) ? 'drift-ignored' : 'held';
  return {
    shared: outermost.map(([path, who]) => ({
      path,
      who,
      outcome: isTakenOver(subject, path) ? 'taken-over' : otherwise,
    })),
    untracked: new Set(admitted.map(([path]) => headOf(path))),
  };
}

/** The paths for the `ignore-field-drift` annotation. */
export function ignoredDriftOf({ shared }: OtherWriters): string[] {
  return shared.flatMap(({ path, outcome }) => (outcome === 'drift-ignored' ? path : [])).sort();
}

/** What the source itself leaves to others. A child whose parent is not known may be this one's. */
function admittedClaims(subject: Subject, { folds }: Survey): Claim[] {
  const { kind, resource } = subject;
  const own = resource.ignoredChanges.flatMap((attribute) => pathsOfAttribute(subject, attribute));
  const children = [...folds.childrenOf(subject), ...folds.unplacedIgnoringChanges(kind)];
  const tags = ignoresOtherTags(resource.ignoredTags) ? tagsFieldOf(kind) : undefined;
  return [
    ...own.map((path): Claim => [path, 'The source lets others change']),
    ...children
      .filter((child) => child.resource.ignoredChanges.length > 0)
      .flatMap((child) =>
        pathsIgnoredByChild(subject, child).map(
          (path): Claim => [path, `${child.resource.address} lets others change`],
        ),
      ),
    ...(tags ? [[tags, "The provider's ignored tags let others change"] as const] : []),
  ];
}

function isWrittenByAck(kind: Kind, path: string, fields: Fields): boolean {
  const field = headOf(path);
  const omission = omissionClasses(kind).get(field);
  if (omission === 'identity' || omission === 'ignored' || (omission === 'kept' && !fields.has(field))) return false;
  if ([...withheldPaths(kind).keys()].some((withheld) => isWithin(path, withheld))) return false;
  try {
    const spec = new Input(mapValue(fields), '', { reads: [], resolve: (value) => value });
    return ![...unwrittenPaths(kind)].some(([outer, when]) => isWithin(path, outer) && (when === true || when(spec)));
  } catch (error) {
    if (error instanceof Undecided) return true;
    throw error;
  }
}

/** To ignore a member of a struct that the manifest lacks, ACK makes up the struct, and would clear its other members. */
function declaredPart(path: string, fields: Fields): string {
  const parent = path.slice(0, Math.max(path.lastIndexOf('.'), 0));
  return parent === '' || valueAt(mapValue(fields), parent)?.is === 'map' ? path : declaredPart(parent, fields);
}
