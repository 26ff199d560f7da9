import { posix } from 'node:path';
import { groupBy } from '../../model/collections.js';
import type { GitOps } from '../../model/gitops.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong } from '../../text/markdown.js';
import { toolFolder } from '../gitops/index.js';
import type { ManifestFile } from '../manifests.js';
import { NONE, type ReportInput } from './context.js';

const MOST_KINDS_IN_A_BOX = 6;

export function applyOrder({ manifests, record }: ReportInput): string {
  const waves = [...groupBy(manifests.files, (file) => file.wave)];
  if (waves.length === 0) return NONE;

  const boxes = waves.map(([wave, files]) => `  w${wave}["Wave ${wave}<br/>${contentsOf(files).join('<br/>')}"]`);
  const arrows = waves.length > 1 ? [`  ${waves.map(([wave]) => `w${wave}`).join(' --> ')}`] : [];
  const named = ({ path, isHeldBack }: ManifestFile): string => `${code(path)}${isHeldBack ? ', after discovery' : ''}`;
  const lists = waves.map(([wave, files]) => blocks(`**Wave ${wave}**`, bullets(files.map(named))));
  const { length } = manifests.files;
  return blocks(
    'Each wave refers only to earlier ones. Within a wave come IAM and KMS, then the network, data stores and compute. ' +
      'kro orders the members of an instance itself.',
    codeBlock('mermaid', ['flowchart LR', ...boxes, ...arrows]),
    foldedIfLong(length + waves.length * 3, count(length, 'file'), blocks(...lists)),
    '### GitOps',
    record.gitops ? handOver(record.gitops) : blocks(SET_UP, codeBlock('yaml', SETTINGS)),
  );
}

function handOver(gitops: GitOps): string {
  const folder = code(posix.join(gitops.path, toolFolder(gitops)));
  const how =
    gitops.tool === 'flux'
      ? `Add ${folder} to a kustomization that Flux applies, once. It needs Flux 2.5 or later.`
      : `Point an Application at ${folder}, once. If the folder binds accounts, let that part sync first.`;
  return `${how} Its objects apply the graphs before any instance, and prune ACK objects and instances only.`;
}

/** Only names of Kinds go into the picture, so no text from the IaC needs escaping for Mermaid. */
function contentsOf(files: readonly ManifestFile[]): string[] {
  const labelOf = ({ is, objects }: ManifestFile): string =>
    is === 'object' ? (objects[0]?.kind.name ?? is) : `kro ${is}`;
  const lines = Array.from(groupBy(files, labelOf), ([label, alike]) => `${alike.length} × ${label}`);
  const more = lines.length - MOST_KINDS_IN_A_BOX;
  return more > 0 ? [...lines.slice(0, MOST_KINDS_IN_A_BOX), `and ${count(more, 'more Kind')}`] : lines;
}

const SET_UP =
  'Add this to `ack-adopt.yaml` with your own values, and generate again. That writes the objects for Flux or Argo CD, ' +
  'and makes each step a commit. Graphs need a Kustomization of their own, which those with instances name in ' +
  '`dependsOn`: Flux applies nothing while one object fails its dry run.';

const SETTINGS = [
  'gitops:',
  '  tool: flux # or argocd',
  '  path: <the output folder, from the top of its repository>',
  '  source: <the name of its GitRepository> # for argocd, repository: <its URL>',
];
