import type { HttpReply, Patch } from './patch.js';

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

const isObject = (json: Json): json is Record<string, Json> =>
  typeof json === 'object' && json !== null && !Array.isArray(json);

function mapMembers(json: Json, change: (member: Json, name: string) => Json): Json {
  if (!isObject(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([name, member]) => [name, change(member, name)]));
}

/** Strings, each once; one alone is no list. */
function storedSet(json: Json, spell: (text: string) => string = String): Json {
  const items = [...new Set([json].flat().map((item) => spell(String(item))))];
  return items.length === 1 ? (items[0] ?? '') : items;
}

function storedPrincipals(json: Json, type: string): Json {
  const stored = storedSet(json, (id) => (type === 'AWS' && /^\d{12}$/.test(id) ? `arn:aws:iam::${id}:root` : id));
  // AWS promises no order. This one is seldom the author's.
  return Array.isArray(stored) ? stored.toSorted().toReversed() : stored;
}

function storedStatement(statement: Json): Json {
  return mapMembers(statement, (member, name) => {
    if (name.endsWith('Principal')) return mapMembers(member, storedPrincipals);
    if (name === 'Condition') return mapMembers(member, (tests) => mapMembers(tests, (values) => storedSet(values)));
    return /Action|Resource/.test(name) ? storedSet(member) : member;
  });
}

/** A resource's policy as AWS gives it back. moto gives back what was sent. */
export function storedPolicy(text: string): string {
  const policy: Json = text.trimStart().startsWith('{') ? JSON.parse(text) : null;
  if (!isObject(policy) || policy.Statement === undefined) return text;
  return JSON.stringify({
    Version: '2008-10-17',
    ...policy,
    Statement: [policy.Statement].flat().map(storedStatement),
  });
}

function rewriting(change: (body: string) => string): Patch {
  return async (_, forward): Promise<HttpReply> => {
    const reply = await forward();
    return reply.status === 200 ? { ...reply, body: Buffer.from(change(reply.body.toString())) } : reply;
  };
}

function inJson(member: string): Patch {
  const revive = (name: string, value: Json): Json =>
    name === member && typeof value === 'string' ? storedPolicy(value) : value;
  return rewriting((body) => JSON.stringify(JSON.parse(body, revive)));
}

const ENTITIES = Object.entries({ '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#34;': '"', '&#39;': "'", '&amp;': '&' });

function fromXml(text: string): string {
  return ENTITIES.reduce((plain, [entity, character]) => plain.replaceAll(entity, character), text);
}

function toXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

const inTrustPolicies = rewriting((body) =>
  body.replace(/(?<=<AssumeRolePolicyDocument>)[^<]+/g, (xml) => {
    const text = fromXml(xml).trim();
    return encodeURIComponent(storedPolicy(text.startsWith('%') ? decodeURIComponent(text) : text));
  }),
);

/** IAM keeps the text of a managed or inline policy, so those are not here. */
export function storedPolicyPatches(): Record<string, Patch> {
  return {
    'dynamodb:GetResourcePolicy': inJson('Policy'),
    'ecr:GetRepositoryPolicy': inJson('policyText'),
    'elasticfilesystem:DescribeFileSystemPolicy': inJson('Policy'),
    'iam:GetRole': inTrustPolicies,
    'iam:ListRoles': inTrustPolicies,
    'kms:GetKeyPolicy': inJson('Policy'),
    's3:GetBucketPolicy': rewriting(storedPolicy),
    'sns:GetTopicAttributes': rewriting((body) =>
      body.replace(
        /(<key>Policy<\/key>\s*<value>)([^<]+)/,
        (_, start, xml) => start + toXml(storedPolicy(fromXml(xml))),
      ),
    ),
    'sqs:GetQueueAttributes': inJson('Policy'),
  };
}
