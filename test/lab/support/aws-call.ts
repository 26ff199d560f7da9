import type { IncomingHttpHeaders } from 'node:http';
import { decode } from 'cborg';
import { restOperation } from './rest-operation.js';

const READING_VERB = /^(Describe|Get|List|Head|Lookup|Search|BatchGet)[A-Z]/;

export interface HttpRequest {
  readonly method: string;
  /** With the query. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface AwsCall {
  /** The name that the request was signed for: `sqs`, `ec2`. */
  readonly service: string;
  /** `TagQueue`, or the method and path of a call that is not recognised. */
  readonly operation: string;
  /** Whatever is not known to be a read is a write. */
  readonly access: 'read' | 'write';
  readonly path: string;
  /** An object for JSON, CBOR and the query protocol's form, and otherwise the text. */
  readonly body: unknown;
}

export function classify(request: HttpRequest): AwsCall {
  const { method, path, headers } = request;
  const service = /Credential=(?:[^/]*\/){3}([^/]+)\/aws4_request/.exec(headers.authorization ?? '')?.[1] ?? 'unknown';
  const form = isQueryProtocol(request) ? new URLSearchParams(request.body.toString()) : undefined;

  const operation =
    form?.get('Action') ??
    headers['x-amz-target']?.toString().split('.').at(-1) ??
    /^\/service\/[^/]+\/operation\/(\w+)$/.exec(path)?.[1] ??
    restOperation(service, request);
  return {
    service,
    operation: operation ?? `${method} ${path}`,
    access: READING_VERB.test(operation ?? '') ? 'read' : 'write',
    path,
    body: form ? Object.fromEntries(form) : parsedBody(request),
  };
}

function isQueryProtocol({ method, path, headers }: HttpRequest): boolean {
  return method === 'POST' && path === '/' && Boolean(headers['content-type']?.includes('x-www-form-urlencoded'));
}

function parsedBody({ headers, body }: HttpRequest): unknown {
  if (headers['content-type'] === 'application/cbor') return decode(body);
  const text = body.toString();
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
