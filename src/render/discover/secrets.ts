import { withoutPath } from '../../mapping/combine.js';
import { confidentialOf, tagsPathOf, withheldPaths } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import type { CallTemplate } from '../../mapping/live.js';
import { fieldsFedBy } from '../../mapping/targets.js';
import { placeholdersIn, splitTemplate } from '../../mapping/template.js';
import { groupBy, remembered } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import type { Estate } from '../../model/estate.js';
import { printableText, type Value } from '../../model/value.js';
import type { Plan, Sought } from '../../plan/plan.js';
import { shellWord } from '../../text/shell.js';
import type { Agenda } from './tasks.js';
import { operationOf, readCalls } from './words.js';

/** The member of a saved answer that holds all that AWS said. */
const WHOLE_REPLY = 'reply';

/** By operation, the calls that may show a resource of a Kind that does not make them. */
type SharedCalls = ReadonlyMap<string, readonly string[]>;

/** The script's `rule` lines, which say what it must not save. */
export function secretRules({ objects, outOfScope, estate }: Plan, { kinds, listed }: Agenda): string[] {
  const shared = sharedCalls(estate, listed);
  // A listing or a look-up also reaches what is out of scope.
  const isReached = remembered(
    (kind: Kind) => kinds.includes(kind) || callsOf(kind).some((call) => shared.has(operationOf(call))),
  );
  const reached = [...objects, ...outOfScope.filter(({ kind }) => isReached(kind))];
  const discreet = new Set(reached.filter(({ writesEnvironment }) => !writesEnvironment).map(({ kind }) => kind));
  return [
    ...kinds.flatMap(digestRules),
    ...objects.flatMap((object) => revealRules(object, discreet)),
    ...reached.flatMap((object) => hideRules(object, shared)),
    ...stackSecrets(estate).map((name) => rule('hide', 'cloudformation *', name)),
  ];
}

function sharedCalls({ lookups }: Estate, listed: ReadonlySet<Kind>): SharedCalls {
  const listings = [...listed].flatMap(({ live }) => live.find.map(({ call }) => call));
  const calls = [
    ...lookups.map(({ args }) => args.join(' ')),
    ...listings.filter((call) => placeholdersIn(call).length === 0),
  ];
  return groupBy([...new Set(calls)], operationOf);
}

/** Whether a call is a template's, made for another name. An ARN ends in the name, and `:version` may follow it. */
function asksForAnother(call: string, template: CallTemplate, name: string | undefined): boolean {
  const [before = '', placeholder] = splitTemplate(template);
  return placeholder === 'name' && name !== undefined && call.startsWith(before) && !`${call}:`.includes(`${name}:`);
}

function callsOf(kind: Kind): CallTemplate[] {
  return [...readCalls(kind), ...kind.live.find.map(({ call }) => call)];
}

function rule(action: 'hide' | 'digest' | 'reveal', calls: string, name: string): string {
  return ['rule', action, calls, name].map(shellWord).join(' ');
}

/** A listing may show the same map, and nothing reads it there. */
function digestRules({ live }: Kind): string[] {
  return live.reads.flatMap(({ call, digest }) => {
    if (digest === undefined) return [];
    const listings = live.find.filter((step) => step.call !== call);
    return [
      rule('digest', patternOf(call), lastName(digest)),
      ...listings.map((step) => rule('hide', patternOf(step.call), lastName(digest))),
    ];
  });
}

/** A pattern with a wildcard might match a resource whose root has not opted in. */
function revealRules(object: Sought, discreet: ReadonlySet<Kind>): string[] {
  const { kind, facts, writesEnvironment } = object;
  const isIdentified = kind.identity.key.every((fact) => facts.has(fact));
  if (!writesEnvironment || (discreet.has(kind) && !isIdentified)) return [];
  return kind.live.reads.flatMap(({ call, digest }) =>
    digest === undefined ? [] : rule('reveal', patternOf(call, facts), lastName(digest)),
  );
}

function hideRules({ kind, declared, facts, resource, writesEnvironment }: Sought, shared: SharedCalls): string[] {
  const secrets = [...declared].filter(([, value]) => contentsOf(value).secret);
  if (secrets.length === 0) return [];

  // A stack's parameters may yet change the name that its template gives.
  const known = resource.stackEntry ? undefined : facts;
  const hide = (template: CallTemplate, name: string): string[] => {
    const alike = shared.get(operationOf(template)) ?? [];
    const others = alike.filter((call) => !asksForAnother(call, template, known?.get('name')));
    return [patternOf(template, known), ...others.map(literal)].map((pattern) => rule('hide', pattern, name));
  };
  const everywhere = (name: string): string[] => callsOf(kind).flatMap((call) => hide(call, name));

  return secrets.flatMap(([field, value]) => {
    if (withheldPaths(kind).has(field)) return [];
    // A name is in the calls themselves, and masking it in a listing would hide every other resource too.
    if (kind.facts.name?.spec === field || kind.identity.key.some((fact) => kind.facts[fact]?.spec === field)) {
      return [];
    }
    const confidential = confidentialOf(kind)?.path;
    const isConfidential = confidential?.split('.')[0] === field;
    // Confidential values are digested, which lets them be compared. Other secrets may sit beside them.
    const digested = isConfidential && !writesEnvironment ? confidential?.slice(field.length + 1) : undefined;
    if (digested !== undefined) {
      return value.secret || digested === ''
        ? []
        : secretNames(field, withoutPath(value, digested)).flatMap(everywhere);
    }

    const ownNames = secretNames(field, value).flatMap(everywhere);
    const isTags = field === tagsPathOf(kind);
    if (isConfidential || (isTags && !value.secret)) return ownNames;
    const renamed = (isTags ? [kind.live.tags ?? 'Tags'] : attributesFeeding(kind, field)).flatMap((attribute) => {
      const read = kind.live.reads.find(({ as }) => as === attribute.split(/\W/)[0]);
      return read ? hide(read.call, WHOLE_REPLY) : everywhere(lastName(attribute));
    });
    const quoted = kind.live.reads.flatMap(({ call, quotes }) =>
      (quotes?.[field] ?? []).flatMap((name) => hide(call, name)),
    );
    return [...ownNames, ...renamed, ...quoted];
  });
}

/** The innermost name above each secret; for a pair such as a tag, its key. */
function secretNames(name: string, value: Value): string[] {
  if (value.secret) return [name];
  if (value.is !== 'map' && value.is !== 'list') return contentsOf(value).secret ? [name] : [];
  if (value.is === 'list') return value.items.flatMap((item) => secretNames(name, item));
  const key = printableText(value.entries.get('key'));
  return [...value.entries].flatMap(([member, child]) => secretNames(key ?? member, child));
}

function attributesFeeding(kind: Kind, field: string): string[] {
  const { reads, rules = {} } = kind.live;
  const attributes = [...Object.keys(rules).flatMap((key) => key.split(' + ')), ...reads.flatMap(({ as }) => as ?? [])];
  return attributes.filter((attribute) => fieldsFedBy(attribute.split(/\W/)[0] ?? '', rules, kind).includes(field));
}

/** AWS masks a NoEcho parameter, but not an output or a nested stack's parameter that was given its value. */
function stackSecrets({ deployments }: Estate): string[] {
  return deployments.flatMap(({ secretNames = [] }) => secretNames);
}

/** A shell pattern for the calls that a template can make. */
function patternOf(template: CallTemplate, known?: ReadonlyMap<string, string>): string {
  return splitTemplate(template)
    .map((part, index) => {
      const text = index % 2 === 0 ? part : known?.get(part);
      return text === undefined ? '*' : literal(text);
    })
    .join('');
}

function literal(text: string): string {
  return text.replace(/[\\*?[\]()]/g, '\\$&');
}

function lastName(path: string): string {
  return path.match(/\w+/g)?.at(-1) ?? WHOLE_REPLY;
}
