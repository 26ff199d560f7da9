import path from 'node:path';
import { type Diagnostic, unlessUnreadable } from '../../../model/diagnostic.js';
import { type Json, memberAt, textAt } from '../../../model/json.js';
import { printableText } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import type { Declaration } from '../source/declaration.js';
import { field } from '../source/syntax.js';
import type { Template } from '../source/template.js';
import { type ConstructTree, nodeAt, traceIn } from './cdk-constructs.js';
import { membersAt } from './replies.js';
import { type Target, unreadTarget, valuesAt } from './target.js';

const ENVIRONMENT = /^aws:\/\/(?:unknown-account|([^/]+))\/(?:unknown-region|(.+))$/;
/** The endings that CDK itself adds to a construct's path. */
const PLUMBING = /(\/(Resource|Default))+$|\.NestedStack\/[^/]+\.NestedStackResource$/;

interface CdkStack extends Target {
  /** The stack's own construct path: `Prod/Api`. */
  readonly path: string;
  /** By logical id. One that nested stacks share is left out. */
  readonly constructPaths: ReadonlyMap<string, string | undefined>;
  readonly traces: ConstructTree['traces'];
}

/** What the cloud assemblies (`cdk.out`) of the workspace say about their templates. */
export class CdkApps {
  readonly #stacks = new Map<string, CdkStack>();
  /** By folder: the manifests that could not be read. */
  readonly #errors = new Map<string, Diagnostic[]>();
  readonly #folders = new Set<string>();
  /** By the assembly's folder and the asset's key in the bucket. */
  readonly #assets = new Map<string, string>();
  /** By the app's folder. */
  readonly #trees = new Map<string, Json | undefined>();

  constructor(
    private readonly workspace: Workspace,
    templates: readonly Template[],
    private readonly findings: Findings,
  ) {
    const synthesized = templates.filter(({ file }) => file.endsWith('.template.json'));
    for (const folder of new Set(synthesized.map(({ file }) => path.posix.dirname(file)))) {
      for (const [id, artifact] of membersAt(this.#read(folder, 'manifest.json'), 'artifacts')) {
        const type = textAt(artifact, 'type');
        if (type === 'aws:cloudformation:stack') this.#addStack(folder, id, artifact);
        if (type === 'cdk:asset-manifest') this.#addAssets(folder, artifact);
      }
    }
  }

  targetOf(template: Template): Target | undefined {
    const { file } = template;
    const errors = file.endsWith('.template.json') ? this.#errors.get(path.posix.dirname(file)) : undefined;
    return errors?.length ? unreadTarget(template, errors) : this.#stacks.get(file);
  }

  /** `cdk synth` leaves the templates of renamed and removed stacks behind. */
  isLeftOver(file: string): boolean {
    return file.endsWith('.template.json') && this.#folders.has(path.posix.dirname(file)) && !this.#stacks.has(file);
  }

  /** The file, relative to `template`, that was uploaded to a URL. */
  assetPath(template: string, url: string): string | undefined {
    return this.#assets.get(path.posix.join(path.posix.dirname(template), path.posix.basename(url)));
  }

  /** A resource's construct path, from the app. */
  pathOf(root: string, { logicalId, body }: Declaration): string | undefined {
    const written = printableText(field(body, 'Metadata', 'aws:cdk:path'));
    return written ?? this.#stacks.get(root)?.constructPaths.get(logicalId);
  }

  treeOf(root: string): ConstructTree | undefined {
    const stack = this.#stacks.get(root);
    if (!stack) return undefined;
    const folder = appFolderOf(root);
    if (!this.#trees.has(folder)) this.#trees.set(folder, this.#readTree(path.posix.join(folder, 'tree.json')));
    return { path: stack.path, node: nodeAt(this.#trees.get(folder), stack.path), traces: stack.traces };
  }

  /** The construct path below the top-level stack, or the logical id if there is none. */
  nameOf(root: string, declaration: Declaration): string {
    const { logicalId } = declaration;
    const stack = this.#stacks.get(root);
    const full = this.pathOf(root, declaration);
    if (full === undefined) return logicalId;
    const prefix = stack && full.startsWith(`${stack.path}/`) ? stack.path.length : full.indexOf('/');
    return withoutPlumbing(full).slice(prefix + 1) || logicalId;
  }

  #addStack(folder: string, id: string, artifact: Json | undefined): void {
    const properties = memberAt(artifact, 'properties');
    const [, account, region] = ENVIRONMENT.exec(textAt(artifact, 'environment') ?? '') ?? [];
    const metadata = memberAt(artifact, 'metadata') ?? this.#read(folder, textAt(artifact, 'additionalMetadataFile'));
    this.#folders.add(folder);
    this.#stacks.set(path.posix.join(folder, textAt(properties, 'templateFile') ?? ''), {
      name: textAt(properties, 'stackName') ?? id,
      account,
      region,
      tags: valuesAt(properties, 'tags'),
      parameters: valuesAt(properties, 'parameters')?.entries,
      path: textAt(artifact, 'displayName')?.replace(/ \([^()]*\)$/, '') ?? id,
      constructPaths: constructPathsIn(metadata),
      traces: new Map(membersAt({ metadata }, 'metadata').map(([at, entries]) => [at.slice(1), traceIn(entries)])),
    });
  }

  #addAssets(folder: string, artifact: Json | undefined): void {
    const manifest = this.#read(folder, textAt(artifact, 'properties.file'));
    for (const [, asset] of membersAt(manifest, 'files')) {
      const source = textAt(asset, 'source.path');
      for (const [, destination] of membersAt(asset, 'destinations')) {
        const key = textAt(destination, 'objectKey');
        if (source && key) this.#assets.set(path.posix.join(folder, path.posix.basename(key)), source);
      }
    }
  }

  /** The tree decides only what becomes a graph, so a stack can be read without it. */
  #readTree(file: string): Json | undefined {
    if (!this.workspace.hasFile(file)) return undefined;
    const errors: Diagnostic[] = [];
    const json = unlessUnreadable(() => this.workspace.readJson(file), errors);
    const remedy = 'Run `cdk synth` again. Until then, no construct becomes a kro graph.';
    for (const error of errors) this.findings.report({ ...error, severity: 'warning', remedy });
    return memberAt(json, 'tree');
  }

  #read(folder: string, name: string | undefined): Json | undefined {
    const file = path.posix.join(folder, name ?? '');
    if (!this.workspace.hasFile(file)) return undefined;
    const errors = this.#errors.get(folder) ?? [];
    this.#errors.set(folder, errors);
    return unlessUnreadable(() => this.workspace.readJson(file), errors);
  }
}

export function withoutPlumbing(constructPath: string): string {
  return constructPath.replace(PLUMBING, '');
}

/** The folder of the whole app's assembly, in which each stage has one of its own. */
export function appFolderOf(template: string): string {
  return path.posix.dirname(template.replace(/(?<=^|\/)(assembly-[^/]+\/)+(?=[^/]+$)/, ''));
}

function constructPathsIn(metadata: Json | undefined): Map<string, string | undefined> {
  const paths = new Map<string, string | undefined>();
  for (const [construct, entries] of membersAt({ metadata }, 'metadata')) {
    for (const entry of [entries].flat()) {
      const logicalId = textAt(entry, 'type') === 'aws:cdk:logicalId' ? textAt(entry, 'data') : undefined;
      if (logicalId) paths.set(logicalId, paths.has(logicalId) ? undefined : construct.replace(/^\//, ''));
    }
  }
  return paths;
}
