import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { NO_DISCOVERY } from '../../src/model/aws-call.js';
import { Workspace } from '../../src/workspace/workspace.js';

/** Writes the files to a folder that is removed after the test. Objects are written as JSON. */
export function project(files: Record<string, string | Uint8Array | object>): string {
  const directory = mkdtempSync(path.join(tmpdir(), 'ack-adopt-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [file, content] of Object.entries(files)) {
    const target = path.join(directory, file);
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, isRaw ? content : JSON.stringify(content, null, 2));
  }
  return directory;
}

/** What `readDeployments` is given, with the same settings for every root. */
export function frontendInput(directory: string, { settings = {}, stateFiles = [], discovery = NO_DISCOVERY } = {}) {
  return {
    workspace: new Workspace(directory),
    settingsFor: () => ({ variables: [], parameterFiles: [], stateFiles: [], ...settings }),
    isNamed: () => false,
    stateFiles,
    discovery,
    startReading: async () => {},
  };
}

/** What the planner is told on a first run. */
export const NO_EARLIER_RUN = { objects: [], isGated: false, unread: new Set<string>(), isRetired: () => false };
