import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI } from '../support/cli.js';

/** What a task's folder holds. The server's root is `work`, and the agent is shown nothing else. */
export const layoutOf = (folder: string) => ({
  work: path.join(folder, 'work'),
  out: path.join(folder, 'work/ack-adoption'),
  start: path.join(folder, 'start.json'),
  log: path.join(folder, 'calls.jsonl'),
  answer: path.join(folder, 'answer.txt'),
});

export interface LoggedCall {
  readonly name: string;
  readonly args: Record<string, unknown>;
  readonly failed: boolean;
  /** Of the text that the agent was shown. */
  readonly bytes: number;
  /** The objects that the record has as writable or released afterwards, so that a step that was undone still counts. */
  readonly advanced: readonly string[];
}

/** Makes one request of a new server, logs it, and gives the text of the answer. */
export async function request(
  folder: string,
  name: string,
  argument = '{}',
): Promise<{ text: string; failed: boolean }> {
  const { work, out, log, answer } = layoutOf(folder);
  if (name === 'answer') {
    writeFileSync(answer, argument);
    return { text: 'The user has your answer.', failed: false };
  }

  const client = new Client({ name: 'task', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', '--root', work] }));
  let args = {};
  let outcome: { text: string; failed: boolean };
  try {
    args = name === 'resource' ? { uri: argument } : JSON.parse(argument);
    outcome = await send(client, name, args);
  } catch (error) {
    outcome = { text: (error as Error).message, failed: true };
  } finally {
    await client.close();
  }
  const call: LoggedCall = {
    name,
    args,
    failed: outcome.failed,
    bytes: Buffer.byteLength(outcome.text),
    advanced: advancedIn(out),
  };
  appendFileSync(log, `${JSON.stringify(call)}\n`);
  return outcome;
}

async function send(client: Client, name: string, args): Promise<{ text: string; failed: boolean }> {
  if (name === 'tools') return { text: JSON.stringify((await client.listTools()).tools), failed: false };
  if (name === 'resources')
    return { text: (await client.listResources()).resources.map(({ uri }) => uri).join('\n'), failed: false };
  if (name === 'resource') return { text: (await client.readResource(args)).contents[0].text, failed: false };
  const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
  return { text: result.content[0].text, failed: result.isError === true };
}

/** Each as `STAGE NAME`. */
export function advancedIn(out: string): string[] {
  const file = path.join(out, 'adoption.json');
  const { resources = [] } = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return resources.flatMap(({ stage, name }) =>
    stage === 'promoted' || stage === 'released' ? `${stage} ${name}` : [],
  );
}
