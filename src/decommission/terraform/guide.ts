import { ACK_TAG_PREFIX, GRAPH_TAGS } from '../../mapping/tags.js';
import { blocks, bullets, codeBlock } from '../../text/markdown.js';
import { ON_EKS_CAPABILITIES } from '../guide.js';
import { withSavedFile } from '../saved-file.js';

const GRAPH_TAG_LIST = GRAPH_TAGS.map((tag) => `"${tag}"`).join(', ');
// Each workspace has its own, so that one backup does not replace another.
const BACKUP = '"$(terraform workspace show)".before-ack.tfstate';

export const GUIDE = blocks(
  '### Terraform',
  "Until the release, each apply strips ACK's tags. To stop that, every `aws` provider needs this. " +
    'While a root lacks it, the folder has `decommission/ignore-tags.diff`, which adds it:',
  codeBlock('hcl', [
    'ignore_tags {',
    `  key_prefixes = ["${ACK_TAG_PREFIX}"]`,
    `  keys         = [${GRAPH_TAG_LIST}] # on the members of kro graphs`,
    '}',
  ]),
  ON_EKS_CAPABILITIES,
  'Once objects are promoted, generate again. Each deployment then has a patch for `git apply`, and the commands that ' +
    'check it. The patch needs Terraform 1.7 or OpenTofu 1.10, or later. Its `.tf.txt` has the same steps by hand.',
  "Back up the state first, in each root's folder. It holds secrets, so it goes where git ignores it:",
  codeBlock(
    'sh',
    withSavedFile('terraform state pull', BACKUP, () => []),
  ),
  bullets([
    'Keep plan files out of git too.',
    'Apply only a plan that passes `ack-adopt check-plan`: it forgets exactly the released resources, and changes ' +
      'nothing else.',
    'Generate once more after the apply. That run sees the `removed` blocks, and records the release.',
  ]),
);
