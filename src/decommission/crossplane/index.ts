import { formatSpan } from '../../model/span.js';
import { blocks, codeBlock } from '../../text/markdown.js';
import { oneLine } from '../../text/one-line.js';
import { numbered } from '../guide.js';
import type { Decommissioner } from '../handover.js';
import type { Release } from '../release.js';
import { withSavedFile } from '../saved-file.js';
import { SAVE_EXPORT } from './save-export.js';

const GUIDE = blocks(
  '### Crossplane',
  "These steps follow Crossplane's source, and have not been tested on a running Crossplane. **Before you promote,** give " +
    'each managed resource the annotation `crossplane.io/paused: "true"`, or the provider removes ACK\'s tags again and ' +
    "again. Then, for the resources in the root's file:",
  numbered([
    'Set `managementPolicies: ["Observe"]` in git, and `deletionPolicy: Orphan` too on a cluster-scoped kind. ' +
      '`Orphan` alone still deletes if the policies list `Delete`, and a namespaced kind has no such field.',
    'For a composed resource, make that change in a copy of its Composition, and point its claim or composite at the ' +
      'copy: Crossplane undoes a change to the resource itself. Change every template, nested ones too, since all go ' +
      'with the composite.',
    'When that is applied, remove the pause, which would block the deletion.',
    'Run the check below. Only if it passes, delete the claims, composites and managed resources from git and the cluster.',
  ]),
  codeBlock(
    'sh',
    withSavedFile(SAVE_EXPORT, 'export.json', (file) => [`ack-adopt check-export OUTPUT --export ${file}`]),
  ),
  'Do not generate between the first step and `ack-adopt release`: what Crossplane only observes is made read-only.',
);

export const crossplane: Decommissioner = {
  guide: GUIDE,
  handOver: (releases) =>
    releases.map((release) => ({
      release,
      files: [{ path: `${release.stem}.managed.txt`, content: listOf(release) }],
    })),
};

function listOf({ released, promoted }: Release): string {
  const isPromoted = new Set(promoted);
  const lines = released.map((resource) => {
    const { address, aliases: [managed] = [], at } = resource;
    const notes = [formatSpan(at), managed && `for ${address}`, !isPromoted.has(resource) && 'NOT PROMOTED YET'];
    return oneLine(`${managed ?? address}  # ${notes.filter(Boolean).join(', ')}`);
  });
  const header = '# Each managed resource below needs managementPolicies: ["Observe"], applied, before it is deleted.';
  return `${[header, '', ...lines].join('\n')}\n`;
}
