import path from 'node:path';
import { type Audit, auditFolder } from './audit/audit.js';
import { type Compilation, compile } from './compile.js';
import { type Diagnostic, UsageError } from './model/diagnostic.js';
import { type Rendered, render } from './render/render.js';
import type { Request } from './request/request.js';
import { checkAllowed, isWithin, realPath } from './workspace/boundary.js';
import { compareOutput } from './workspace/output-changes.js';
import { withOutputFolder, writeOutput } from './workspace/writer.js';

/** A run up to the point of writing. */
export interface Prepared extends Compilation, Rendered {
  /** The output folder, as an absolute path. */
  readonly folder: string;
}

interface Written {
  readonly audit: Audit;
  /** The run's diagnostics, and those of writing. */
  readonly diagnostics: readonly Diagnostic[];
}

export async function prepare(request: Request): Promise<Prepared> {
  const compilation = await compile(request);
  const { workspace, settings, plan, graphs } = compilation;
  if (plan.estate.deployments.length === 0 && !plan.diagnostics.some(({ severity }) => severity === 'error')) {
    const hints = plan.diagnostics.map(({ message, remedy }) => [message, remedy].join(' ').trim());
    throw new UsageError(
      [`No CloudFormation, Terraform or Pulumi code was found in ${request.directory}.`, ...hints].join('\n'),
    );
  }

  await request.onProgress?.(`Rendering ${plan.objects.length} objects`);
  const folder = workspace.absolute(settings.out);
  const scanned = path.relative(realPath(folder), realPath(workspace.directory)).split(path.sep).join('/') || '.';
  const sourceDigests = new Map([...workspace.digests].filter(([file]) => !isEvidence(file, compilation)));
  return { ...compilation, ...render(plan, graphs, { syncWaves: settings.syncWaves, scanned, sourceDigests }), folder };
}

/** Writes the output folder and audits it. */
export async function write(prepared: Prepared, request: Request, force: boolean): Promise<Written> {
  const { folder, files } = prepared;
  checkOutputFolder(prepared, request);
  await request.onProgress?.(`Writing ${files.length} files`);

  return withOutputFolder(folder, async () => {
    const { orphans } = writeOutput(folder, files, force);
    const left = orphans.map(
      (file): Diagnostic => ({
        severity: 'warning',
        code: 'stale-file',
        message: `${file} in the output folder is no longer generated. It was edited, so it was kept.`,
        remedy: 'Remove it once you have moved your edits.',
      }),
    );
    return {
      audit: await auditFolder(folder, request.allowedFolders),
      diagnostics: [...prepared.diagnostics, ...left],
    };
  });
}

/** The files in which the output folder differs from what this run would write. */
export function staleFiles({ folder, files }: Prepared): string[] {
  const { write, conflicts, remove, orphans } = compareOutput(folder, files);
  return [...[...write, ...conflicts].map((file) => file.path), ...remove, ...orphans];
}

/** State and discovery results are not committed, so an audit elsewhere must not miss them. */
function isEvidence(file: string, { settings, plan }: Compilation): boolean {
  const folders = [settings.discovered, settings.crds].flatMap((folder) => folder ?? []);
  return (
    folders.some((folder) => file === folder || file.startsWith(`${folder}/`)) ||
    /\.tfstate$/i.test(file) ||
    settings.stateFiles.includes(file) ||
    plan.estate.deployments.some(({ stateFiles }) => stateFiles.includes(file))
  );
}

function checkOutputFolder({ folder, workspace, plan }: Prepared, { allowedFolders }: Request): void {
  checkAllowed(folder, allowedFolders, 'The output folder');
  const sources = [
    ...plan.estate.deployments.flatMap((root) => root.files),
    ...plan.estate.resources.map(({ at }) => at.file),
  ];
  const sourceFolders = new Set(['.', ...sources.map((file) => path.posix.dirname(file))]);
  if ([...sourceFolders].some((source) => isWithin(folder, workspace.absolute(source)))) {
    throw new UsageError('The output folder holds source files. Give it a folder of its own, such as ack-adoption.');
  }
}
