import { unlessUnreadable } from '../../model/diagnostic.js';
import type { Frontend, FrontendInput } from '../frontend.js';
import { isClusterExport } from '../state-files.js';

const MANIFEST = /\.(ya?ml|json)$/i;
const API_VERSION = /\bapiVersion["']?\s*:/;
const CROSSPLANE_GROUP = /\bapiVersion["']?\s*:\s*["']?([\w.]*\baws(\.m)?\.upbound|[\w.]+\.crossplane)\.io\//;

/** Judges by the text alone, so that a run without Crossplane loads neither its table nor a parser. */
export async function loadCrossplane(input: FrontendInput): Promise<Frontend | undefined> {
  const { workspace, stateFiles } = input;
  const manifests = new Map<string, string>();
  const scanned = workspace.files.filter((file) => MANIFEST.test(file) && !stateFiles.includes(file));
  const exports = stateFiles.filter((file) => isClusterExport(workspace, file));
  for (const file of [...scanned, ...exports]) {
    // CloudFormation's scan reports a file that cannot be read.
    const text = unlessUnreadable(() => workspace.skimText(file));
    if (text !== undefined && API_VERSION.test(text)) manifests.set(file, text);
  }
  const own = [...manifests].flatMap(([file, text]) => (CROSSPLANE_GROUP.test(text) ? file : []));
  // No other front end would say that an export holds nothing.
  if (own.length === 0 && exports.length === 0) return undefined;
  const { CrossplaneFrontend } = await import('./frontend.js');
  return new CrossplaneFrontend(input, own, manifests);
}
