import { spellingOf } from '../../mapping/dialects.js';
import { omissionClasses, tagsFieldOf } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import { headOf, parseRules } from '../../mapping/rules.js';
import { isOthersTag } from '../../mapping/tags.js';
import { pathsFedBy, WHOLE } from '../../mapping/targets.js';
import type { Child } from '../identify/folds.js';
import type { Subject } from '../identify/subject.js';

const ALL = '*';

/** The spec paths that one of a subject's own attributes goes to. */
export function pathsOfAttribute({ kind, source, resource }: Subject, attribute: string): string[] {
  if (attribute === ALL) return spelledOut([WHOLE], kind);
  const { tags, effectiveTags } = spellingOf(resource);
  const head = headOf(attribute);
  if (![source?.tags ?? tags, effectiveTags].includes(head)) {
    return spelledOut(pathsFedBy(attribute, source?.rules ?? {}, kind.crd.spec), kind);
  }
  const field = tagsFieldOf(kind);
  return field && (attribute === head || isOthersTag(attribute.slice(head.length + 1))) ? [field] : [];
}

/** The paths in its parent's spec that a child lets others change. */
export function pathsIgnoredByChild({ kind }: Subject, { resource, fold }: Child): string[] {
  const attributes = resource.ignoredChanges.flatMap((attribute) =>
    attribute === ALL ? parseRules(fold.rules).flatMap(({ heads }) => heads) : attribute,
  );
  const pathsOf = (attribute: string): string[] => pathsFedBy(attribute, fold.rules, kind.crd.spec, false);
  const paths = attributes.flatMap(pathsOf);
  if (!paths.includes(WHOLE)) return spelledOut(paths, kind);
  // A child's setting that ACK cannot express goes with the child's own fields, so only an update of those erases it.
  const own = parseRules(fold.rules).flatMap(({ attributes, rule }) =>
    rule.is === 'write' ? attributes.flatMap((one) => pathsFedBy(one, { [one]: rule }, kind.crd.spec, false)) : [],
  );
  return spelledOut(own.length > 0 ? own : paths, kind);
}

function spelledOut(paths: readonly string[], kind: Kind): string[] {
  return paths.includes(WHOLE) ? [...omissionClasses(kind).keys()] : [...new Set(paths)];
}
