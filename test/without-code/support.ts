import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { prepare, write } from '../../src/generate.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

export const ACCOUNT = '123456789012';
export const SHOP = { Team: 'shop' };

export const queueArn = (name: string, region = 'eu-west-1') => `arn:aws:sqs:${region}:${ACCOUNT}:${name}`;
export const queueUrl = (name: string) => `https://sqs.eu-west-1.amazonaws.com/${ACCOUNT}/${name}`;
export const roleArn = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;
const pairs = (tags: object) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));

export function queue(name: string, Tags: object = SHOP) {
  const Attributes = { QueueArn: queueArn(name), DelaySeconds: '5', VisibilityTimeout: '30' };
  return {
    [`sqs get-queue-attributes --queue-url ${queueUrl(name)} --attribute-names All`]: { Attributes },
    [`sqs list-queue-tags --queue-url ${queueUrl(name)}`]: { Tags },
  };
}

export function role(RoleName: string, tags: object = SHOP) {
  const Role = {
    RoleName,
    Arn: roleArn(RoleName),
    Path: '/',
    AssumeRolePolicyDocument: { Id: 'x' },
    Tags: pairs(tags),
  };
  return {
    [`iam get-role --role-name ${RoleName}`]: { Role },
    [`iam list-attached-role-policies --role-name ${RoleName}`]: { AttachedPolicies: [] },
    [`iam list-role-policies --role-name ${RoleName}`]: { PolicyNames: [] },
  };
}

export const roles = (...names: string[]) => ({ 'iam list-roles': { Roles: names.map((RoleName) => ({ RoleName })) } });

/** What the tagging API answers for one tag. Each ARN may come with further tags. */
export function tagged(arns: readonly (string | [string, object])[], [Key, value] = ['Team', 'shop']) {
  const rows = arns.map((one) => {
    const [ResourceARN, more] = typeof one === 'string' ? [one, {}] : one;
    return { ResourceARN, Tags: pairs({ [Key]: value, ...more }) };
  });
  const filters = JSON.stringify([{ Key, Values: [value] }]);
  return { [`resourcegroupstaggingapi get-resources --tag-filters ${filters}`]: { ResourceTagMappingList: rows } };
}

export const stackId = (name: string) => `arn:aws:cloudformation:eu-west-1:${ACCOUNT}:stack/${name}/1`;

/** `rows` are by logical id: the type and the physical id. */
export function stackResources(nameOrId: string, rows: Record<string, [string, string?]>) {
  const StackResourceSummaries = Object.entries(rows).map(([LogicalResourceId, [ResourceType, PhysicalResourceId]]) => {
    return { LogicalResourceId, ResourceType, PhysicalResourceId, ResourceStatus: 'CREATE_COMPLETE' };
  });
  return { [`cloudformation list-stack-resources --stack-name ${nameOrId}`]: { StackResourceSummaries } };
}

export function stacks(...names: string[]) {
  const StackSummaries = names.map((StackName) => ({
    StackName,
    StackId: stackId(StackName),
    StackStatus: 'CREATE_COMPLETE',
  }));
  return { 'cloudformation list-stacks': { StackSummaries } };
}

/** An account with no stack, and nothing of what only its own service lists. */
export const EMPTY = {
  ...stacks(),
  ...roles(),
  ...Object.fromEntries(
    [
      'autoscaling describe-auto-scaling-groups',
      'cloudfront list-distributions',
      'cloudfront list-vpc-origins',
      'iam list-policies --scope Local',
      'iam list-users',
      'iam list-instance-profiles',
      'iam list-open-id-connect-providers',
      'route53 list-health-checks',
      'route53 list-hosted-zones',
    ].map((call) => [call, {}]),
  ),
};

/** Runs that write into one folder. `replies` stand for discovery. */
export function folderWith(files = {}) {
  const directory = project(files);
  async function generate(options: object, replies?: object, where = {}) {
    const request = { directory, discovered: replies && discovered({ ...EMPTY, ...replies }, where), ...options };
    const { prepared, audit, diagnostics } = await write(await prepare(request), request, false);
    if (audit.objects > 0) expect(audit.criteria.filter(({ status }) => status === 'failed')).toEqual([]);
    const { resources, record, changes, plan } = prepared;
    return {
      plan,
      changes,
      resources,
      diagnostics,
      codes: diagnostics.map(({ code }) => code),
      verdicts: Object.fromEntries(resources.map(({ address, verdict }) => [address, verdict])),
      row: (address: string) => resources.findLast((one) => one.address === address),
      stages: Object.fromEntries(record.resources.flatMap(({ name, stage }) => (stage ? [[name, stage]] : []))),
    };
  }
  return {
    directory,
    generate,
    text: (file: string) => readFileSync(path.join(directory, 'ack-adoption', file), 'utf8'),
  };
}
