import { MOTO_URL } from './moto.js';
import type { Patch } from './patch.js';

interface Statement {
  readonly Sid: string;
  readonly [member: string]: unknown;
}

interface Policy {
  readonly Statement: Statement | Statement[];
}

const ACCOUNT = '123456789012';
const LOG_DELIVERY = { Effect: 'Allow', Principal: { Service: 'delivery.logs.amazonaws.com' } };

/** A call that AWS makes by itself, so the proxy does not record it. moto routes by the signature's scope alone. */
function callAsAws(service: string, region: string, path: string, init: RequestInit = {}): Promise<Response> {
  const scope = `lab/20200101/${region}/${service}/aws4_request`;
  const authorization = `AWS4-HMAC-SHA256 Credential=${scope}, SignedHeaders=host, Signature=0`;
  return fetch(MOTO_URL + path, { ...init, headers: { ...init.headers, authorization } });
}

function withStatements(text: string | undefined, added: readonly Statement[]): string {
  const policy: Policy = text ? JSON.parse(text) : { Version: '2012-10-17', Statement: [] };
  const kept = [policy.Statement].flat();
  const lacking = added.filter(({ Sid }) => !kept.some((statement) => statement.Sid === Sid));
  return JSON.stringify({ ...policy, Statement: [...kept, ...lacking] });
}

async function allowLogDelivery(bucket: string): Promise<void> {
  const arn = `arn:aws:s3:::${bucket}`;
  const current = await callAsAws('s3', 'us-east-1', `/${bucket}?policy`);
  const body = withStatements(current.ok ? await current.text() : undefined, [
    { Sid: 'AWSLogDeliveryWrite', ...LOG_DELIVERY, Action: 's3:PutObject', Resource: `${arn}/AWSLogs/${ACCOUNT}/*` },
    { Sid: 'AWSLogDeliveryAclCheck', ...LOG_DELIVERY, Action: 's3:GetBucketAcl', Resource: arn },
  ]);
  await callAsAws('s3', 'us-east-1', `/${bucket}?policy`, { method: 'PUT', body });
}

async function allowImageRetrieval(region: string, repositoryName: string): Promise<void> {
  const ecr = (operation: string, members: object): Promise<Response> =>
    callAsAws('ecr', region, '/', {
      method: 'POST',
      headers: {
        'content-type': 'application/x-amz-json-1.1',
        'x-amz-target': `AmazonEC2ContainerRegistry_V20150921.${operation}`,
      },
      body: JSON.stringify({ repositoryName, ...members }),
    });
  const current = (await (await ecr('GetRepositoryPolicy', {})).json()) as { policyText?: string };
  const statement = {
    Sid: 'LambdaECRImageRetrievalPolicy',
    Effect: 'Allow',
    Principal: { Service: 'lambda.amazonaws.com' },
    Action: ['ecr:BatchGetImage', 'ecr:GetDownloadUrlForLayer'],
  };
  await ecr('SetRepositoryPolicy', { policyText: withStatements(current.policyText, [statement]) });
}

/** Once a call has succeeded, acts on what the pattern finds in its body. */
function after(pattern: RegExp, effect: (...found: string[]) => Promise<void>): Patch {
  return async ({ body }, forward) => {
    const reply = await forward();
    const found = pattern.exec(JSON.stringify(body));
    if (reply.status < 300 && found) await effect(...found.slice(1));
    return reply;
  };
}

const BUCKET = /arn:aws:s3:::([^/"]+)/;
const IMAGE = /"ImageUri":"\d{12}\.dkr\.ecr\.([\w-]+)\.amazonaws\.com\/([^:@"]+)/;

/** What AWS does to one resource when another is made. A scenario gets these with `deploysThroughProxy`. */
export function sideEffectPatches(): Record<string, Patch> {
  return {
    'ec2:CreateFlowLogs': after(BUCKET, allowLogDelivery),
    'wafv2:PutLoggingConfiguration': after(BUCKET, allowLogDelivery),
    'lambda:CreateFunction': after(IMAGE, allowImageRetrieval),
    'lambda:UpdateFunctionCode': after(IMAGE, allowImageRetrieval),
  };
}
