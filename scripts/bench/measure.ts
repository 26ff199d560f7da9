import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const WHERE = { region: 'us-east-1', account: '123456789012' };
const GENERATE = [CLI, 'generate', '.', '--region', WHERE.region, '--account', WHERE.account];
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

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
export function timeGenerate(folder: string, nodeFlags: readonly string[] = []): ReturnType<typeof timeProgram> {
  rmSync(path.join(folder, 'ack-adoption'), { recursive: true, force: true });
  return timeProgram(process.execPath, [...nodeFlags, ...GENERATE], folder);
}

/** From nothing to `ready`: `generate`, its script, and `generate` again. */
export function timeDiscovery(folder: string): number {
  const first = timeGenerate(folder);
  const script = timeProgram('ack-adoption/discover.sh', ['ack-adoption/ack-discovery'], folder);
  const second = timeProgram(
    process.execPath,
    [...GENERATE, '--discovered', 'ack-adoption/ack-discovery', '--json'],
    folder,
  );
  const { resources }: { resources: { address: string; verdict: string }[] } = JSON.parse(second.stdout);
  const unready = resources.find(({ verdict }) => verdict !== 'ready' && verdict !== 'folded');
  if (unready) throw new Error(`After discovery, ${unready.address} is ${unready.verdict}.`);
  return first.seconds + script.seconds + second.seconds;
}

export function weighGenerate(folder: string): { seconds: number; megabytes: number } {
  const { seconds, stderr } = timeGenerate(folder, ['--import', PRINT_PEAK]);
  return { seconds, megabytes: Number(/^peak (\d+)/m.exec(stderr)?.[1]) / 1024 };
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
