const TRUST = '"{\\"Version\\":\\"2012-10-17\\",\\"Statement\\":[]}"';

export const role = (name, more = '') => `
  resource "aws_iam_role" "${name}" {
    name               = "${name}"
    assume_role_policy = ${TRUST}
    ${more}
  }`;

/** A version 4 state file, from attributes by address. */
export function state(entries: Record<string, object>) {
  const resources = Object.entries(entries).map(([address, { sensitive = [], ...attributes }]) => {
    const [type, name] = address.split('.');
    const sensitive_attributes = sensitive.map((value) => [{ type: 'get_attr', value }]);
    const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
    return { mode: 'managed', type, name, provider, instances: [{ attributes, sensitive_attributes }] };
  });
  return { version: 4, resources };
}

/** A role's entry as the provider writes it after the first apply. */
export const roleInState = (name, more = {}) => ({
  arn: `arn:aws:iam::123456789012:role/${name}`,
  assume_role_policy: JSON.parse(TRUST),
  description: '',
  id: name,
  inline_policy: [],
  managed_policy_arns: [],
  max_session_duration: 3600,
  name,
  path: '/',
  permissions_boundary: '',
  tags: null,
  tags_all: {},
  ...more,
});

/** What the IAM API answers for a role. */
export const roleInAws = (name, { policies = [], ...more } = {}) => ({
  [`iam get-role --role-name ${name}`]: {
    Role: {
      RoleName: name,
      Path: '/',
      Arn: `arn:aws:iam::123456789012:role/${name}`,
      AssumeRolePolicyDocument: JSON.parse(JSON.parse(TRUST)),
      MaxSessionDuration: 3600,
      ...more,
    },
  },
  [`iam list-attached-role-policies --role-name ${name}`]: {
    AttachedPolicies: policies.map((PolicyArn) => ({ PolicyArn })),
  },
  [`iam list-role-policies --role-name ${name}`]: { PolicyNames: [] },
});

/** The fields that hold an object because someone else writes them. */
export function sharedFieldsOf({ findings }): string[] {
  return findings.flatMap(({ message, fields }) => (message.includes('would undo each change') ? fields : [])).sort();
}
