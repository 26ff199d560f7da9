import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { prepare, write } from '../../src/generate.js';
import { WHERE } from '../kinds/support.js';
import { project } from '../support/project.js';
import { git } from './git.js';

export const user = (label: string, name = `"${label}"`, more = '') =>
  `resource "aws_iam_user" "${label}" {\n  name = ${name}\n${more && `  ${more}\n`}}\n`;
export const call = (label: string, source: string, more = '') =>
  `module "${label}" {\n  source = "${source}"\n${more && `  ${more}\n`}}\n`;
export const stays = (input: string, more = '') =>
  `resource "local_file" "stays" {\n  content = ${input}\n${more && `  ${more}\n`}}\n`;

/** A project in which whatever is in scope is promoted, since it is `ready` and the folder is not gated. */
export function estate(files: Record<string, string | object>, defaults = {}) {
  const folder = project(files);
  const read = (file: string) => readFileSync(path.join(folder, file), 'utf8');

  async function generate(options = {}) {
    const request = { directory: folder, trustSource: true, ...WHERE, ...defaults, ...options };
    const { prepared, diagnostics } = await write(await prepare(request), request, false);
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    const { handovers, record, plan, changes } = prepared;
    const patches = handovers.flatMap(({ files }) => files.filter((file) => file.path.endsWith('.patch')));
    const stagesOf = (stage: string) =>
      record.resources
        .filter((one) => one.stage === stage)
        .map(({ deployment, address }) => `${deployment} ${address}`);
    return {
      record,
      changes,
      codes: diagnostics.map(({ code }) => code),
      roots: plan.estate.deployments.map(({ id }) => id),
      patches: patches.map((file) => file.path),
      patch: patches.map(({ content }) => content).join(''),
      steps: handovers.map(({ steps }) => steps ?? '').join('\n'),
      leftOut: handovers.flatMap(({ leftOut = [] }) => leftOut.map(({ address }) => address)),
      released: stagesOf('released'),
      promoted: stagesOf('promoted'),
      apply() {
        expect(patches).not.toEqual([]);
        for (const file of patches) git(folder, ['apply', '--ignore-whitespace', `ack-adoption/${file.path}`]);
      },
    };
  }

  /** Generates, applies every patch, and generates again. */
  async function release(options = {}) {
    const before = await generate(options);
    before.apply();
    const after = await generate(options);
    expect(after.roots).toEqual(before.roots);
    expect(after.patches).toEqual([]);
    return { ...before, after };
  }

  return { folder, read, generate, release, has: (file: string) => existsSync(path.join(folder, file)) };
}
