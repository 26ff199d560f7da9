import type { AwsCall, HttpRequest } from './aws-call.js';

export interface HttpReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Buffer;
}

/** Sends the request to moto, with another body, path or headers if they are given. */
export type Forward = (
  body?: HttpRequest['body'],
  changes?: Partial<Pick<HttpRequest, 'path' | 'headers'>>,
) => Promise<HttpReply>;
export type Patch = (call: AwsCall, forward: Forward) => Promise<HttpReply>;

export function jsonReply(json: object): HttpReply {
  return { status: 200, headers: { 'content-type': 'application/json' }, body: Buffer.from(JSON.stringify(json)) };
}

/** A REST service's answer when what was asked for is not set. */
export function notFound(code: string, message: string): Patch {
  const { headers, body } = jsonReply({ message });
  return async () => ({ status: 404, headers: { ...headers, 'x-amzn-errortype': code }, body });
}

export function replacing(reply: HttpReply, pattern: RegExp, replacement: string): HttpReply {
  return { ...reply, body: Buffer.from(reply.body.toString().replace(pattern, replacement)) };
}

export function amend(
  reply: HttpReply,
  member: string,
  additions: (found: Record<string, unknown>) => object,
): HttpReply {
  if (reply.status !== 200) return reply;
  const json = JSON.parse(reply.body.toString());
  return jsonReply({ ...json, [member]: { ...json[member], ...additions(json[member]) } });
}

/** Gives each item of a list in the reply the members that moto leaves out or null. */
export function withDefaults(list: string, defaults: object): Patch {
  return async (_, forward) => {
    const reply = await forward();
    if (reply.status !== 200) return reply;
    const json = JSON.parse(reply.body.toString(), (_key, value) => value ?? undefined);
    return jsonReply({ ...json, [list]: json[list].map((item: object) => ({ ...defaults, ...item })) });
  };
}
