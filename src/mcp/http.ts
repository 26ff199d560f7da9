import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { UsageError } from '../model/diagnostic.js';
import { createServer } from './server.js';
import type { ToolContext } from './tool.js';

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const MOST_SESSIONS = 100;

/** Serves Streamable HTTP on loopback, and returns its address. Port 0 takes any free one. */
export async function serveHttp(port: number, roots: ToolContext['roots']): Promise<string> {
  const sessions = new Map<string, StreamableHTTPServerTransport>();

  async function openSession(): Promise<StreamableHTTPServerTransport> {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: async (id) => {
        sessions.set(id, transport);
        // Many clients never end their sessions.
        for (const oldest of [...sessions.values()].slice(0, -MOST_SESSIONS)) await oldest.close();
      },
    });
    transport.onclose = () => sessions.delete(transport.sessionId ?? '');
    await createServer(roots).connect(transport);
    return transport;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isLocal(request)) return refuse(response, 403, 'The Host and Origin headers must name this machine.');
    if (request.url?.split('?')[0] !== '/mcp') return refuse(response, 404, 'The endpoint is /mcp.');
    const id = request.headers['mcp-session-id'];
    const transport = id === undefined ? await openSession() : sessions.get(String(id));
    if (!transport) return refuse(response, 404, 'There is no such session. Initialize again.');
    return transport.handleRequest(request, response);
  }

  const server = createHttpServer((request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new UsageError(`Port ${port} cannot be used (${(error as NodeJS.ErrnoException).code}). Choose another.`);
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

/** A web page can reach loopback, directly or by rebinding its own name to it. These headers give it away. */
function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  const originHost = origin === undefined ? host : /^https?:\/\/(.*)$/.exec(origin)?.[1];
  return LOOPBACK_HOST.test(host) && LOOPBACK_HOST.test(originHost ?? '');
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
