import { physicalIdTemplates } from '../mapping/dialects.js';
import type { Kind } from '../mapping/kind.js';
import { fillText, placeholdersIn } from '../mapping/template.js';
import { own, remembered } from '../model/collections.js';
import { ARN_FORMS, type ArnForm } from './arn-forms.js';

/** How to read a Kind's key out of an ARN or a physical id. `discover.sh` and the planner apply the same ones. */
export interface Pattern {
  readonly kind: Kind;
  /** Its source means the same to JavaScript and to bash. */
  readonly regex: string;
  /** The fact that each group gives, from group 0, which is the whole text. */
  readonly groups: readonly (string | undefined)[];
  /** For each fact of the key, a template of the groups' facts and the place. Undefined where only a listing tells. */
  readonly key: readonly (string | undefined)[];
  /** How many of its characters are fixed. */
  readonly weight: number;
}

export interface Match {
  readonly kind: Kind;
  /** As much of the key as the text gives. */
  readonly key: ReadonlyMap<string, string>;
  /** Those of the Kind's facts that the text spells out. */
  readonly facts: ReadonlyMap<string, string>;
}

/** What a template may name besides facts. */
export const PLACE = ['region', 'account', 'partition', 'dnsSuffix'];

const TOKEN = /(\{\w+[+*]?\}|\*\*|[*?])/;
const WILDCARDS: Readonly<Record<string, string>> = { '**': '(.*/)?', '*': '[^:/]+', '?': '.' };
const BUILT_ARN = /^arn:\{partition\}:([^:]+):[^:]*:[^:]*:/;

/** The retired Quick Start type, behind which stands a real cluster of that name. */
const STAND_INS: Readonly<Record<string, string>> = { 'AWSQS::EKS::Cluster': 'AWS::EKS::Cluster' };

/** The most telling first: a service-linked role's ARN is also a role's. */
export const arnPatterns = remembered((kinds: readonly Kind[]): readonly Pattern[] =>
  kinds.flatMap((kind) => formsOf(kind).map((form) => arnPattern(kind, form))).sort((a, b) => b.weight - a.weight),
);

/** By CloudFormation type. A type whose physical id tells nothing has no patterns. */
export const physicalIdPatterns = remembered((kinds: readonly Kind[]): ReadonlyMap<string, TypePatterns> => {
  const byType = new Map<string, TypePatterns>();
  for (const kind of kinds) {
    for (const source of kind.cloudformation.sources.filter(({ type }) => !type.includes('.'))) {
      const templates = physicalIdTemplates(source);
      const isArn = templates.join() === '{arn}' && formsOf(kind).length > 0;
      const patterns = isArn
        ? arnPatterns(kinds).filter((pattern) => pattern.kind === kind)
        : templates.map((template) => patternOf(kind, template.replaceAll('}', '*}')));
      byType.set(source.type, { kind, type: source.type, patterns });
    }
  }
  for (const [standIn, type] of Object.entries(STAND_INS)) {
    const real = byType.get(type);
    if (real) byType.set(standIn, real);
  }
  return byType;
});

export interface TypePatterns {
  readonly kind: Kind;
  /** The type as the Kind knows it. */
  readonly type: string;
  readonly patterns: readonly Pattern[];
}

const compiled = remembered(({ regex }: Pattern) => new RegExp(regex));

/** By the first pattern that fits. `place` has what is known of `PLACE`. */
export function matchOf(
  patterns: readonly Pattern[],
  text: string,
  place: ReadonlyMap<string, string>,
): Match | undefined {
  for (const pattern of patterns) {
    const found = compiled(pattern).exec(text);
    if (!found) continue;
    const { kind, groups } = pattern;
    const parts = new Map(groups.flatMap((name, index) => (name ? [[name, found[index] ?? ''] as const] : [])));
    const key = kind.identity.key.flatMap((fact, index) => {
      const template = pattern.key[index];
      const value = template && fillText(template, (name) => parts.get(name) ?? place.get(name));
      return value ? [[fact, value] as const] : [];
    });
    return { kind, key: new Map(key), facts: new Map([...parts].filter(([name]) => own(kind.facts, name))) };
  }
  return undefined;
}

/** Those that an ARN fits best. The two versions of API Gateway's VPC links share their ARNs, as do RDS and DocumentDB. */
export function patternsOfArn(kinds: readonly Kind[], arn: string): Pattern[] {
  const best = arnPatterns(kinds).find((pattern) => compiled(pattern).test(arn));
  return arnPatterns(kinds).filter(({ regex }) => regex === best?.regex);
}

/** Whether a listing can supply the facts of the key that the pattern leaves open. */
export function isListable({ kind, key }: Pattern): boolean {
  return kind.identity.key.every((fact, index) => key[index] || kind.live.find.some(({ as }) => as === fact));
}

function formsOf(kind: Kind): readonly ArnForm[] {
  const built = kind.facts.arn?.built;
  return own(ARN_FORMS, kind.id) ?? (built ? [built.replace(BUILT_ARN, '$1:')] : []);
}

function arnPattern(kind: Kind, form: ArnForm): Pattern {
  const [text, implied] = typeof form === 'string' ? [form, {}] : form;
  const colon = text.indexOf(':');
  const pattern = patternOf(kind, text.slice(colon + 1), implied, 'arn');
  return { ...pattern, regex: `^arn:[^:]+:${text.slice(0, colon)}:[^:]*:[^:]*:${pattern.regex.slice(1)}` };
}

function patternOf(kind: Kind, form: string, implied: Readonly<Record<string, string>> = {}, whole?: string): Pattern {
  const groups = [whole];
  let weight = 0;
  const parts = form.split(TOKEN).map((part, index) => {
    if (index % 2 === 0) {
      weight += part.length;
      return part.replace(/[.|$+()]/g, '[$&]');
    }
    const [, name, reach] = /^\{(\w+)(.?)\}$/.exec(part) ?? [];
    if (name || part === '**') groups.push(name);
    return name ? `(${{ '+': '[^:]+', '*': '.+' }[reach ?? ''] ?? '[^:/]+'})` : WILDCARDS[part];
  });

  function templateFor(fact: string): string | undefined {
    if (groups.includes(fact)) return `{${fact}}`;
    const built = own(implied, fact) ?? kind.facts[fact]?.built;
    const isKnown = (name: string): boolean => groups.includes(name) || PLACE.includes(name);
    return built !== undefined && placeholdersIn(built).every(isKnown) ? built : undefined;
  }
  return { kind, regex: `^${parts.join('')}$`, groups, key: kind.identity.key.map(templateFor), weight };
}
