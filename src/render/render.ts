import type { FileToWrite } from '../workspace/output-changes.js';
import { DISCOVER_FILE, RECORD_FILE, REPORT_FILE } from '../workspace/output-paths.js';
import { sealed } from '../workspace/seal.js';
import { clusterFiles } from './cluster-files.js';
import { discoverScript } from './discover/index.js';
import { GIT_ATTRIBUTES, kustomizations } from './folder-files.js';
import { gitOpsFiles } from './gitops/index.js';
import type { ReportInput } from './report/context.js';
import { renderReports } from './report/index.js';
import { clusterScript } from './scripts/cluster-script.js';

/** Everything that a run writes besides the manifests and the record. */
export function renderCompanions(input: Omit<ReportInput, 'extras'>): FileToWrite[] {
  const { plan, record } = input;
  const cluster = clusterFiles(record);
  const others: (readonly [FileToWrite, purpose: string])[] = [
    ...kustomizations(record).map((file) => [file, 'Every file that may be applied'] as const),
    ...cluster.map((file) => [file, 'What the cluster needs first; applied apart'] as const),
    ...gitOpsFiles(record, cluster.length > 0).map((file) => [file, 'Has the GitOps tool apply this folder'] as const),
    ...clusterScript(record).map((file) => [file, 'Saves what a cluster shows, and runs the gate'] as const),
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
  return [...others.map(([file]) => file), ...renderReports({ ...input, extras })].map(withSeal);
}

export function withSeal(file: FileToWrite): FileToWrite {
  return { ...file, content: sealed(file.path, file.content) };
}
