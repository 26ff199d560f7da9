import type { Frontend, FrontendInput } from '../frontend.js';
import { findCandidates } from './source/candidates.js';

export async function loadCloudFormation(input: FrontendInput): Promise<Frontend | undefined> {
  const candidates = findCandidates(input.workspace);
  if (candidates.texts.size === 0 && candidates.diagnostics.length === 0) return undefined;
  const { CloudFormationFrontend } = await import('./frontend.js');
  return new CloudFormationFrontend(input, candidates);
}
