import { type Forward, type HttpReply, jsonReply } from './patch.js';

type TagList = readonly { readonly Key: string; readonly Value: string }[];

/** By service: the target and the body of its own call for adding tags. */
const TAG_CALLS: Record<string, (arn: string, Tags: TagList) => [target: string, body: object]> = {
  athena: (ResourceARN, Tags) => ['AmazonAthena.TagResource', { ResourceARN, Tags }],
  route53resolver: (ResourceArn, Tags) => ['Route53Resolver.TagResource', { ResourceArn, Tags }],
  ssm: (arn, Tags) => [
    'AmazonSSM.AddTagsToResource',
    { ResourceType: 'Document', ResourceId: arn.split('/').at(-1), Tags },
  ],
};

/** Adds tags by the service's own call, where moto's tagging API does not reach it. Undefined for any other service. */
export async function tagByOwnCall(
  arn: string,
  tags: Record<string, string>,
  forward: Forward,
): Promise<HttpReply | undefined> {
  const [, , service = '', region] = arn.split(':');
  const list = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
  const [target, body] = TAG_CALLS[service]?.(arn, list) ?? [];
  if (!target) return undefined;
  const authorization = `AWS4-HMAC-SHA256 Credential=lab/0/${region}/${service}/aws4_request`;
  const reply = await forward(Buffer.from(JSON.stringify(body)), {
    headers: { authorization, 'x-amz-target': target },
  });
  return reply.status === 200 ? jsonReply({}) : reply;
}
