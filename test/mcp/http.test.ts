import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { CLI } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

async function serve(root: string): Promise<URL> {
  const server = spawn(process.execPath, [CLI, 'mcp', '--http', '0', '--root', root]);
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stderr, 'data');
  return new URL(/http:\S+/.exec(String(line))[0]);
}

async function statusWith(url: URL, headers): Promise<number> {
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const call = request(url, { method: 'POST', headers: { ...usual, ...headers } });
  const [response] = await once(
    call.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })),
    'response',
  );
  response.destroy();
  return response.statusCode;
}

it('serves the tools on loopback', async () => {
  const root = project({ 'main.tf': 'resource "aws_s3_bucket" "a" { bucket = "acme-a" }' });
  const url = await serve(root);
  expect(url.hostname).toBe('127.0.0.1');
  const { call } = await connect(root, new StreamableHTTPClientTransport(url));
  expect((await call('inventory', { path: '.' })).data.totals.observe).toBe(1);
});

it('refuses a foreign Host or Origin', async () => {
  const url = await serve(project({}));
  expect(await statusWith(url, { origin: 'http://localhost:6274' })).toBe(200);
  expect(await statusWith(url, { host: 'rebound.example' })).toBe(403);
  expect(await statusWith(url, { origin: 'https://localhost.example' })).toBe(403);
  expect(await statusWith(url, { origin: 'null' })).toBe(403);
  expect(await statusWith(url, { 'mcp-session-id': 'gone' })).toBe(404);
});
