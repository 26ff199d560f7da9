import { ACK_TAG_PREFIX, CAPABILITY_TAGS, GRAPH_TAGS } from '../mapping/tags.js';
import type { Flavour } from '../model/estate.js';
import { formatSpan } from '../model/span.js';
import type { Plan } from '../plan/plan.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong, plain, table } from '../text/markdown.js';
import { type Referrer, referrersOf } from './referrers.js';
import { type Release, releasesOf } from './release.js';

const ON_EKS_CAPABILITIES = `With EKS Capabilities, add these to \`keys\`: ${CAPABILITY_TAGS.map(code).join(', ')}.`;

const GRAPH_TAG_LIST = GRAPH_TAGS.map((tag) => `"${tag}"`).join(', ');

const TERRAFORM = blocks(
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

const CLOUDFORMATION = blocks(
  '### CloudFormation',
  'These steps have not been tested on a real stack.',
  numbered([
    "Set `DeletionPolicy: Retain` and `UpdateReplacePolicy: Retain` on every logical id in the root's file, " +
      'in nested templates too. The list includes what is not adopted, because deleting the stack would delete ' +
      'that as well.',
    'Deploy that change alone. Check that it arrived in each stack, nested ones included, with ' +
      '`aws cloudformation get-template --template-stage Processed --stack-name STACK`.',
    'Delete the stack. Or, to keep the rest in CloudFormation, remove only the adopted resources and deploy again.',
  ]),
  bullets([
    '`Snapshot` still deletes the resource. `Retain` on a nested stack only detaches that stack.',
    'A custom resource that is not retained runs its delete handler, which may empty a retained bucket.',
    'A stack cannot be deleted while another imports its exports.',
  ]),
);

const PULUMI = blocks(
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

const GUIDES: readonly (readonly [Flavour, string])[] = [
  ['terraform', TERRAFORM],
  ['cloudformation', CLOUDFORMATION],
  ['pulumi', PULUMI],
];

/** The report's last section, without its heading. */
export function decommissionSection(plan: Plan): string {
  const releases = releasesOf(plan);
  if (releases.length === 0) return 'Nothing can be released yet, because no object can be applied.';
  const flavours = new Set(releases.map(({ root }) => root.flavour));
  return blocks(
    'These steps make the IaC forget each adopted or folded resource without deleting it. **Follow them only when ' +
      'every object is `ready`, promoted and synced.** ACK does not manage a read-only object, so nothing would.',
    foldedIfLong(releases.length, count(releases.length, 'root'), overview(releases)),
    ...releases.flatMap(gapsOf),
    ...GUIDES.flatMap(([flavour, guide]) => (flavours.has(flavour) ? guide : [])),
    referrers(referrersOf(plan, releases)),
    '### Last',
    'Once the IaC has let go, run `ack-adopt release . --only SCOPE` before you generate again; `.` is everything. ' +
      'Otherwise that run finds the resources gone, and makes their objects read-only.',
  );
}

function overview(releases: readonly Release[]): string {
  const rows = releases.map(({ root, file, resources, released, unready }) => [
    code(root.id),
    String(released.length),
    String(resources.length - released.length),
    unready > 0 ? `**${unready}**` : '0',
    `[${plain(file)}](${file})`,
  ]);
  return table(['Root', 'Released', 'Not adopted', 'Objects not yet `ready`', 'Steps'], rows);
}

function gapsOf({ root: { id, incomplete } }: Release): string[] {
  const [reason] = incomplete;
  return reason === undefined ? [] : [`${code(id)} may hold more than its steps list, because ${plain(reason)}.`];
}

function referrers(all: readonly Referrer[]): string | undefined {
  if (all.length === 0) return undefined;
  const rows = all.map(({ address, at, targets, hasMore }) => [
    code(address),
    code(formatSpan(at)),
    targets.map((target) => code(target.address)).join(', ') + (hasMore ? ' and more' : ''),
  ]);
  return blocks(
    '### What stays and refers to something released',
    'Replace each reference with a look-up or with its value, which is under `identifiers` in `adoption.json`.',
    foldedIfLong(rows.length, count(rows.length, 'declaration'), table(['Stays', 'Source', 'Refers to'], rows)),
  );
}

function numbered(steps: readonly string[]): string {
  return steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
}
