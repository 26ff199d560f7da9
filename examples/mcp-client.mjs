// Converts a folder through the MCP server, as any script can: node examples/mcp-client.mjs [FOLDER]
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const folder = path.resolve(process.argv[2] ?? fileURLToPath(new URL('shop', import.meta.url)));

const client = new Client({ name: 'example', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp', '--root', folder] }));

async function call(name, args) {
  const result = await client.callTool({ name, arguments: { path: folder, ...args } });
  if (result.isError) throw new Error(result.content[0].text);
  return result.structuredContent;
}

try {
  const run = await call('run_adoption');
  console.log(run.totals);

  for (let offset = 0; offset !== undefined; ) {
    const page = await call('inventory', { verdict: 'needs-discovery', offset });
    for (const { address, reasons } of page.resources) console.log(`${address}: ${reasons[0]}`);
    offset = page.nextOffset;
  }
  console.log(`The audit ${run.audit.passed ? 'passed' : 'failed'}. Read ${path.join(folder, run.report)}.`);
  process.exitCode = run.audit.passed ? 0 : 1;
} finally {
  await client.close();
}
