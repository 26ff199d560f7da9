import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readRecord } from '../../src/record/read.js';
import type { RecordedResource } from '../../src/record/record.js';
import { WHERE } from './estates.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const GENERATE = [CLI, 'generate', '.', '--region', WHERE.region, '--account', WHERE.account];
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error("usage",JSON.stringify(process.resourceUsage())))';

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

/** Wall time in seconds. Throws if the program fails, so that no figure comes from a run that gave up early. */
export function timeProgram(
  program: string,
  args: readonly string[],
  cwd: string,
): { seconds: number; stdout: string; stderr: string } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) {
    throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stderr}${stdout}`.slice(0, 2000));
  }
  return { seconds, stdout, stderr };
}

/** A whole first run: evaluation, planning, writing, the report and the audit. */
export function timeGenerate(folder: string): ReturnType<typeof timeProgram> {
  removeOutput(folder);
  return timeProgram(process.execPath, GENERATE, folder);
}

export function removeOutput(folder: string): void {
  rmSync(path.join(folder, 'ack-adoption'), { recursive: true, force: true });
}

/** From nothing to `ready`: `generate`, its script, and `generate` again. */
export function timeDiscovery(folder: string): number {
  const first = timeGenerate(folder);
  const script = timeProgram('ack-adoption/discover.sh', ['ack-adoption/ack-discovery'], folder);
  const second = timeProgram(process.execPath, [...GENERATE, '--discovered', 'ack-adoption/ack-discovery'], folder);
  const objects = recordedResources(folder).filter(({ verdict }) => verdict !== 'folded');
  // The estate has its state, which alone makes some objects ready.
  const odd = objects.find(({ verdict, evidence }) => verdict !== 'ready' || evidence !== 'discovery');
  if (odd || objects.length === 0) throw new Error(`Discovery did not make every object ready: ${JSON.stringify(odd)}`);
  return first.seconds + script.seconds + second.seconds;
}

export interface Cost {
  readonly seconds: number;
  /** Of all threads, so it may pass the wall time. */
  readonly cpuSeconds: number;
  readonly megabytes: number;
}

/** One `generate`, over whatever output the folder has. */
export function weighGenerate(folder: string, flags: readonly string[]): Cost {
  const { seconds, stderr } = timeProgram(process.execPath, ['--import', PRINT_USAGE, ...GENERATE, ...flags], folder);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.slice(stderr.lastIndexOf('usage {') + 'usage '.length));
  return { seconds, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: usage.maxRSS / 1024 };
}

export function recordedResources(folder: string): readonly RecordedResource[] {
  return readRecord(path.join(folder, 'ack-adoption'))?.resources ?? [];
}

/** Seconds from starting the server to its answer to `initialize`, and for the same call made twice. */
export async function timeServer(folder: string): Promise<{ start: number; first: number; repeated: number }> {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: folder });
  const call = async (): Promise<void> => {
    const result = await client.callTool({ name: 'inventory', arguments: { path: '.', ...WHERE } });
    if (result.isError) throw new Error(JSON.stringify(result.content));
  };
  try {
    return {
      start: await timed(() => client.connect(transport)),
      first: await timed(call),
      repeated: await timed(call),
    };
  } finally {
    await client.close();
  }
}

async function timed(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
