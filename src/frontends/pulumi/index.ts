import type { Frontend, FrontendInput } from '../frontend.js';
import { detect } from './detect.js';

export async function loadPulumi(input: FrontendInput): Promise<Frontend | undefined> {
  const detected = detect(input);
  if (Object.values(detected).every((files) => files.length === 0)) return undefined;
  const { PulumiFrontend } = await import('./frontend.js');
  return new PulumiFrontend(input, detected);
}
