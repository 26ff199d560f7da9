import path from 'node:path';
import type { Diagnostic } from '../../model/diagnostic.js';
import { unlessUnreadable } from '../../model/diagnostic.js';
import { combineEstates, type Estate } from '../../model/estate.js';
import type { FrontendInput } from '../frontend.js';
import { unusedState } from '../state-files.js';
import { type Detected, isProgramFile, nearest, usesAws } from './detect.js';
import { type Project, projectOfFile, readProject } from './project/project.js';
import { parseStackExport, type StackExport } from './project/stack-export.js';
import { readRoot } from './read-root.js';

const USUAL_ENTRY = /^(index\.[mc]?[jt]s|__main__\.py)$/;

export async function readProjects(input: FrontendInput, detected: Detected): Promise<Estate> {
  const { workspace } = input;
  const diagnostics: Diagnostic[] = [];
  const attempt = <T>(read: () => T): T | undefined => unlessUnreadable(read, diagnostics);
  const readExports = (files: readonly string[]): StackExport[] =>
    files.flatMap((file) => attempt(() => parseStackExport(workspace.readJson(file), file)) ?? []);

  const unclaimed = new Set(readExports(detected.exportFiles));
  const projects = detected.projectFiles.map(
    (file) =>
      attempt(() => readProject(workspace, file)) ?? projectOfFile(file, { unreadable: 'the project cannot be read' }),
  );

  function exportNamedFor({ id }: Project): StackExport | undefined {
    const [own, ...others] = readExports(input.settingsFor(id).stateFiles);
    for (const { file } of others) diagnostics.push(unusedState(file, `the root ${id} already has ${own?.file}`));
    for (const given of unclaimed) if (given.file === own?.file) unclaimed.delete(given);
    return own;
  }

  function exportOf(project: Project, isOnlyProgram: boolean): StackExport | undefined {
    const own = exportNamedFor(project);
    if (own) return own;
    const { stack } = input.settingsFor(project.id);
    const namesakes = projects.filter(({ name }) => name === project.name);
    const fitting = [...unclaimed].filter((each) => {
      const isOfProject = project.name === undefined ? isOnlyProgram : each.project === project.name;
      return isOfProject && (namesakes.length <= 1 || workspace.isInside(each.file, path.posix.dirname(project.id)));
    });
    const chosen = fitting.find((each) => each.stack === stack?.split('/').at(-1)) ?? fitting[0];
    if (chosen) unclaimed.delete(chosen);
    return chosen;
  }

  const estates: Estate[] = [];
  for (const project of projects) estates.push(await readRoot(input, project, exportOf(project, false)));
  const reached = filesOf(estates);
  diagnostics.push(...unimportedFiles(input, projects, reached));

  const looseFiles = detected.looseFiles.filter((file) => !reached.has(file));
  const entries = await looseEntries(input, looseFiles);
  for (const entry of entries) {
    const project = projectOfFile(entry, { entry });
    estates.push(await readRoot(input, project, exportOf(project, entries.length === 1)));
  }
  for (const stackExport of unclaimed) {
    estates.push(await readRoot(input, projectOfFile(stackExport.file, {}), stackExport));
  }

  const estate = combineEstates(estates);
  return { ...estate, diagnostics: [...diagnostics, ...estate.diagnostics] };
}

function filesOf(estates: readonly Estate[]): Set<string> {
  return new Set(estates.flatMap(({ deployments: roots }) => roots.flatMap((root) => root.files)));
}

/** Without a `Pulumi.yaml`, a program is a file that no other imports. Only reading them tells. */
async function looseEntries(input: FrontendInput, files: readonly string[]): Promise<string[]> {
  const folders = new Set(
    files.flatMap((file) => [path.posix.dirname(file), path.posix.dirname(path.posix.dirname(file))]),
  );
  const usual = input.workspace.files.filter(
    (file) => USUAL_ENTRY.test(path.posix.basename(file)) && folders.has(path.posix.dirname(file)),
  );
  const candidates = [...new Set([...usual, ...files])];
  if (candidates.length <= 1) return candidates;

  const loose = new Set(files);
  const entries = new Set<string>();
  const imported = new Set<string>();
  for (const entry of candidates) {
    if (imported.has(entry)) continue;
    const reached = filesOf([await readRoot(input, projectOfFile(entry, { entry }), undefined)]);
    if (![...reached].some((file) => loose.has(file))) continue;
    entries.add(entry);
    for (const file of reached) if (file !== entry) imported.add(file);
  }
  return [...entries].filter((entry) => !imported.has(entry));
}

function unimportedFiles(
  { workspace }: FrontendInput,
  projects: readonly Project[],
  reached: ReadonlySet<string>,
): Diagnostic[] {
  const folders = new Set(projects.map(({ id }) => path.posix.dirname(id)));
  return workspace.files
    .filter((file) => isProgramFile(file) && !reached.has(file) && nearest(folders, file) && usesAws(workspace, file))
    .map((file) => ({
      severity: 'note',
      code: 'not-imported',
      message: `No Pulumi program imports ${file}, so any resources in it are not in the inventory.`,
      at: { file, line: 1 },
    }));
}
