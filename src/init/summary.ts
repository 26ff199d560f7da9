import path from 'node:path';
import { count } from '../text/markdown.js';
import { shellWord } from '../text/shell.js';
import { PROPOSED_CONFIG, PULL_SCRIPT } from '../workspace/init-paths.js';
import type { InitFile } from './files.js';
import type { Initialised } from './index.js';

/** What was found and written. `directory` is how the reader reaches the scanned folder. */
export function summaryLines({ deployments, questions, files }: Initialised, directory: string): string[] {
  const roots = new Set(deployments.map(({ root }) => root));
  return [
    `Found ${count(deployments.length, 'deployment')} of ${count(roots.size, 'root')}, with ${count(questions.length, 'question')}.`,
    ...files.map((file, index) => fileLine(file, path.join(directory, file.path), index === 0)),
  ];
}

export function nextAfterInit({ files }: Initialised, directory: string): string {
  const [config] = files;
  const shown = (file: string): string => shellWord(path.join(directory, file));
  const script = files.some((file) => file.path === PULL_SCRIPT)
    ? `${shown(PULL_SCRIPT)}, with read access to the states, and then `
    : '';
  const run = `${script}\`ack-adopt generate ${shellWord(directory)}\``;
  if (config?.outcome !== 'written') return `Run ${run}.`;
  return `Answer each QUESTION in ${shown(config.path)}, and run init again if you change it. Then run ${run}.`;
}

function fileLine({ path: file, outcome }: InitFile, shown: string, isConfig: boolean): string {
  if (outcome === 'written') return `Wrote ${shown}${file === PROPOSED_CONFIG ? ', to compare with yours' : ''}.`;
  return isConfig
    ? `Left your ${shown} as it is.`
    : `Left ${shown} as it is, since it was edited. Delete it to get a new one.`;
}
