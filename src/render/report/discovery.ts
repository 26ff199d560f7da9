import { groupBy, remembered } from '../../model/collections.js';
import type { AckObject, Plan } from '../../plan/plan.js';
import { type AdoptionRecord, objectsOf, ownFileOf } from '../../record/record.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import { discoveryPolicy } from '../discover/index.js';
import { NONE, named, type PageInput, place } from './context.js';
import { findingText } from './inventory.js';

const MOST_CANDIDATES_SHOWN = 20;
const SHARED_BY_WORKSPACES =
  '**Every workspace of this root reads that entry.** If you migrate another too, give each an entry under ' +
  '`deployments:`, with `root:` and `workspace:`, and put the line there.';

/** By file, the objects that have a command to find them. */
const waitingIn = remembered((record: AdoptionRecord) =>
  groupBy(
    objectsOf(record).filter(({ command }) => command !== undefined),
    ownFileOf,
  ),
);

export function requiresDiscovery(input: PageInput): string {
  return blocks(ofThisRun(input), ofEarlierRuns(input)) || NONE;
}

function ofEarlierRuns(input: PageInput): string | false {
  const { record, kept } = input;
  const files = new Set(kept.map(({ file }) => file));
  const waiting = [...files].flatMap((file) => waitingIn(record).get(file) ?? []);
  const items = waiting.map((object) =>
    blocks(`**${named(input, object)}** (${object.kind})`, codeBlock('sh', [object.command ?? ''])),
  );
  return (
    items.length > 0 &&
    blocks(
      'These are from earlier runs. Generate with their scope to get a `discover.sh` that looks for them.',
      foldedIfLong(items.length * 3, count(items.length, 'resource'), items.sort().join('\n\n')),
    )
  );
}

function ofThisRun(input: PageInput): string | false {
  const { plan, record, flags } = input;
  const objects = plan.objects.filter(({ verdict }) => verdict === 'needs-discovery');
  const isUnlisted = plan.estate.deployments.some(({ selection, incomplete }) => selection && incomplete.length > 0);
  if (!isUnlisted && plan.objects.every(({ verdict }) => verdict === 'ready')) return false;

  const commands = [
    './discover.sh ack-discovery',
    ['ack-adopt generate', shellWord(record.scanned), '--out . --discovered ack-discovery', ...flags].join(' '),
  ];
  return blocks(
    '`discover.sh` makes read-only AWS CLI calls and saves the replies. They supply identifiers, and the evidence ' +
      'that makes objects `ready`. It is many times faster if `python3` has a recent botocore.',
    codeBlock('sh', commands),
    flags.some((word) => word.endsWith('>')) &&
      'First replace each `<path>` or `<value>` with what this run was given.',
    '<details><summary>The least IAM policy that it needs</summary>',
    codeBlock('json', [JSON.stringify(discoveryPolicy(plan), null, 2)]),
    '</details>',
    objects.length === 0
      ? !isUnlisted && 'Every object is identified.'
      : foldedIfLong(
          objects.length * 3,
          count(objects.length, 'resource'),
          objects.map((object) => oneResource(object, input)).join('\n\n'),
        ),
  );
}

function oneResource(object: AckObject, input: PageInput): string {
  const { resource, kind, findings, command } = object;
  const blockers = findings.filter(({ verdict }) => verdict === 'needs-discovery');
  return blocks(
    `**${named(input, resource)}** (${kind.name}, ${place(resource.at)})`,
    bullets(blockers.map(findingText)),
    codeBlock('sh', [command]),
    object.candidates.length > 0 && candidates(object, input.plan),
  );
}

function candidates({ resource, candidates: keys }: AckObject, { estate }: Plan): string {
  const { id = '', root = '' } = estate.deployments.find((one) => one.id === resource.deployment) ?? {};
  const [section, entry] = id === root || id.includes('@') ? ['roots:', root] : ['deployments:', id];
  const address = JSON.stringify(resource.address);
  const choices = keys
    .slice(0, MOST_CANDIDATES_SHOWN)
    .map((key) => `      # ${address}: ${JSON.stringify(Object.fromEntries(key))}`);
  return blocks(
    `Discovery found ${count(keys.length, 'candidate')} and chose none. Add the right line to ${code('ack-adopt.yaml')}, without its \`#\`:`,
    codeBlock('yaml', [section, `  ${JSON.stringify(entry)}:`, '    identifiers:', ...choices]),
    section === 'roots:' && id !== root && SHARED_BY_WORKSPACES,
  );
}
