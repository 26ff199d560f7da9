import {
  ackArn,
  all,
  bySpec,
  convert,
  entryOf,
  erases,
  type Fact,
  type FieldDeclarations,
  type FieldOptions,
  type Fold,
  keyed,
  type Live,
  type Rules,
  together,
  toolOnly,
} from '../../mapping/index.js';
import { holdRespelt, safeToPut, terraformPolicies } from './inline-policies.js';

/** What roles, users and groups have in common: a name, a path and policies. */
type Principal = 'Role' | 'User' | 'Group';

const PRINCIPALS: readonly Principal[] = ['Role', 'User', 'Group'];
const ELSEWHERE = toolOnly('It belongs to another object.');

/** The facts of anything whose ARN ends in `TYPE/PATH/NAME`. */
export function pathFacts(type: string): Record<string, Fact> {
  return {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    path: { spec: 'path', built: '/', partOf: { arn: /\/(.*\/)?/ } },
    arn: ackArn({ built: `arn:{partition}:iam::{account}:${type}{path}{name}`, live: 'Arn' }),
  };
}

export const POLICY_FIELDS: FieldDeclarations = {
  policies: {
    ifOmitted: erases('detach the managed policies that are not listed'),
    evidence: 'discovery-or-trust',
    refersTo: 'iam/Policy',
  },
  inlinePolicies: {
    ifOmitted: erases('delete the inline policies that are not listed'),
    evidence: 'discovery-or-trust',
    compared: 'as-text',
    reprinted: true,
    normalise: safeToPut,
  },
};
export const BOUNDARY: FieldOptions = { ifOmitted: erases('remove the permissions boundary'), refersTo: 'iam/Policy' };

export const PRINCIPAL = { identity: bySpec('name'), foundInAnyRegion: true, holds: [holdRespelt] };

const NAMED_POLICIES = keyed('inlinePolicies', 'PolicyName', 'PolicyDocument');

export function terraformFolds(principal: Principal): Record<string, Fold> {
  const type = principal.toLowerCase();
  const others = PRINCIPALS.filter((other) => other !== principal).map((other) => `${other.toLowerCase()}s`);
  return {
    [`aws_iam_${type}_policy`]: {
      parent: type,
      rules: {
        'name + policy': together('inlinePolicies', (child) => terraformPolicies([child])),
        name_prefix: toolOnly('The deployed name is used.'),
      },
    },
    [`aws_iam_${type}_policy_attachment`]: { parent: type, rules: { policy_arn: 'policies' } },
    [`aws_iam_${type}_policy_attachments_exclusive`]: { parent: `${type}_name`, rules: { policy_arns: 'policies' } },
    [`aws_iam_${type}_policies_exclusive`]: {
      parent: `${type}_name`,
      rules: { policy_names: toolOnly('The controller, too, removes the policies that are not listed.') },
    },
    aws_iam_policy_attachment: {
      parent: `${type}s`,
      rules: { policy_arn: 'policies', name: toolOnly('It exists in Terraform only.'), ...all(others, ELSEWHERE) },
    },
  };
}

export function cloudformationRules(principal: Principal): Rules {
  return { [`${principal}Name`]: 'name', ManagedPolicyArns: 'policies', Policies: NAMED_POLICIES };
}

export function cloudformationFolds(principal: Principal): Record<string, Fold> {
  const others = PRINCIPALS.filter((other) => other !== principal).map((other) => `${other}s`);
  const inline: Rules = {
    'PolicyName + PolicyDocument': together(
      'inlinePolicies',
      (child) => new Map(entryOf(child, 'PolicyName', 'PolicyDocument')),
    ),
  };
  return {
    // In spite of its name, this type is an inline policy.
    'AWS::IAM::Policy': { parent: `${principal}s`, rules: { ...inline, ...all(others, ELSEWHERE) } },
    [`AWS::IAM::${principal}Policy`]: { parent: `${principal}Name`, rules: inline },
    'AWS::IAM::ManagedPolicy': {
      parent: `${principal}s`,
      rules: {
        [`${principal}s`]: convert('policies', (_, { own }) => own('Ref')),
        ...all([...others, 'ManagedPolicyName', 'Description', 'Path', 'PolicyDocument'], ELSEWHERE),
      },
    },
  };
}

export function live(principal: Principal): Live {
  const type = principal.toLowerCase();
  const named = `--${type}-name {name}`;
  const boundary: Rules = { 'PermissionsBoundary.PermissionsBoundaryArn': 'permissionsBoundary' };
  return {
    find: [{ call: `iam list-${type}s`, each: `${principal}s[].${principal}Name`, as: 'name' }],
    reads: [
      { call: `iam get-${type} ${named}`, pick: principal, absent: ['NoSuchEntity'] },
      {
        as: 'AttachedPolicies',
        call: `iam list-attached-${type}-policies ${named}`,
        pick: 'AttachedPolicies[].PolicyArn',
      },
      {
        as: 'InlinePolicies',
        forEach: { call: `iam list-${type}-policies ${named}`, each: 'PolicyNames', as: 'policy' },
        call: `iam get-${type}-policy ${named} --policy-name {policy}`,
      },
    ],
    rules: {
      [`${principal}Name`]: 'name',
      AttachedPolicies: 'policies',
      InlinePolicies: NAMED_POLICIES,
      ...(principal === 'Group' ? {} : boundary),
    },
  };
}
