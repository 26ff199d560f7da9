import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { prepare, write } from '../../src/generate.js';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';

const folderAt = (relative) => filesIn(fileURLToPath(new URL(relative, import.meta.url)));

/** The IaC that the recordings were made from. */
export const CONTROLS = folderAt('../lab/proof/fixtures/controls');
export const MODULES = folderAt('../lab/proof/fixtures/modules');

/**
 * What real controllers produced in the live proof, without stack traces and repeated lines. `observing`, `annotated`
 * and `promoted` are the stages of controls.proof.ts; `graph` is the end of graphs.proof.ts.
 */
export function recording(stage: 'observing' | 'annotated' | 'promoted' | 'graph') {
  const files = folderAt(`fixtures/${stage}`);
  const objects = JSON.parse(files['objects.json']);
  return {
    objects,
    log: files['controllers.log'],
    item: (name) => objects.items.find((item) => item.metadata.name === name),
  };
}

/** A log with its lines edited, closed as the runbook would have closed those lines. */
export function edited(log: string, edit: (lines: string) => string, savedAt = /^saved at (\S+)/m.exec(log)?.[1]) {
  const lines = edit(log.replace(/^saved at .*\n/m, '')).trimEnd();
  return `${lines}\nsaved at ${savedAt} after ${lines.split('\n').length} lines\n`;
}

export async function generated(files, options = {}) {
  const request = {
    directory: project(files),
    region: 'eu-west-1',
    account: '123456789012',
    namespace: 'proof',
    ...options,
  };
  const prepared = await prepare(request);
  await write(prepared, request, false);
  const text = (file) => readFileSync(path.join(prepared.folder, file), 'utf8');
  return { folder: prepared.folder, text, yaml: (file) => parse(text(file)) };
}
