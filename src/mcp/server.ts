import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { productVersion } from '../package-files.js';
import { lines } from './budget.js';
import { INSTRUCTIONS, PROMPTS } from './prompts.js';
import { readReference, referenceNames, referenceUri, titleOf } from './references.js';
import type { Tool, ToolContext } from './tool.js';
import { TOOLS } from './tools/index.js';

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>;

const GUIDANCE = { next: z.string(), references: z.array(z.string()) };

/** With the transports, this is all the code that knows the SDK. */
export function createServer(roots: ToolContext['roots']): McpServer {
  const server = new McpServer({ name: 'ack-adopt', version: productVersion() }, { instructions: INSTRUCTIONS });

  for (const tool of TOOLS) {
    const { name, title, description, input, output, writes = false, destroys = false } = tool;
    const annotations = {
      readOnlyHint: !writes,
      destructiveHint: destroys,
      idempotentHint: true,
      openWorldHint: false,
    };
    server.registerTool(
      name,
      { title, description, inputSchema: input, outputSchema: output.extend(GUIDANCE), annotations },
      (args, call) => runTool(tool, args, { roots, onProgress: progressOf(call) }),
    );
  }

  for (const name of referenceNames()) {
    const mimeType = 'text/markdown';
    server.registerResource(name, referenceUri(name), { description: titleOf(name), mimeType }, (uri) => ({
      contents: [{ uri: uri.href, mimeType, text: readReference(name) }],
    }));
  }

  for (const { name, title, description, text } of PROMPTS) {
    const argsSchema = { path: z.string().optional().describe('Folder that holds the IaC') };
    server.registerPrompt(name, { title, description, argsSchema }, ({ path }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: text(path ?? 'the current folder') } }],
    }));
  }
  return server;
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
