import type { Input } from '../mapping/index.js';
import { isJsonObject, type Json, type JsonObject, parseJsonIfValid } from '../model/json.js';

// AWS stores the policy of a resource, and a role's trust policy, in a form of its own. The controllers overlook order
// and lists of one, but nothing else. Terraform overlooks it all, and so keeps the author's form in state.

const PRINCIPAL_TYPES = ['AWS', 'Service', 'Federated'];

/** An unknown policy has none: the verdict already speaks of it. */
function documentIn(policy: Input): JsonObject | undefined {
  if (policy.value?.is === 'unknown') return undefined;
  const json = parseJsonIfValid(policy.string() ?? '');
  return isJsonObject(json) ? json : undefined;
}

function listOf(json: Json | undefined): Json[] {
  return Array.isArray(json) ? json : json === undefined ? [] : [json];
}

function membersOf(json: Json | undefined): [string, Json | undefined][] {
  return isJsonObject(json) ? Object.entries(json) : [];
}

function statementsIn(document: JsonObject | undefined): JsonObject[] {
  return listOf(document?.Statement).filter(isJsonObject);
}

function rewriteOf(statement: JsonObject): string | undefined {
  const principals = [statement.Principal, statement.NotPrincipal].flatMap(membersOf);
  const conditions = membersOf(statement.Condition).flatMap(([, tests]) => membersOf(tests));
  const lists = [...principals, ...conditions, ...membersOf(statement)].map(([, json]) => listOf(json));

  if (principals.some(([type, ids]) => type === 'AWS' && listOf(ids).some((id) => /^\d+$/.test(String(id))))) {
    return "an account id as that account's root ARN";
  }
  if (principals.some(([type]) => !PRINCIPAL_TYPES.includes(type))) return 'such a principal under another name';
  if (conditions.some(([, values]) => listOf(values).some((value) => typeof value !== 'string'))) {
    return "a condition's boolean or number as a string";
  }
  return lists.some((items) => new Set(items).size < items.length) ? 'a repeated item once' : undefined;
}

/** The doubt about a policy that is not written as AWS stores it. */
export function storedOtherwise(policy: Input): string | undefined {
  const document = documentIn(policy);
  const statements = statementsIn(document);
  if (statements.length === 0) return undefined;
  const rewrite =
    statements.map(rewriteOf).find(Boolean) ?? (document?.Version ? undefined : 'a policy with a Version');
  return rewrite && `AWS stores ${rewrite}, and this is not written so. ACK would put it again at every resync.`;
}

/** The statements that allow something to everyone, whatever their conditions. */
export function grantsToAnyone(policy: Input): JsonObject[] {
  return statementsIn(documentIn(policy)).filter(({ Effect, Principal, NotPrincipal }) => {
    const ids = [Principal, ...membersOf(Principal).flatMap(([, named]) => listOf(named))];
    return Effect === 'Allow' && (NotPrincipal !== undefined || ids.includes('*'));
  });
}
