import { groupBy } from '../model/collections.js';
import type { Entry } from '../plan/plan.js';
import { blocks, codeBlock } from '../text/markdown.js';
import { oneLine } from '../text/one-line.js';
import { awsCommand, shellWord } from '../text/shell.js';
import { saveScript } from './cloudformation/save-script.js';
import { numbered } from './guide.js';
import type { Decommissioner, Handover } from './handover.js';
import type { Release } from './release.js';
import { withSavedFile } from './saved-file.js';

const GUIDE = blocks(
  '### Without code',
  'If the code or template exists, scan it instead: its steps change the code too. These were not tested on AWS.',
);

const STATE_STEPS = numbered([
  'Make sure that nothing applies this state any more. Code that still declares a forgotten resource creates it again.',
  'Back up the state. Run the commands in the file, which name only what is promoted, in a folder whose backend holds ' +
    'this state and no other. If the file itself is the state, and no copy, add `-state=FILE` after `rm`.',
]);

function stackSteps(id: string, deletion: string, script: string, out: string): string {
  return blocks(
    numbered([
      'Save the template of each stack in the list: `aws cloudformation get-template --template-stage Processed`.',
      'Set `DeletionPolicy: Retain` and `UpdateReplacePolicy: Retain` on every logical id there, adopted or not.',
      'Update the top-level stack with that change alone.',
      'Run this in the scanned folder, and leave the stack out of later runs:',
    ]),
    codeBlock(
      'sh',
      withSavedFile(`bash ${shellWord(`${out}/${script}`)}`, 'stack.json', (file) => [
        `ack-adopt check-stack ${shellWord(out)} --root ${shellWord(id)} --saved ${file}`,
        deletion,
      ]),
    ),
    '`Snapshot` still deletes the resource, and a custom resource that is not retained runs its delete handler.',
    'A stack that cannot be updated cannot safely be deleted. Leave it, with termination protection on.',
  );
}

/** For a state file, a deployed stack, ARNs and tags. There is no source to patch. */
export const withoutCode: Decommissioner = {
  guide: GUIDE,
  handOver(releases, { plan, out }) {
    const entries = groupBy(plan.entries, ({ resource }) => resource.deployment);
    return releases.map((release): Handover => {
      const { root, stem } = release;
      if (!root.selection) {
        return { release, files: [{ path: `${stem}.state-rm.txt`, content: removals(release) }], steps: STATE_STEPS };
      }
      const { selector, region } = root.selection;
      if (selector.by !== 'stack') {
        return { release, files: [], steps: 'No IaC was seen to manage these, so nothing has to let go of them.' };
      }
      const list = { path: `${stem}.retain.txt`, content: logicalIds(release, entries.get(root.id) ?? []) };
      const script = { path: `${stem}.save.sh`, content: saveScript(selector.stack, region) };
      const deletion = awsCommand(['cloudformation', 'delete-stack', '--stack-name', selector.stack], region);
      return { release, files: [list, script], steps: stackSteps(root.id, deletion, script.path, out) };
    });
  },
};

function removals({ promoted }: Release): string {
  const commands = promoted.map(({ address }) => oneLine(`terraform state rm ${shellWord(address)}`));
  const lines = commands.length > 0 ? commands : ['# Nothing is promoted yet.'];
  return `${['# Each command makes the state forget a resource, and leaves it in AWS.', '', ...lines].join('\n')}\n`;
}

function logicalIds({ root }: Release, entries: readonly Entry[]): string {
  const own = entries.filter(({ resource }) => resource.type !== 'AWS::CloudFormation::Stack');
  const stacks = Array.from(
    groupBy(own, ({ resource }) => resource.stackEntry?.stack),
    ([stack, alike]) => [`# ${stack}`, ...alike.map(lineOf)].map(oneLine).join('\n'),
  );
  const gaps = root.incomplete.map((reason) => oneLine(`# This list is incomplete, because ${reason}.`));
  const header = '# Each resource below needs DeletionPolicy: Retain and UpdateReplacePolicy: Retain, deployed.';
  return `${[header, ...gaps, ...stacks].join('\n\n')}\n`;
}

function lineOf({ resource: { stackEntry, type, declaredType }, object }: Entry): string {
  return `${stackEntry?.logicalId}  # ${declaredType ?? type}${object ? '' : '; it has no object of its own'}`;
}
