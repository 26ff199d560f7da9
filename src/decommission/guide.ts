import { CAPABILITY_TAGS } from '../mapping/tags.js';
import { code } from '../text/markdown.js';

export const ON_EKS_CAPABILITIES = `With EKS Capabilities, add these to \`keys\`: ${CAPABILITY_TAGS.map(code).join(', ')}.`;

export function numbered(steps: readonly string[]): string {
  return steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
}
