import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/cli.js';

/** The SDK's client on the built server, which starts in `cwd`. */
export async function connect(
  cwd: string,
  transport = new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd }),
) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();

  async function call(name: string, args = {}, options = {}) {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    return { isError: result.isError ?? false, text: result.content[0].text, data: result.structuredContent, result };
  }
  return { client, tools, call };
}
