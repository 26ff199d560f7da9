import { digestOf } from '../model/digest.js';

// Every run rewrites the report, the scripts and the kustomization. Their digests would conflict in any merge of the
// record, so each carries its own, in a last line.
const SEAL = /^(?:#|<!--) ack-adopt (sha256:[0-9a-f]{64})(?: -->)?\n/gm;

export function sealed(file: string, content: string): string {
  const seal = `ack-adopt ${digestOf(content)}`;
  return `${content}${file.endsWith('.md') ? `<!-- ${seal} -->` : `# ${seal}`}\n`;
}

/** Git leaves both seals in a file that it merged, and that is no edit. */
export function sealState(content: string): 'none' | 'intact' | 'merged' | 'broken' {
  const [first, second] = content.matchAll(SEAL);
  if (!first) return 'none';
  if (second) return 'merged';
  return digestOf(content.replace(first[0], '')) === first[1] ? 'intact' : 'broken';
}
