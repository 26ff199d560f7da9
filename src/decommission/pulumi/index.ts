import path from 'node:path';
import { kebabCase } from 'change-case';
import type { Resource, Unit } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { firstOf } from '../../text/first-of.js';
import { blocks, bullets, code, codeBlock } from '../../text/markdown.js';
import { oneLine } from '../../text/one-line.js';
import { shellWord } from '../../text/shell.js';
import { ON_EKS_CAPABILITIES } from '../guide.js';
import type { Decommissioner, Handover, Source } from '../handover.js';
import type { Release } from '../release.js';
import { withSavedFile } from '../saved-file.js';
import { ignoreTagsStep } from './ignore-tags.js';

const GUIDE = blocks(
  '### Pulumi',
  'Each stack takes two updates: one puts `retainOnDelete` into the state, and the next deletes the code. In Python the ' +
    'option is `retain_on_delete=True`. These steps have not been tested against Pulumi itself.',
  bullets([
    `Each provider is told to ignore ACK's tags. ${ON_EKS_CAPABILITIES}`,
    'Stacks that share a program share its edits. Make them depend on `pulumi.getStack()` until every stack is released.',
    'Where an export or a resource that stays refers to a released one, put the value there. Other stacks may read it.',
  ]),
);

export const pulumi: Decommissioner = {
  guide: GUIDE,
  handOver: (releases, source) => releases.map((release) => handoverOf(release, source)),
};

function handoverOf(release: Release, { plan, out, workspace }: Source): Handover {
  const { root, stem, released } = release;
  const list = { path: `${stem}.urns.txt`, content: urnList(release) };
  // Each stack has its own, so that one backup does not replace another.
  const backup = `${kebabCase(`${path.posix.basename(stem)} ${root.stack ?? ''}`)}.before-ack.json`;
  const stackFlag = root.stack === undefined ? '' : ` --stack ${shellWord(root.stack)}`;
  const folder = workspace.hasFile(root.root) ? path.posix.dirname(root.root) : root.root;
  const flags = (folder === '.' ? '' : ` --cwd ${shellWord(folder)}`) + stackFlag;
  const notes = [...componentNotes(release, plan.estate.units), ...otherNotes(release)];
  const steps = blocks(
    'Run the commands in the scanned folder.',
    ignoreTagsStep(released, flags),
    '**Back up** the state, into a folder that git ignores:',
    codeBlock(
      'sh',
      withSavedFile(`pulumi stack export${flags}`, backup, () => []),
    ),
    `**Retain.** Give each promoted resource in ${code(list.path)} the options \`retainOnDelete: true\` and ` +
      '`protect: false`, and run `pulumi up`.',
    notes.length > 0 && bullets(notes),
    '**Delete** their code, and check the update before you run it:',
    codeBlock(
      'sh',
      withSavedFile(`pulumi preview${flags} --json --show-sames`, 'preview.json', (file) => [
        `ack-adopt check-preview ${shellWord(out)} --root ${shellWord(root.id)} --preview ${file}`,
        `pulumi up${flags}`,
      ]),
    ),
  );
  return { release, files: [list], steps };
}

/** A component's code goes only if all its members do, and its class may have other instances. */
function componentNotes({ root, resources, released }: Release, allUnits: readonly Unit[]): string[] {
  const units = new Map(allUnits.filter(({ deployment }) => deployment === root.id).map((unit) => [unit.id, unit]));
  const around = (id: string | undefined): Unit[] => {
    const unit = units.get(id ?? '');
    return unit ? [unit, ...around(unit.parent)] : [];
  };
  const leaving = new Set(released);
  const unitsOf = (members: readonly Resource[]): Set<Unit> => new Set(members.flatMap(({ unit }) => around(unit)));
  const staying = unitsOf(resources.filter((resource) => !leaving.has(resource)));
  const touched = [...unitsOf(released)];
  const named = (chosen: readonly Unit[]): string =>
    firstOf(
      chosen.map(({ address }) => code(address)),
      ', ',
    );
  const whole = touched.filter((unit) => !staying.has(unit));
  const partial = touched.filter((unit) => staying.has(unit));
  return [
    touched.length > 0 &&
      'Set the options on each member of a component. Not every version of Pulumi passes them down from the parent.',
    whole.length > 0 && `These components go whole, so delete their instances, not their classes: ${named(whole)}.`,
    partial.length > 0 &&
      `These components have members that stay: ${named(partial)}. Keep them, and delete only the listed members, ` +
        'in a copy of the class if it has other instances.',
  ].filter((note) => note !== false);
}

function otherNotes({ released, root }: Release): string[] {
  const hidden = root.stateFiles.length > 0 && released.some(({ attributes }) => !attributes);
  if (!hidden) return [];
  return [
    'Some are known only from the stack export, such as the members of a packaged component. Reach those through the ' +
      "component's `transforms` option, and return their `opts` with both options set.",
  ];
}

function urnList({ released, promoted }: Release): string {
  const header = ['# Each resource below needs the option retainOnDelete, deployed, before its code is deleted.'];
  if (released.some(({ urn }) => urn === undefined)) {
    header.push('# A URN is shown only where the stack is known: generate with --stack or --state.');
  }
  const isPromoted = new Set(promoted);
  const lines = released.map((resource) => {
    const { urn, address, at } = resource;
    const stage = isPromoted.has(resource) ? '' : '; not promoted, so keep its code for now';
    return oneLine(`${urn ?? address}  # ${formatSpan(at)}${stage}`);
  });
  return `${[...header, '', ...lines].join('\n')}\n`;
}
