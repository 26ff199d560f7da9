import type { FileToWrite } from '../workspace/output-changes.js';
import { DISCOVER_FILE, RECORD_FILE, REPORT_FILE } from '../workspace/output-paths.js';
import { sealed } from '../workspace/seal.js';
import { clusterFiles } from './cluster-files.js';
import { discoverScript } from './discover/index.js';
import { GIT_ATTRIBUTES, kustomization } from './folder-files.js';
import type { ReportInput } from './report/context.js';
import { renderReport } from './report/index.js';

/** Everything that a run writes besides the manifests and the record. */
export function renderCompanions(input: Omit<ReportInput, 'extras'>): FileToWrite[] {
  const { plan, record } = input;
  const others: (readonly [FileToWrite, purpose: string])[] = [
    [kustomization(record), 'Every file that may be applied'],
    ...clusterFiles(record).map((file) => [file, 'Binds namespaces to accounts; applied first, and apart'] as const),
    [
      { path: DISCOVER_FILE, content: discoverScript(plan, input.accounts), executable: true },
      'Saves read-only AWS CLI calls',
    ],
    ...input.handovers
      .flatMap(({ files }) => files)
      .map((file) => [file, 'The steps that release one root from its IaC'] as const),
    [GIT_ATTRIBUTES, 'Tells git how to check out and merge this folder'],
  ];
  const extras = new Map([
    ...others.map(([{ path }, purpose]) => [path, purpose] as const),
    [RECORD_FILE, 'The record of every run: each object, its stage and its digests'],
    [REPORT_FILE, 'This page'],
  ]);
  const report = { path: REPORT_FILE, content: renderReport({ ...input, extras }) };
  return [...others.map(([file]) => file), report].map(withSeal);
}

export function withSeal(file: FileToWrite): FileToWrite {
  return { ...file, content: sealed(file.path, file.content) };
}
