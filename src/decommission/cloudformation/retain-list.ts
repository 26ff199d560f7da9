import { addTo } from '../../model/collections.js';
import type { DeclaredResource } from '../../model/stack-outline.js';
import { oneLine } from '../../text/one-line.js';
import { NESTED_STACK, type Release } from '../release.js';

const HEADER = [
  '# Each resource below needs both of these, deployed, before it or its stack is deleted:',
  '#',
  '#     DeletionPolicy: Retain',
  '#     UpdateReplacePolicy: Retain',
].join('\n');

interface Unretained extends Omit<DeclaredResource, 'isRetained'> {
  readonly isInSource: boolean;
}

/** Everything that deleting the stack may delete: what any condition declares, and what only the stack shows. */
export function unretainedIn({ root, resources }: Release): Unretained[] {
  const declared = root.stackOutline?.declared ?? [];
  const known = new Set(declared.map(addressOf));
  const others = resources.flatMap(({ type, at, stackEntry, attributes }) => {
    if (!stackEntry || attributes || type === NESTED_STACK || known.has(addressOf(stackEntry))) return [];
    return { ...stackEntry, type, at, isInSource: false };
  });
  return [...declared.filter(({ isRetained }) => !isRetained).map((one) => ({ ...one, isInSource: true })), ...others];
}

export function retainList(release: Release): string {
  const { root } = release;
  const released = new Set(release.released.map(({ address }) => address));
  const byStack = new Map<string, string[]>();
  for (const resource of unretainedIn(release)) {
    const { logicalId, nesting, at, type } = resource;
    const heading = oneLine(`# ${at.file}${nesting.length > 0 ? `, as the nested stack ${nesting.join('/')}` : ''}`);
    const notes = [type, placeOf(resource), ...(released.has(addressOf(resource)) ? [] : [fateOf(resource)])];
    addTo(byStack, heading, oneLine(`${logicalId}  # ${notes.join('; ')}`));
  }

  const gaps = [
    ...root.incomplete.map((reason) => `This list is incomplete, because ${reason}.`),
    ...(root.stackOutline?.unretainable ?? []).map(({ what }) => `SAM does not pass the policies on to ${what}.`),
  ].map((gap) => oneLine(`# ${gap}`));
  const stacks = Array.from(byStack, ([heading, lines]) => [heading, ...lines].join('\n'));
  const nothing = gaps.length > 0 ? '# The resources that were read have them.' : '# Every resource has them.';
  return `${[HEADER, ...gaps, ...(stacks.length > 0 ? stacks : [nothing])].join('\n\n')}\n`;
}

function addressOf({ nesting, logicalId }: Pick<DeclaredResource, 'nesting' | 'logicalId'>): string {
  return [...nesting, logicalId].join('/');
}

function placeOf({ generatedBy, isInSource, at }: Unretained): string {
  if (generatedBy) return `SAM generates it, so set them on ${generatedBy} itself`;
  return isInSource ? `line ${at.line}` : 'see the deployed template';
}

function fateOf({ type }: Unretained): string {
  return type === NESTED_STACK
    ? 'its template was not read, so it is retained whole, as a stack of its own'
    : 'not adopted, so nothing will manage it';
}
