import type { Prepared } from '../generate.js';
import { KINDS } from '../kinds/index.js';
import {
  erasures,
  foldedTypes,
  identityFields,
  renames,
  rolesOfType,
  sourceTypes,
  type TypeRole,
} from '../mapping/describe.js';
import { withheldPaths } from '../mapping/fields.js';
import type { Kind } from '../mapping/kind.js';
import { groupBy } from '../model/collections.js';
import type { Entry } from '../plan/plan.js';
import { typeOf } from '../render/inventory.js';
import { lines } from './budget.js';

export interface Explanation {
  readonly type: string;
  readonly kind?: string;
  readonly apiVersion?: string;
  readonly adoptionKeys?: string[];
  readonly adoptionFields?: Readonly<Record<string, string>>;
  readonly deployment?: string;
  readonly address?: string;
  readonly name?: string;
  readonly verdict?: Entry['verdict'];
  readonly explanation: string;
}

/** What an IaC type, or an ACK Kind by its name, is to ACK. */
export async function explainType(type: string): Promise<Explanation> {
  const byKindName = KINDS.filter(({ id, name }) => [id, name].includes(type));
  const roles: TypeRole[] =
    byKindName.length > 0
      ? byKindName.map((kind) => ({ kind, role: 'becomes' }))
      : rolesOfType(await inKnownDialect(type), KINDS);
  const main = roles.find(({ role }) => role === 'becomes') ?? roles.find(({ role }) => role === 'folds into');
  const explanation = roles.map((role) => roleText(type, role)).join('\n\n');
  const unsupported =
    `${type} has no ACK Kind that ack-adopt maps, so it is skipped and stays in the IaC. ` +
    'Types are spelt like aws_s3_bucket, AWS::S3::Bucket or aws:s3/bucket:Bucket.';
  return {
    type,
    kind: main?.kind.name,
    apiVersion: main?.kind.crd.apiVersion,
    adoptionKeys: main && adoptionKeysOf(main.kind),
    explanation: explanation || unsupported,
  };
}

export function adoptionKeysOf({ identity }: Kind): string[] {
  return Object.keys(identity.adoptionFields ?? {});
}

export function identityText(kind: Kind): string {
  const keys = adoptionKeysOf(kind);
  return keys.length > 0
    ? `It needs adoption-fields with the keys ${keys.join(', ')}; without them ACK creates a duplicate.`
    : `It is found by spec.${identityFields(kind).join(' and spec.')}, and needs no adoption-fields.`;
}

/** Pulumi's types, by token or by class, map as Terraform's. */
async function inKnownDialect(type: string): Promise<string> {
  if (!/^aws[:.]/.test(type)) return type;
  const { awsType, tokenOfClass } = await import('../frontends/pulumi/bridge/table.js');
  const [, module = '', className = ''] = type.split('.');
  return awsType(tokenOfClass(module, className) ?? type)?.name ?? type;
}

function roleText(type: string, { kind, role, note, rules }: TypeRole): string {
  const headline = `${type} ${role} the ACK Kind ${kind.name} (${kind.crd.apiVersion}).`;
  const withheld = withheldPaths(kind);
  const moves = renames(rules)
    .filter(([attribute, field]) => attribute !== field && !withheld.has(field))
    .map(([attribute, field]) => `${attribute} -> ${field}`);
  const fields = moves.length > 0 && `Fields, besides those of the same name: ${moves.join('; ')}.`;
  if (role !== 'becomes') return lines(headline, note, fields);

  const children = [...foldedTypes(kind, 'terraform'), ...foldedTypes(kind, 'cloudformation')];
  return lines(
    headline,
    `Made from: ${[...sourceTypes(kind, 'terraform'), ...sourceTypes(kind, 'cloudformation')].join(', ')}.`,
    identityText(kind),
    `Find it with: aws ${kind.live.lookups?.[0] ?? kind.live.find.at(-1)?.call}`,
    children.length > 0 && `Folded into it: ${children.join(', ')}.`,
    fields,
    Array.from(withheld, ([field, reason]) => `${field} is never written. ${reason}`),
    erasures(kind).map(([field, harm]) => `Without ${field}, ACK would ${harm}.`),
  );
}

/** One line for each type in an estate. */
export function explainEstate({ plan }: Prepared): Explanation[] {
  return Array.from(groupBy(plan.entries, typeOf), ([type, entries]) => {
    const kind = entries.flatMap(({ object, parents }) => object ?? parents)[0]?.kind;
    const verdicts = Array.from(
      groupBy(entries, ({ verdict }) => verdict),
      ([verdict, alike]) => `${alike.length} ${verdict}`,
    );
    const explanation = `${type} -> ${kind?.name ?? 'no Kind'}: ${verdicts.join(', ')}`;
    return { type, kind: kind?.name, apiVersion: kind?.crd.apiVersion, explanation };
  });
}
