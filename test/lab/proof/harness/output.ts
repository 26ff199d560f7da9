import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parse, stringify } from 'yaml';
import type { RecordedObject } from '../../../../src/record/record.js';
import { ackAdopt, run } from '../../support/index.js';
import { NAMESPACE } from './cluster.js';
import { type Deployment, targetFlags } from './deployment.js';
import type { Run } from './scenario.js';
import { CONTROLLER_NAMESPACE } from './stand-ins.js';

const OBJECT_VERDICTS = ['ready', 'observe', 'needs-discovery'];

interface ShellOutcome {
  readonly status: number | null;
  readonly text: string;
}

/** A user's copy of the source, and the output folder that the built product writes for it. */
export class Output {
  readonly folder: string;
  readonly #home: string;
  readonly #source: string;
  readonly #evidence: string;
  readonly #commonFlags: readonly string[];
  #flags: string[];
  /** In the `folders` layout, the folder of the deployment whose steps are followed. The first by default. */
  page: string | undefined;
  /** By address: the fields that the report says others write, before the user has done anything about it. */
  sharedFields: ReadonlyMap<string, readonly string[]> = new Map();

  constructor(
    private readonly deployment: Deployment,
    private readonly options: Run,
  ) {
    this.#home = mkdtempSync(join(deployment.folder, `${options.evidence}-`));
    this.#source = join(this.#home, 'source');
    this.#evidence = join(this.#home, 'evidence');
    this.folder = join(this.#source, 'ack-adoption');
    this.#commonFlags = [...(options.kro ? [] : ['--flat']), '--namespace', NAMESPACE, ...(options.flags ?? [])];
    this.#flags = [...this.#commonFlags];
    cpSync(deployment.scenario.folder, this.#source, { recursive: true });
    this.#installCommands();
  }

  /** The resources that became ACK objects. */
  get objects(): RecordedObject[] {
    const { resources } = JSON.parse(this.read('adoption.json')) as { resources: RecordedObject[] };
    return resources.filter(({ verdict }) => OBJECT_VERDICTS.includes(verdict));
  }

  /** Where the stand-in for `kubectl logs` finds them. */
  get logFile(): string {
    return join(this.#home, 'pods.log');
  }

  /** Copies the source, output, evidence and logs into a folder of their own. */
  keepIn(folder: string): void {
    cpSync(this.#home, join(folder, basename(this.#home)), { recursive: true });
  }

  read(file: string): string {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  /** Generates with the evidence that needs no output to start from. */
  async generateFirst(): Promise<void> {
    const { evidence } = this.options;
    if (evidence !== 'none' && evidence !== 'discovery') {
      this.#flags.push(...(await this.deployment.saveState(this.#evidence)));
    }
    if (evidence === 'trust-source') this.#flags.push('--trust-source');
    await this.#generate();
  }

  /** Generates the next wave into the same folder, from source. */
  async startWave(scope: string): Promise<void> {
    this.#flags = [...this.#commonFlags, '--only', scope];
    await this.#generate();
  }

  /** Runs discover.sh through the proxy, so that it sees what the controllers will, and generates again. */
  async discover(): Promise<void> {
    const { proxy } = this.deployment;
    const folder = `${this.#evidence}-${Date.now()}`;
    const env = { AWS_ENDPOINT_URL: proxy.url, AWS_MAX_ATTEMPTS: '1', DISCOVER_JOBS: '2' };
    const { status, stderr } = await run('./discover.sh', [folder], { cwd: this.folder, env });
    // With 1, some calls failed. If that matters, an object will not be ready.
    if (status !== 0 && status !== 1) throw new Error(`discover.sh exited with ${status}:\n${stderr}`);
    await this.#generateFrom(folder);
  }

  /** Reads the other writers from the objects' reasons, and generates again with the run's answer to them. */
  async answerWriters(): Promise<void> {
    const offered = this.objects.flatMap(({ reasons }) =>
      reasons.flatMap((reason) => /`takeOver: (\{.*\})` in /.exec(reason)?.[1] ?? []),
    );
    const shared = new Map<string, string[]>();
    for (const [address, fields] of offered.flatMap((entry) =>
      Object.entries(parse(entry) as Record<string, string[]>),
    )) {
      shared.set(address, [...(shared.get(address) ?? []), ...fields]);
    }
    this.sharedFields = shared;

    const { writers } = this.options;
    if (writers === 'ignore-drift') this.#flags.push('--ignore-drift');
    if (writers === 'takeOver') writeFileSync(join(this.#source, 'ack-adopt.yaml'), stringify({ takeOver: shared }));
    if (writers) await this.#generate();
  }

  /** Generates again, with what the runbook saved from the cluster among the evidence. */
  async useLogs(): Promise<void> {
    cpSync(join(this.folder, 'ack-cluster'), join(this.#evidence, 'ack-cluster'), { recursive: true });
    await this.#generateFrom(this.#evidence);
  }

  /** The code blocks of one language between a heading or bold lead of the report and the next. */
  blocks(title: string, language = 'sh'): string[] {
    const pages = ['.', ...readdirSync(this.folder)].map((folder) => join(folder, 'ADOPTION_REPORT.md'));
    const text = [...(this.page ? [join(this.page, 'ADOPTION_REPORT.md')] : pages), 'cluster/README.md']
      .filter((file) => existsSync(join(this.folder, file)))
      .map((file) => this.read(file));
    const parts = text.join('').split(/^(?=#{2,3} |\*\*(?:\d\. )?[A-Z][^*\n]*\.\*\*)/m);
    const part = parts.find((text) => /^[#*\d. ]+([^.\n]*)/.exec(text)?.[1] === title) ?? '';
    return Array.from(
      part.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)\\n\`\`\`$`, 'gms')),
      ([, body = '']) => body,
    );
  }

  /** Pastes commands into a shell in the output folder. */
  async shell(commands: string, env: Readonly<Record<string, string>> = {}): Promise<ShellOutcome> {
    const PATH = `${join(this.#home, 'bin')}:${process.env.PATH}`;
    const options = { cwd: this.folder, env: { ...env, PATH } };
    const { status, stdout, stderr } = await run('bash', ['-e', '-o', 'pipefail', '-c', commands], options);
    return { status, text: `${commands}\n--- exited with ${status} ---\n${stdout}${stderr}` };
  }

  async #generateFrom(folder: string): Promise<void> {
    const earlier = this.#flags.indexOf('--discovered');
    if (earlier >= 0) this.#flags = this.#flags.toSpliced(earlier, 2);
    this.#flags.push('--discovered', folder);
    await this.#generate();
  }

  async #generate(): Promise<void> {
    const args = ['generate', this.#source, ...targetFlags(this.deployment), ...this.#flags];
    const { status, stdout, stderr } = await ackAdopt(args);
    if (status !== 0 || !existsSync(this.folder))
      throw new Error(`generate exited with ${status}:\n${stdout}${stderr}`);
  }

  /** The lab's controllers are not pods, so `kubectl logs` is the one command that is answered by a stand-in. */
  #installCommands(): void {
    const commands = {
      'ack-adopt': `exec '${process.execPath}' '${resolve('dist/cli.js')}' "$@"`,
      kubectl: `[ "$1 $3" = 'logs ${CONTROLLER_NAMESPACE}' ] && exec cat '${this.logFile}'\nexec '${process.env.ACK_LAB_RUN}/bin/kubectl' "$@"`,
    };
    mkdirSync(join(this.#home, 'bin'));
    for (const [name, body] of Object.entries(commands)) {
      writeFileSync(join(this.#home, 'bin', name), `#!/bin/sh\n${body}\n`);
      chmodSync(join(this.#home, 'bin', name), 0o755);
    }
  }
}
