import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import requireLab from './require-lab.js';

requireLab();

const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url));

interface RunOptions {
  readonly cwd?: string;
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Never synchronous, since the proxy answers from this same process. A failure is an outcome like any other. */
export async function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const child = spawn(program, args, { cwd: options.cwd, env: { ...process.env, ...options.env } });
  // A program may exit without reading its input; its status tells the story.
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** The built product. */
export function ackAdopt(args: readonly string[], options?: RunOptions): Promise<Outcome> {
  return run(process.execPath, [CLI, ...args], options);
}

/** The parsed reply. Throws if the call fails. */
export async function aws<Reply = unknown>(...args: string[]): Promise<Reply> {
  return JSON.parse((await outputOf('aws', [...args, '--output', 'json'])) || '{}');
}

export function kubectl(args: readonly string[], input?: string): Promise<string> {
  return outputOf('kubectl', args, { input });
}

export function terraform(folder: string, ...args: string[]): Promise<string> {
  return outputOf('terraform', args, { cwd: folder, env: { TF_CLI_ARGS: '-no-color', TF_INPUT: 'false' } });
}

/** Leaves terraform.tfstate in the folder. */
export async function terraformApply(folder: string, ...args: string[]): Promise<void> {
  await terraform(folder, 'init');
  await terraform(folder, 'apply', '-auto-approve', ...args);
}

/** The plan as `terraform show -json` prints it. */
export async function terraformPlan(folder: string, ...args: string[]): Promise<string> {
  await terraform(folder, 'plan', '-out=lab.tfplan', ...args);
  return terraform(folder, 'show', '-json', 'lab.tfplan');
}

async function outputOf(program: string, args: readonly string[], options?: RunOptions): Promise<string> {
  const { status, stdout, stderr } = await run(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}\n${stderr}`);
  return stdout;
}
