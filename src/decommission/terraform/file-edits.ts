import { posix } from 'node:path';
import { digestOf } from '../../model/digest.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type FileEdit, inOrder, spliced } from '../patch/edit.js';
import type { Repository } from '../patch/repository.js';
import { type CodeFile, Obstacle } from './code-file.js';
import type { Draft, Placed } from './draft.js';
import type { SecretLines } from './secret-lines.js';

export const RELEASED_FILE = 'released.tf';
const RELEASED_HEADER = [
  '# ACK manages these now. The blocks below forget them without destroying them, and need Terraform 1.7 or',
  '# OpenTofu 1.10, or later. Delete them only once every state of this root has applied them.',
].join('\n');
const LEGAL_NOTICE = /^(LICEN[CS]E|NOTICE|COPYING)(\.\w+)?$/;

interface Context {
  readonly workspace: Workspace;
  readonly repository: Repository;
  readonly secrets: SecretLines;
}

/** The comment that starts a patch's blocks in the root, and so shows that it has been applied. */
export function markOf({ blocks }: Draft): string {
  return `# Release ${digestOf(blocks.join()).slice(-12)}`;
}

/** What a finished draft does to each file. Throws an `Obstacle`. */
export function fileEditsOf(draft: Draft, context: Context): FileEdit[] {
  const { placed, blocks } = draft;
  const [root] = placed;
  const text = `${markOf(draft)}\n${blocks.join('\n\n')}`;
  const earlier = root?.files.find(({ name }) => name === RELEASED_FILE);
  earlier?.append(text);
  const created = newFile(posix.join(root?.to ?? '', RELEASED_FILE), `${RELEASED_HEADER}\n\n${text}\n`);
  return [
    ...placed.flatMap((one) => [
      ...one.files.flatMap((file) => editOf(file, one, context) ?? []),
      ...notices(one, context),
    ]),
    ...(earlier ? [] : [created]),
  ];
}

function editOf(code: CodeFile, { to, as }: Placed, { repository, secrets }: Context): FileEdit | undefined {
  const { path, splices } = code;
  if (path === undefined || (splices.length === 0 && as !== 'copy')) return undefined;
  const file = posix.join(to, code.name);
  const from = repository.targetOf(path);
  const { text } = code;
  const secretLines = splices.length > 0 || !repository.holds(from) ? secrets.in(text.before, code.body) : undefined;
  if (repository.holds(from)) return { file, from, ...text, splices, secretLines };

  // Git copies nothing from outside the repository, so the patch has to hold the whole text.
  const [secretLine] = secretLines ?? [];
  if (secretLine === undefined) return newFile(file, spliced(text.before, inOrder(splices)));
  throw new Obstacle(
    `${path} must be copied from outside the repository, and line ${secretLine} may hold a secret. Copy its module by hand.`,
  );
}

/** The licence of a module goes with its copy. */
function notices({ from, to, as }: Placed, { workspace, repository }: Context): FileEdit[] {
  const names = as === 'copy' ? (workspace.list(from) ?? []).filter((name) => LEGAL_NOTICE.test(name)) : [];
  return names.flatMap((name) => {
    const original = repository.targetOf(posix.join(from, name));
    const isThere = workspace.hasFile(original) && repository.holds(original);
    return isThere ? { file: posix.join(to, name), from: original, before: '', splices: [] } : [];
  });
}

export function newFile(file: string, text: string): FileEdit {
  return { file, from: undefined, before: '', splices: [{ start: 0, end: 0, text }] };
}
