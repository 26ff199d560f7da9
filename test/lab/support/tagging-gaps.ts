import { tagByOwnCall } from './json-tagging.js';
import { type Forward, type HttpReply, jsonReply, type Patch, replacing } from './patch.js';

type Tags = Record<string, string>;

/** moto's tagging API does not reach Route 53, MQ or API Gateway, and it shows no new tag on a stage or a domain name. */
export function taggingPatches(): Record<string, Patch> {
  /** By the path at which API Gateway describes the resource, without its version. */
  const gatewayTags = new Map<string, Tags>();
  function tagInGateway(arn: string, tags: Tags): HttpReply {
    const path = resourceIn(arn);
    gatewayTags.set(path, { ...gatewayTags.get(path), ...tags });
    return jsonReply({});
  }
  const withGatewayTags: Patch = async ({ path }, forward) => {
    const reply = await forward();
    if (reply.status !== 200) return reply;
    const resource = JSON.parse(reply.body.toString());
    return jsonReply({ ...resource, tags: { ...resource.tags, ...gatewayTags.get(path.replace(/^\/v2|\?.*/g, '')) } });
  };

  return {
    // The runbook tags one resource in each call.
    'tagging:TagResources': async ({ body }, forward) => {
      const { ResourceARNList: arns, Tags: tags } = body as { ResourceARNList: [string]; Tags: Tags };
      const [arn] = arns;
      if (arn.includes(':apigateway:')) return tagInGateway(arn, tags);
      if (arn.includes(':mq:')) return tagInMq(arn, tags, forward);
      return arn.includes(':route53:')
        ? tagInRoute53(arn, tags, forward)
        : ((await tagByOwnCall(arn, tags, forward)) ?? forward());
    },
    'apigateway:TagResource': async ({ path, body }) =>
      tagInGateway(decodeURIComponent(path), (body as { tags: Tags }).tags),
    'apigateway:GetApi': withGatewayTags,
    'apigateway:GetApiKey': withGatewayTags,
    'apigateway:GetRestApi': withGatewayTags,
    'apigateway:GetDomainName': async (call, forward) => withDomainDefaults(await withGatewayTags(call, forward)),
    // AWS always says whether a REST API's stage is traced and cached.
    'apigateway:GetStage': async (call, forward) => {
      const reply = await withGatewayTags(call, forward);
      if (reply.status !== 200 || call.path.startsWith('/v2/')) return reply;
      return jsonReply({
        tracingEnabled: false,
        cacheClusterStatus: 'NOT_AVAILABLE',
        ...JSON.parse(reply.body.toString()),
      });
    },
    'apigateway:GetVpcLink': withGatewayTags,
  };
}

/** moto gives a domain name no status, which Terraform waits for, no routing mode, and empty mutual TLS. */
function withDomainDefaults(reply: HttpReply): HttpReply {
  const available = replacing(reply, /"endpointType":/g, '"domainNameStatus":"AVAILABLE",$&');
  return replacing(available, /"mutualTlsAuthentication":\{\}/, '"routingMode":"API_MAPPING_ONLY"');
}

function resourceIn(arn: string): string {
  return arn.slice(arn.lastIndexOf(':') + 1);
}

async function tagInRoute53(arn: string, tags: Tags, forward: Forward): Promise<HttpReply> {
  const added = Object.entries(tags).map(([key, value]) => `<Tag><Key>${key}</Key><Value>${value}</Value></Tag>`);
  const xml = `<ChangeTagsForResourceRequest><AddTags>${added.join('')}</AddTags></ChangeTagsForResourceRequest>`;
  // moto tells the service by the scope of the signature, which it does not check.
  const headers = { authorization: 'AWS4-HMAC-SHA256 Credential=lab/0/us-east-1/route53/aws4_request' };
  const reply = await forward(Buffer.from(xml), { path: `/2013-04-01/tags/${resourceIn(arn)}`, headers });
  return reply.status === 200 ? jsonReply({}) : reply;
}

async function tagInMq(arn: string, tags: Tags, forward: Forward): Promise<HttpReply> {
  const authorization = `AWS4-HMAC-SHA256 Credential=lab/0/${arn.split(':')[3]}/mq/aws4_request`;
  const reply = await forward(Buffer.from(JSON.stringify({ tags })), {
    path: `/v1/tags/${encodeURIComponent(arn)}`,
    headers: { authorization, 'content-type': 'application/json', 'x-amz-target': 'CreateTags' },
  });
  return reply.status < 300 ? jsonReply({}) : reply;
}
