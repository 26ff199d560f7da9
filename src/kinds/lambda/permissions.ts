import type { Draft, Input, RuleContext } from '../../mapping/index.js';
import { isJsonObject, type Json } from '../../model/json.js';

/** AWS stores an account's id as the ARN of its root, and the controller compares the two as text. */
export function principalOf(principal: Input, { text }: RuleContext): Draft {
  const account = principal.value?.is === 'unknown' ? undefined : principal.string();
  return account !== undefined && /^\d{12}$/.test(account) ? text(`arn:{partition}:iam::${account}:root`) : principal;
}

/** The statements of a resource policy, as the controller turns them back into permissions. */
export function permissionsIn(policy: Input): Draft {
  let document: Json;
  try {
    document = JSON.parse(policy.string() ?? '{}') as Json;
  } catch {
    return policy.refuse('is not JSON');
  }
  const statements: Json[] = [memberOf(document, 'Statement') ?? []].flat();
  return statements
    .filter((statement) => firstAt(statement, 'Sid'))
    .map((statement) => ({
      statementID: firstAt(statement, 'Sid'),
      action: firstAt(statement, 'Action'),
      principal:
        firstAt(statement, 'Principal', 'Service') ??
        firstAt(statement, 'Principal', 'AWS') ??
        firstAt(statement, 'Principal'),
      sourceARN: firstAt(statement, 'Condition', 'ArnLike', 'AWS:SourceArn'),
      sourceAccount: firstAt(statement, 'Condition', 'StringEquals', 'AWS:SourceAccount'),
      eventSourceToken: firstAt(statement, 'Condition', 'StringEquals', 'lambda:EventSourceToken'),
      principalOrgID: firstAt(statement, 'Condition', 'StringEquals', 'aws:PrincipalOrgID'),
      functionURLAuthType: firstAt(statement, 'Condition', 'StringEquals', 'lambda:FunctionUrlAuthType'),
    }));
}

function memberOf(json: Json | undefined, name: string): Json | undefined {
  return isJsonObject(json) ? json[name] : undefined;
}

function firstAt(statement: Json, ...path: string[]): string | undefined {
  const [first] = [path.reduce<Json | undefined>(memberOf, statement)].flat();
  return typeof first === 'string' ? first : undefined;
}
