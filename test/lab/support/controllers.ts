import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordingProxy } from './proxy.js';
import requireLab from './require-lab.js';

requireLab();

const START_TIMEOUT_MS = 120_000;

/** A line that is not JSON, such as part of a panic, has only `msg`. */
type LogEntry = Readonly<Record<string, unknown>>;

export interface Controller {
  /** Everything logged so far, across restarts. */
  log(): LogEntry[];
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** Why a test that needs these executables cannot run, to be given to `skip`. Undefined if it can. */
export function whyNotRunnable(...names: string[]): string | undefined {
  if (!process.env.ACK_LAB_CRDS) return 'not run: ACK_LAB_CRDS names no folder of CRDs';
  if (!process.env.ACK_LAB_CONTROLLERS) return 'not run: ACK_LAB_CONTROLLERS names no folder of executables';
  const missing = names.filter((name) => !existsSync(executable(name)));
  return missing.length > 0 ? `not run: ACK_LAB_CONTROLLERS lacks ${missing.join(', ')}` : undefined;
}

/** Starts `kro`, or the ACK controller of a service such as `sqs`, and waits until it is reconciling. */
export async function startController(
  name: string,
  proxy: RecordingProxy,
  flags: readonly string[] = [],
): Promise<Controller> {
  const entries: LogEntry[] = [];
  let child = await launch(name, proxy, flags, entries);
  return {
    log: () => [...entries],
    async restart() {
      await end(child);
      child = await launch(name, proxy, flags, entries);
    },
    stop: () => end(child),
  };
}

function executable(name: string): string {
  return join(resolve(process.env.ACK_LAB_CONTROLLERS ?? ''), name);
}

/** Left to their defaults, the programs would listen on every interface and look for the real AWS. */
function flagsFor(name: string, { url }: RecordingProxy): string[] {
  if (name === 'kro') return ['--metrics-bind-address=0', '--health-probe-bind-address=0', '--zap-encoder=json'];
  return [
    `--aws-endpoint-url=${url}`,
    `--aws-identity-endpoint-url=${url}`,
    '--allow-unsafe-aws-endpoint-urls',
    '--metrics-addr=0',
    '--healthz-addr=0',
    ...(name === 's3' ? ['--aws-endpoint-use-path-style'] : []),
  ];
}

async function launch(
  name: string,
  proxy: RecordingProxy,
  flags: readonly string[],
  entries: LogEntry[],
): Promise<ChildProcess> {
  // A client that ignores the flags reads these, and must not get past the recording.
  const env = {
    ...process.env,
    AWS_ENDPOINT_URL: proxy.url,
    AWS_ENDPOINT_URL_S3_CONTROL: proxy.url.replace('127.0.0.1', 'localhost'),
  };
  const firstEntry = entries.length;
  const child = spawn(executable(name), [...flagsFor(name, proxy), ...flags], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => entries.push(parseLine(line)));
  }
  await once(child, 'spawn');

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!entries.slice(firstEntry).some(({ msg }) => msg === 'Starting workers')) {
    if (hasEnded(child) || Date.now() > deadline) {
      await end(child);
      throw new Error(`${name} did not start:\n${JSON.stringify(entries.slice(firstEntry).slice(-10), null, 2)}`);
    }
    await sleep(100);
  }
  return child;
}

function parseLine(line: string): LogEntry {
  try {
    return line.startsWith('{') ? JSON.parse(line) : { msg: line };
  } catch {
    return { msg: line };
  }
}

function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

async function end(child: ChildProcess): Promise<void> {
  if (hasEnded(child)) return;
  child.kill();
  await once(child, 'close');
}
