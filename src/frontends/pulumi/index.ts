import { combineEstates } from '../../model/estate.js';
import type { Frontend } from '../frontend.js';
import { detect } from './detect.js';

export const readPulumi: Frontend = async (input) => {
  const detected = detect(input);
  if (Object.values(detected).every((files) => files.length === 0)) return combineEstates([]);
  const { readProjects } = await import('./read-projects.js');
  return readProjects(input, detected);
};
