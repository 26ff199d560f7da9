import { combineEstates } from '../../model/estate.js';
import type { Frontend } from '../frontend.js';
import { findCandidates } from './source/candidates.js';

export const readCloudFormation: Frontend = async (input) => {
  const { texts, diagnostics } = findCandidates(input.workspace);
  const problems = { ...combineEstates([]), diagnostics };
  if (texts.size === 0) return problems;

  const { readStacks } = await import('./read-stacks.js');
  return combineEstates([problems, await readStacks(input, texts)]);
};
