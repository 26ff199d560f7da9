import { expect, test } from 'vitest';
import { generate } from '../support/cli.js';
import { project } from '../support/project.js';

const role = (name: string, policyId: string) => `
  resource "aws_iam_role" "${name}" {
    name               = "${name}"
    assume_role_policy = jsonencode({ Version = "2012-10-17", Id = "${policyId}", Statement = [] })
  }`;

const profile = (name: string) => `
  resource "aws_eks_fargate_profile" "${name}" {
    cluster_name           = "prod"
    fargate_profile_name   = "${name}"
    pod_execution_role_arn = var.role_arn
    subnet_ids             = ["subnet-0123456789abcdef0"]
    selector { namespace = "${name}" }
  }`;

/**
 * `base` is too large to be a graph, and its VPC lacks its id. With no account the role's ARN is unknown, so `fargate`
 * can only point to the role's object, which is of use only if that object is applied.
 */
const FILES = {
  'main.tf': `
    module "base" { source = "./base" }
    module "fargate" {
      source   = "./fargate"
      role_arn = module.base.role_arn
    }`,
  'base/main.tf': `
    resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
    ${role('pods', 'small')}
    ${role('large', 'x'.repeat(260_000))}
    output "role_arn" { value = aws_iam_role.pods.arn }`,
  'fargate/main.tf': `variable "role_arn" {}${profile('web')}${profile('jobs')}`,
};

const run = (...flags: string[]) => generate(project(FILES), '--trust-source', '--region', 'eu-west-1', ...flags);
const judged = ({ resources }) => resources.map(({ address, verdict, reasons }) => ({ address, verdict, reasons }));

test('the members of a module that falls back are not held back by the one that lacks its id', () => {
  const output = run();
  expect(output.diagnostics).toMatchObject([{ code: 'graph-fallback', message: expect.stringMatching(/^base /) }]);
  expect(output.verdicts).toMatchObject({
    'module.base.aws_vpc.main': 'needs-discovery',
    'module.base.aws_iam_role.pods': 'ready',
    'module.base.aws_iam_role.large': 'ready',
  });
  expect(judged(output)).toEqual(judged(run('--flat')));
  expect(output.yaml('kustomization.yaml').resources.toSorted()).toEqual([
    'iam-role-base-large.yaml',
    'iam-role-base-pods.yaml',
    'instance-fargate.yaml',
    'rgd-fargate.yaml',
  ]);
});

test('a graph that points to such a member is built on the final verdicts', () => {
  const pointer = { from: { name: 'base-pods' } };
  expect(run().yaml('instance-fargate.yaml').spec.adopt).toMatchObject({
    web: { podExecutionRoleRef: pointer, readOnly: false },
    jobs: { podExecutionRoleRef: pointer, readOnly: false },
  });
});
