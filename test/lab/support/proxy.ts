import { once } from 'node:events';
import { createServer, request as httpRequest, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { type AwsCall, classify, type HttpRequest } from './aws-call.js';
import { MOTO_URL } from './moto.js';
import { motoPatches } from './moto-gaps.js';
import type { Forward, HttpReply } from './patch.js';

export interface RecordingProxy {
  readonly url: string;
  /** Since the start or the last `forget`, in order of arrival, whether or not moto accepted them. */
  reads(): AwsCall[];
  writes(): AwsCall[];
  forget(): void;
  /** What the answer to a recorded read would be now. It is not recorded again. */
  repeat(read: AwsCall): Promise<HttpReply>;
  stop(): Promise<void>;
}

export async function startProxy(): Promise<RecordingProxy> {
  const patches = motoPatches();
  const requests = new WeakMap<AwsCall, HttpRequest>();
  let calls: AwsCall[] = [];

  async function answer(incoming: IncomingMessage): Promise<HttpReply> {
    const { method = '', url: path = '', headers } = incoming;
    const request = { method, path, headers, body: await buffer(incoming) };
    const call = classify(request);
    calls.push(call);
    requests.set(call, request);
    return replyTo(call);
  }

  function replyTo(call: AwsCall): Promise<HttpReply> {
    const request = requests.get(call);
    if (!request) throw new Error(`This proxy did not record the call ${call.operation}.`);
    const forward: Forward = (body = request.body, { path = request.path, headers } = {}) =>
      askMoto({ method: request.method, path, headers: { ...request.headers, ...headers }, body });
    const patch = patches.get(`${call.service}:${call.operation}`) ?? patches.get(`${call.service}:*`);
    return patch?.(call, forward) ?? forward();
  }

  const server = createServer(async (incoming, outgoing) => {
    const { status, headers, body } = await answer(incoming).catch(badGateway);
    outgoing.writeHead(status, withLength(headers, body)).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    reads: () => calls.filter((call) => call.access === 'read'),
    writes: () => calls.filter((call) => call.access === 'write'),
    forget() {
      calls = [];
    },
    repeat: replyTo,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function askMoto({ method, path, headers, body }: HttpRequest): Promise<HttpReply> {
  // moto builds queue URLs from the host, and they must be the ones that Terraform and the AWS CLI saw.
  const { host: _host, expect: _expect, ...kept } = headers;
  const request = httpRequest(MOTO_URL, { method, path, headers: withLength(kept, body), agent: false }).end(body);
  const [reply] = (await once(request, 'response')) as [IncomingMessage];
  return { status: reply.statusCode ?? 502, headers: reply.headers, body: await buffer(reply) };
}

function withLength(headers: HttpReply['headers'], body: Buffer): HttpReply['headers'] {
  const { 'transfer-encoding': _chunked, ...kept } = headers;
  return { ...kept, 'content-length': String(body.length) };
}

function badGateway(error: unknown): HttpReply {
  return { status: 502, headers: {}, body: Buffer.from(`The lab's proxy failed: ${error}`) };
}
