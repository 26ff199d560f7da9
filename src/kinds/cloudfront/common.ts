import { ackArn, type Fact, into, type Live, type Rule, type Rules, untilDiscovered } from '../../mapping/index.js';

/** The facts of a resource that has one configuration, with its name in it. */
export function namedFacts(config: string, resourceType: string): Record<string, Fact> {
  return {
    id: { status: 'id' },
    name: { spec: `${config}.name` },
    arn: ackArn({ built: `arn:{partition}:cloudfront::{account}:${resourceType}/{id}` }),
  };
}

/** Terraform has at its top level what the API keeps in one configuration. */
export function under(config: string, rules: Readonly<Record<string, Rule>>): Rules {
  const moved = Object.entries(rules).map(([attribute, rule]): [string, Rule] => {
    if (typeof rule === 'string') return [attribute, `${config}.${rule}`];
    return [attribute, rule.is === 'write' ? { ...rule, to: `${config}.${rule.to}` } : rule];
  });
  return Object.fromEntries(moved);
}

/** CloudFormation gives the headers, cookies and query strings of a policy as plain lists. */
export const FORWARDED: Rules = {
  CookiesConfig: into('cookiesConfig', { Cookies: 'cookies.items' }),
  HeadersConfig: into('headersConfig', { Headers: 'headers.items' }),
  QueryStringsConfig: into('queryStringsConfig', { QueryStrings: 'queryStrings.items' }),
};

/** `command` is as in `get-cache-policy`, and `shape` as in the reply. Policies that AWS manages are not listed. */
export function livePolicy(command: string, shape: string): Live {
  const list = `cloudfront list-${command.replace(/y$/, 'ies')} --type custom`;
  return {
    find: [{ call: list, each: `${shape}List.Items[].${shape}.Id`, as: 'id' }],
    reads: [{ call: `cloudfront get-${command} --id {id}`, pick: shape, absent: [`NoSuch${shape}`] }],
  };
}

export const needsWholeConfiguration = untilDiscovered(
  'CloudFront fills in many settings, and on any difference ACK replaces the whole configuration.',
);
