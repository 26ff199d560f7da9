import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createServer } from './server.js';
import type { ToolContext } from './tool.js';

export function serveStdio(roots: ToolContext['roots']): Promise<void> {
  return createServer(roots).connect(new StdioServerTransport());
}
