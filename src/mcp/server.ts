import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  type CallToolResult,
  ListToolsRequestSchema,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { UsageError } from '../model/diagnostic.js';
import { productVersion } from '../package-files.js';
import { lines } from './budget.js';
import { GUIDANCE, listed, schemasText } from './listing.js';
import { INSTRUCTIONS, PROMPTS } from './prompts.js';
import { readReference, referenceNames, referenceUri, titleOf } from './references.js';
import type { Tool, ToolContext } from './tool.js';
import { TOOLS } from './tools/index.js';

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** With the transports, this is all the code that knows the SDK. */
export function createServer(roots: ToolContext['roots']): McpServer {
  const server = new McpServer({ name: 'ack-adopt', version: productVersion() }, { instructions: INSTRUCTIONS });

  for (const tool of TOOLS) {
    server.registerTool(
      tool.name,
      { inputSchema: tool.input, outputSchema: tool.output.extend(GUIDANCE) },
      async (args, call) => {
        const result = await runTool(tool, args, { roots, onProgress: progressOf(call) });
        if (result.structuredContent?.written) server.sendResourceListChanged();
        return result;
      },
    );
  }
  // The SDK still checks calls and results against the whole schemas. Its own list would repeat them all.
  server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map(listed) }));
  registerResources(server, roots);

  for (const { name, title, description, text } of PROMPTS) {
    const argsSchema = { path: z.string().optional().describe('Folder that holds the IaC') };
    server.registerPrompt(name, { title, description, argsSchema }, ({ path }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: text(path ?? 'the current folder') } }],
    }));
  }
  return server;
}

function registerResources(server: McpServer, roots: ToolContext['roots']): void {
  for (const name of referenceNames()) {
    const mimeType = 'text/markdown';
    server.registerResource(name, referenceUri(name), { description: titleOf(name), mimeType }, (uri) => ({
      contents: [{ uri: uri.href, mimeType, text: readReference(name) }],
    }));
  }

  const files = (): Promise<typeof import('./output-resources.js')> => import('./output-resources.js');
  const output = new ResourceTemplate('ack-adopt://output/{+path}', {
    list: async () => ({ resources: (await files()).outputResources(roots) }),
  });
  server.registerResource(
    'output',
    output,
    { description: "A generated file, by its path from the server's root" },
    async (uri) => ({
      contents: [(await files()).readOutputResource(uri.href, roots)],
    }),
  );

  const schemas = new ResourceTemplate('ack-adopt://schemas/{tool}', { list: undefined });
  server.registerResource(
    'schemas',
    schemas,
    { description: "A tool's whole input and output schemas" },
    (uri, given) => {
      const tool = TOOLS.find(({ name }) => name === given.tool);
      if (!tool) throw new UsageError(`There is no tool ${given.tool}.`);
      return { contents: [{ uri: uri.href, mimeType: 'application/json', text: schemasText(tool) }] };
    },
  );
}

/** The SDK turns whatever is thrown into a result with `isError`. */
async function runTool(tool: Tool, args: Record<string, unknown>, context: ToolContext): Promise<CallToolResult> {
  const { text, data, next, references = [] } = await tool.run(args, context);
  const reading = references.length > 0 && `Worth reading (resources, or read_reference): ${references.join(', ')}`;
  return {
    content: [{ type: 'text', text: lines(text, `\nNext: ${next}`, reading) }],
    structuredContent: { ...data, next, references },
  };
}

function progressOf({ _meta, signal, sendNotification }: Call): ToolContext['onProgress'] {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return async (message) => {
    progress += 1;
    if (progressToken !== undefined) {
      await sendNotification({ method: 'notifications/progress', params: { progressToken, progress, message } });
    }
    // The compiler is synchronous, so this is the only moment at which a cancellation can arrive.
    await yieldToEvents();
    signal.throwIfAborted();
  };
}
