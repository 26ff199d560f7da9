import {
  type Convert,
  chosenByAws,
  type Input,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
} from '../../mapping/index.js';
import { type Json, memberAt } from '../../model/json.js';

/** AWS stores an account's id as the ARN of its root, and the controller compares the two as text. */
function principalOf(principal: Input, { text }: RuleContext): RuleResult {
  const account = principal.value?.is === 'unknown' ? undefined : principal.string();
  return account !== undefined && /^\d{12}$/.test(account) ? text(`arn:{partition}:iam::${account}:root`) : principal;
}

/** `attributes` gives the child's attribute for each field of a permission. */
function permissionRules(principal: string, attributes: Readonly<Record<string, string>>, id: Convert): Rules {
  return {
    [[principal, ...Object.values(attributes)].join(' + ')]: together('permissions', (child, context) => ({
      ...Object.fromEntries(Object.entries(attributes).map(([field, attribute]) => [field, child.get(attribute)])),
      principal: principalOf(child.get(principal), context),
      statementID: id(child, context),
    })),
  };
}

export const TERRAFORM_PERMISSION = permissionRules(
  'principal',
  {
    action: 'action',
    statementID: 'statement_id',
    sourceARN: 'source_arn',
    sourceAccount: 'source_account',
    eventSourceToken: 'event_source_token',
    principalOrgID: 'principal_org_id',
    functionURLAuthType: 'function_url_auth_type',
  },
  (child) => (child.get('statement_id').isSet() ? child.get('statement_id') : chosenByAws()),
);

export const CLOUDFORMATION_PERMISSION = permissionRules(
  'Principal',
  {
    action: 'Action',
    sourceARN: 'SourceArn',
    sourceAccount: 'SourceAccount',
    eventSourceToken: 'EventSourceToken',
    principalOrgID: 'PrincipalOrgID',
    functionURLAuthType: 'FunctionUrlAuthType',
  },
  (_, { own }) => own('Ref'),
);

/** The statements of a resource policy, as the controller turns them back into permissions. */
export function permissionsIn(policy: Input): RuleResult {
  let document: Json;
  try {
    document = JSON.parse(policy.string() ?? '{}') as Json;
  } catch {
    return policy.refuse('is not JSON');
  }
  const statements: Json[] = [memberAt(document, 'Statement') ?? []].flat();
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

function firstAt(statement: Json, ...path: string[]): string | undefined {
  const [first] = [path.reduce<Json | undefined>(memberAt, statement)].flat();
  return typeof first === 'string' ? first : undefined;
}
