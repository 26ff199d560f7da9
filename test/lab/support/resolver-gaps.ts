import { jsonReply, type Patch } from './patch.js';

interface Tag {
  readonly Key: string;
  readonly Value: string;
}

/** moto neither reads nor writes the tags of a query log's configuration. */
export function resolverPatches(): Record<string, Patch> {
  const tagsByArn = new Map<string, Tag[]>();

  return {
    'route53resolver:CreateResolverQueryLogConfig': async ({ body }, forward) => {
      const reply = await forward();
      const { ResolverQueryLogConfig: created } = JSON.parse(reply.body.toString());
      if (created) tagsByArn.set(created.Arn, (body as { Tags?: Tag[] }).Tags ?? []);
      return reply;
    },
    'route53resolver:ListTagsForResource': async ({ body }, forward) => {
      const Tags = tagsByArn.get((body as { ResourceArn: string }).ResourceArn);
      return Tags ? jsonReply({ Tags }) : forward();
    },
    'route53resolver:TagResource': async ({ body }, forward) => {
      const { ResourceArn, Tags: added } = body as { ResourceArn: string; Tags: Tag[] };
      const kept = tagsByArn.get(ResourceArn)?.filter((tag) => !added.some(({ Key }) => Key === tag.Key));
      if (!kept) return forward();
      tagsByArn.set(ResourceArn, [...kept, ...added]);
      return jsonReply({});
    },
  };
}
