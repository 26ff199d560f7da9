import path from 'node:path';
import { distinct } from '../../model/collections.js';
import { formatSpan } from '../../model/span.js';
import { printableText } from '../../model/value.js';
import { blocks, bullets, code, codeBlock } from '../../text/markdown.js';
import { awsCommand, shellWord } from '../../text/shell.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import type { Handover, Source } from '../handover.js';
import { patchText } from '../patch/format.js';
import { Repository } from '../patch/repository.js';
import type { Release } from '../release.js';
import { withSavedFile } from '../saved-file.js';
import { autoDeleteWarnings, cdkStep, serverlessExtensions, serverlessWarnings } from './generators.js';
import { StackOrder } from './order.js';
import { retainList, unretainedIn } from './retain-list.js';
import { retainPatch } from './retain-patch.js';
import { saveScript } from './save-script.js';

const MOST_NAMED = 20;

/** How the stack gets its policies. */
interface RetainStep {
  readonly text: string;
  readonly files?: readonly FileToWrite[];
  readonly warnings?: readonly string[];
}

/** They come in an order in which the stacks can be deleted. */
export function stackHandovers(releases: readonly Release[], source: Source): Handover[] {
  const order = new StackOrder(source.plan.estate.deployments);
  const repository = new Repository(source.workspace);
  const byId = new Map(releases.map((release) => [release.root.id, release]));
  return order
    .sorted([...byId.keys()])
    .flatMap((id) => byId.get(id) ?? [])
    .map((release) => {
      const { root, stem, resources } = release;
      const region = printableText(resources[0]?.environment.region);
      const retain = retainStep(release, source, repository);
      const script = { path: `${stem}.save.sh`, content: saveScript(root.stack, region), executable: true };
      const deletion = awsCommand(['cloudformation', 'delete-stack', '--stack-name', root.stack ?? 'STACK'], region);
      const warnings = [...(retain.warnings ?? []), ...autoDeleteWarnings(release), ...samWarnings(release)];
      const steps = blocks(
        `**Retain.** ${retain.text}`,
        warnings.length > 0 && bullets(warnings),
        '**Check** what is really deployed. Run this in the scanned folder:',
        codeBlock('sh', checkCommands(release, source.out, script.path)),
        `**Delete** the stack, ${conditionsOf(release, order)}: ${code(deletion)}.`,
      );
      const list = { path: `${stem}.retain.txt`, content: retainList(release) };
      return { release, files: [list, ...(retain.files ?? []), script], steps };
    });
}

function retainStep(release: Release, { out }: Source, repository: Repository): RetainStep {
  const { root, stem } = release;
  const outline = root.stackOutline;
  if (outline?.madeBy === 'cdk') return { text: cdkStep() };
  if (outline?.madeBy === 'serverless') {
    const file = { path: `${stem}.extensions.txt`, content: serverlessExtensions(release) };
    const text = `Merge ${code(file.path)} into \`serverless.yml\`, and run \`serverless deploy\`.`;
    return { text, files: [file], warnings: serverlessWarnings(release) };
  }
  if (!outline || outline.sources.size === 0) {
    const text =
      `Its source was not scanned. Set both policies on all that ${code(`${stem}.retain.txt`)} lists, in the source ` +
      'or in the template that `aws cloudformation get-template` prints, and deploy that change alone.';
    return { text };
  }

  const { edits, byHand } = retainPatch(outline, repository);
  const warnings = byHand.length > 0 ? [`Set both policies by hand on ${named(byHand)}.`] : [];
  if (unretainedIn(release).some(({ isInSource, type }) => !isInSource && !type.endsWith('::Version'))) {
    warnings.push(
      'The deployed stack has resources that the source does not show. The check says if they are retained.',
    );
  }
  if (edits.length === 0)
    return { text: 'There is nothing to patch. Deploy the templates, if that is not done.', warnings };
  const file = `${stem}.patch`;
  const command = repository.applyCommand(path.posix.join(out, file), edits);
  const notes = [`Retains every resource of ${root.id}. Run this in the scanned folder:`, `  ${command}`];
  const text = blocks(
    'Apply the patch in the scanned folder, and deploy that change alone, with every nested template uploaded again. ' +
      'Deployments that share a template need it only once.',
    codeBlock('sh', [command]),
  );
  return { text, files: [{ path: file, content: patchText(notes, edits, repository) }], warnings };
}

function samWarnings({ root }: Release): string[] {
  return (root.stackOutline?.unretainable ?? []).map(
    ({ what, remedy, at }) => `SAM does not pass the policies on to ${what} (${code(formatSpan(at))}). ${remedy}`,
  );
}

function checkCommands({ root, released }: Release, out: string, script: string): string[] {
  const adopted = new Set(released.map(({ address }) => address));
  const doomed = distinct((root.stackOutline?.unretainable ?? []).flatMap(({ addresses }) => addresses));
  const allowed = doomed.filter((address) => !adopted.has(address)).map((one) => ` --allow-delete ${shellWord(one)}`);
  const save = `bash ${shellWord(path.posix.join(out, script))}${root.stack === undefined ? ' STACK' : ''}`;
  return withSavedFile(save, 'stack.json', (file) => [
    `ack-adopt check-stack ${shellWord(out)} --root ${shellWord(root.id)} --saved ${file}${allowed.join('')}`,
  ]);
}

function conditionsOf({ root }: Release, order: StackOrder): string {
  const importers = Array.from(
    order.importersOf(root.id),
    ([id, names]) => `${code(id)} (which imports ${named(distinct(names).map(code))})`,
  );
  const vague = distinct(order.vague).filter((id) => id !== root.id);
  return [
    'once the check passes and its objects are promoted',
    ...(importers.length > 0 ? [`and only after ${named(importers)}`] : []),
    ...(vague.length > 0 ? [`and perhaps after ${named(vague.map(code))}, whose imports are not all known`] : []),
  ].join(', ');
}

function named(items: readonly string[]): string {
  const more = items.length - MOST_NAMED;
  return items.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
