import path from 'node:path';
import { UsageError } from '../model/diagnostic.js';
import { located, shownPath } from './arguments.js';
import { generatedFiles, outputFoldersIn, readGeneratedAt } from './output-files.js';
import type { ToolContext } from './tool.js';

const PREFIX = 'ack-adopt://output/';
/** Clients put the list before the model, or in a menu. Any other file can still be read by its URI. */
const MOST_LISTED = 100;
const MIME_TYPES: Readonly<Record<string, string>> = {
  '.md': 'text/markdown',
  '.yaml': 'application/yaml',
  '.json': 'application/json',
};

interface Listed {
  readonly uri: string;
  readonly name: string;
  readonly mimeType: string;
}

/** Reports, scripts and patches come before the manifests. */
export function outputResources(roots: ToolContext['roots']): Listed[] {
  const files = roots.flatMap((root) => outputFoldersIn(root)).flatMap(filesOf);
  const isManifest = (file: string): number => Number(file.endsWith('.yaml'));
  return [...new Set(files)]
    .sort((a, b) => isManifest(a) - isManifest(b))
    .slice(0, MOST_LISTED)
    .map((file) => {
      const name = shownPath(file, { roots }).split(path.sep).join('/');
      return { uri: PREFIX + name.split('/').map(encodeURIComponent).join('/'), name, mimeType: mimeTypeOf(file) };
    });
}

export function readOutputResource(
  uri: string,
  roots: ToolContext['roots'],
): { uri: string; mimeType: string; text: string } {
  const file = located(decodeURIComponent(uri.slice(PREFIX.length)), { roots });
  return { uri, mimeType: mimeTypeOf(file), text: readGeneratedAt(file, roots) };
}

/** A damaged record must not take the other resources out of the list. Any tool on that folder reports it. */
function filesOf(folder: string): string[] {
  try {
    return generatedFiles(folder).map((file) => path.join(folder, file));
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

function mimeTypeOf(file: string): string {
  return MIME_TYPES[path.extname(file)] ?? 'text/plain';
}
