import { ACK_TAG_PREFIX } from '../../mapping/tags.js';
import { formatSpan } from '../../model/span.js';
import { blocks, codeBlock } from '../../text/markdown.js';
import { oneLine } from '../../text/one-line.js';
import { numbered, ON_EKS_CAPABILITIES } from '../guide.js';
import type { Decommissioner } from '../handover.js';
import type { Release } from '../release.js';

const GUIDE = blocks(
  '### Pulumi',
  "These steps have not been tested on a real stack. Until the release, an update may strip ACK's tags. To stop that:",
  codeBlock('sh', [`pulumi config set --path 'aws:ignoreTags.keyPrefixes[0]' ${ACK_TAG_PREFIX}`]),
  ON_EKS_CAPABILITIES,
  numbered([
    'Back up the state: `pulumi stack export --file before-ack.json`.',
    "Give every resource in the root's file the option `retainOnDelete: true` (in Python, `retain_on_delete=True`), " +
      'take `protect` off it, and run `pulumi up`.',
    'Delete their code. Run `pulumi up` again only if its preview marks every deletion `[retain]`.',
  ]),
);

export const pulumi: Decommissioner = {
  guide: GUIDE,
  handOver: (releases) =>
    releases.map((release) => ({ release, files: [{ path: `${release.stem}.urns.txt`, content: urnList(release) }] })),
};

function urnList({ released }: Release): string {
  const header = ['# Each resource below needs the option retainOnDelete, deployed, before its code is deleted.'];
  if (released.some(({ urn }) => urn === undefined)) {
    header.push('# A URN is shown only where the stack is known: generate with --stack or --state.');
  }
  const lines = released.map(({ urn, address, at }) => oneLine(`${urn ?? address}  # ${formatSpan(at)}`));
  return `${[...header, '', ...lines].join('\n')}\n`;
}
