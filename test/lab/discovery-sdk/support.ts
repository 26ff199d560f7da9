import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import type { HttpRequest } from '../support/aws-call.js';
import { ackAdopt, run } from '../support/index.js';
import type { HttpReply } from '../support/patch.js';

export const BY_CLI = { DISCOVER_PYTHON: 'none' };

export async function generate(cwd: string, ...flags: string[]) {
  const { status, stdout, stderr } = await ackAdopt(['generate', '.', '--flat', '--json', ...flags], { cwd });
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout).resources;
}

/** `files` has the text of each saved reply, by its name. */
export async function discover(cwd: string, folder: string, env = {}) {
  const outcome = await run('ack-adoption/discover.sh', [folder], { cwd, env });
  const calls = path.join(cwd, folder, 'calls');
  const names = readdirSync(calls).filter((name) => name.endsWith('.json'));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(path.join(calls, name), 'utf8')]));
  return { ...outcome, files };
}

/** Gives the URL of a server that ends with the test. */
export async function serve(answer: (request: HttpRequest) => Promise<HttpReply>): Promise<string> {
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const reply = await answer({ method, path: url, headers, body: await buffer(incoming) });
    outgoing.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function forward({ method, path, headers, body }: HttpRequest, url: string): Promise<HttpReply> {
  const [reply] = await once(httpRequest(url, { method, path, headers, agent: false }).end(body), 'response');
  return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
}
