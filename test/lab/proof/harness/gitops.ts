import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAllDocuments, stringify } from 'yaml';
import { kubectl, run } from '../../support/index.js';

const FIELD_MANAGER = 'kustomize-controller';
const ATTEMPTS = 20;

interface Kustomization {
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly path: string;
    readonly prune: boolean;
    readonly wait?: boolean;
    readonly dependsOn?: readonly { readonly name: string }[];
    readonly patches?: readonly object[];
  };
}

interface Built {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** The `gitops:` entry of ack-adopt.yaml for a `GitOps` whose repository has the output folder at `path`. */
export function fluxSettings(path = 'ack-adoption') {
  return { tool: 'flux', source: 'proof', path };
}

/**
 * Stands in for Flux, and follows the Kustomizations that the product wrote. For each, it builds a commit with kustomize,
 * applies that on the server unless any object fails a dry run, and prunes what only the commit before had.
 */
export class GitOps {
  readonly #applied = new Map<string, readonly Built[]>();

  private constructor(
    private readonly repository: string,
    private readonly path: string,
  ) {}

  /** Makes `repository` a git repository, unless it is one. `path` is the output folder in it. */
  static async watch(repository: string, path = 'ack-adoption'): Promise<GitOps> {
    const gitops = new GitOps(repository, path);
    await gitops.git('init', '--quiet');
    return gitops;
  }

  /** Commits the output folder, and applies that commit. */
  async merge(message: string): Promise<void> {
    await this.git('add', '--all', this.path);
    await this.git('commit', '--quiet', '--allow-empty', '--message', message);
    await this.sync();
  }

  /** Applies HEAD. What is not committed has no part in it. */
  async sync(): Promise<void> {
    const scratch = mkdtempSync(join(process.env.ACK_LAB_RUN ?? '', 'gitops-'));
    const checkout = join(scratch, 'checkout');
    await this.git('clone', '--quiet', '.', checkout);
    const waiting = await build<Kustomization>(join(checkout, this.path, 'cluster/flux'));
    const done = new Set<string>();
    while (done.size < waiting.length) {
      const isDue = ({ metadata, spec }: Kustomization): boolean =>
        !done.has(metadata.name) && (spec.dependsOn ?? []).every(({ name }) => done.has(name));
      // The last that is due, so that a missing dependency shows.
      const next = waiting.findLast(isDue);
      if (!next) throw new Error('A Kustomization depends on one that is missing.');
      await this.#reconcile(next, await buildKustomization(next, checkout, join(scratch, next.metadata.name)));
      done.add(next.metadata.name);
    }
  }

  async git(...args: string[]): Promise<string> {
    const identity = ['-c', 'user.name=proof', '-c', 'user.email=proof@example.com'];
    const { status, stdout, stderr } = await run('git', [...identity, ...args], { cwd: this.repository });
    if (status !== 0) throw new Error(`git ${args.join(' ')} exited with ${status}\n${stderr}`);
    return stdout;
  }

  async #reconcile({ metadata, spec }: Kustomization, objects: readonly Built[]): Promise<void> {
    if (objects.length > 0) {
      const apply = ['apply', '--server-side', '--force-conflicts', `--field-manager=${FIELD_MANAGER}`, '-f', '-'];
      await retried(() => kubectl([...apply, '--dry-run=server'], listOf(objects)));
      await kubectl(apply, listOf(objects));
      const isActive = ['wait', '--for=jsonpath={.status.state}=Active', '--timeout=3m', '-f', '-'];
      if (spec.wait) await kubectl(isActive, listOf(objects));
    }
    const wanted = new Set(objects.map(keyOf));
    const stale = (this.#applied.get(metadata.name) ?? []).filter((object) => !wanted.has(keyOf(object)));
    if (spec.prune && stale.length > 0) await kubectl(['delete', '--timeout=2m', '-f', '-'], listOf(stale));
    this.#applied.set(metadata.name, objects);
  }
}

/** What Flux would apply for a Kustomization. `overlay` is a new folder outside the checkout. */
export function buildKustomization({ spec }: Kustomization, checkout: string, overlay: string): Promise<Built[]> {
  mkdirSync(overlay, { recursive: true });
  const resources = [posix.join(relative(overlay, checkout), spec.path)];
  writeFileSync(join(overlay, 'kustomization.yaml'), stringify({ resources, patches: spec.patches }));
  return build(overlay);
}

async function build<T>(folder: string): Promise<T[]> {
  return parseAllDocuments(await kubectl(['kustomize', folder])).flatMap((one) => one.toJS() ?? []);
}

/** A new CRD takes a moment to be served. */
async function retried(attempt: () => Promise<unknown>): Promise<unknown> {
  for (let count = 1; count < ATTEMPTS; count += 1) {
    try {
      return await attempt();
    } catch {
      await sleep(500);
    }
  }
  return attempt();
}

function listOf(items: readonly Built[]): string {
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
}

function keyOf({ apiVersion, kind, metadata }: Built): string {
  return [apiVersion, kind, metadata.namespace, metadata.name].join();
}
