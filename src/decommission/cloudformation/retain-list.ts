import { addTo } from '../../model/collections.js';
import type { Resource } from '../../model/estate.js';
import { oneLine } from '../../text/one-line.js';
import { NESTED_STACK, type Release } from '../release.js';

const HEADER = [
  '# Each resource below needs both of these, deployed, before it or its stack is deleted:',
  '#',
  '#     DeletionPolicy: Retain',
  '#     UpdateReplacePolicy: Retain',
].join('\n');

/** Everything that deleting the stack would delete. On a nested stack, Retain would only detach it. */
function unretained({ resources }: Release): Resource[] {
  return resources.filter(({ type, stackEntry }) => type !== NESTED_STACK && !stackEntry?.retained);
}

export function retainList(release: Release): string {
  const released = new Set(release.released);
  const byStack = new Map<string, string[]>();
  for (const resource of unretained(release)) {
    const { stackEntry, at, type } = resource;
    const nesting = stackEntry?.nesting.join('/');
    const heading = oneLine(`# ${at.file}${nesting ? `, as the nested stack ${nesting}` : ''}`);
    const notes = [type, ...notesOn(resource, released.has(resource))];
    addTo(byStack, heading, oneLine(`${stackEntry?.logicalId}  # ${notes.join('; ')}`));
  }

  const gaps = release.root.incomplete.map((reason) => oneLine(`# This list is incomplete, because ${reason}.`));
  const stacks = Array.from(byStack, ([heading, lines]) => [heading, ...lines].join('\n'));
  return `${[HEADER, ...gaps, ...(stacks.length > 0 ? stacks : ['# Every resource has them.'])].join('\n\n')}\n`;
}

function notesOn({ stackEntry, attributes, at }: Resource, isReleased: boolean): string[] {
  const source = stackEntry?.generatedBy;
  let where = attributes ? `line ${at.line}` : 'see the deployed template';
  if (source) where = `SAM generates it, so set them on ${source} and check the processed template`;
  return isReleased ? [where] : [where, 'not adopted, so nothing will manage it'];
}
