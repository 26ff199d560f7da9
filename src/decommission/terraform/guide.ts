import { ACK_TAG_PREFIX, GRAPH_TAGS } from '../../mapping/tags.js';
import { blocks, codeBlock } from '../../text/markdown.js';
import { numbered, ON_EKS_CAPABILITIES } from '../guide.js';

const GRAPH_TAG_LIST = GRAPH_TAGS.map((tag) => `"${tag}"`).join(', ');

export const GUIDE = blocks(
  '### Terraform',
  "Until the release, each apply strips ACK's tags. To stop that, add this to every `aws` provider block:",
  codeBlock('hcl', [
    'ignore_tags {',
    `  key_prefixes = ["${ACK_TAG_PREFIX}"]`,
    `  keys         = [${GRAPH_TAG_LIST}] # on the members of kro graphs`,
    '}',
  ]),
  ON_EKS_CAPABILITIES,
  numbered([
    'Back up the state: `terraform state pull > before-ack.tfstate`. It holds secrets, so keep it out of git.',
    "Make each `EDIT` in the root's file, and copy that file into the root module as `released.tf`. A module that is " +
      'also called from outside the scanned folder must be copied first, or those callers lose their resources.',
    'Replace what `terraform validate` finds still referring to them. ' +
      'Other roots may read the outputs that you remove.',
    "Check the plan, giving this report's folder for `OUTPUT`. It passes only if it forgets exactly the released " +
      'resources and changes nothing else.',
  ]),
  codeBlock('sh', [
    'terraform plan -out=release.tfplan &&',
    '  terraform show -json release.tfplan > release.json &&',
    '  ack-adopt check-plan OUTPUT --plan release.json',
  ]),
  'Then run `terraform apply release.tfplan`, and delete both plan files, which hold secrets too.',
);
