import { groupBy } from '../../model/collections.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong } from '../../text/markdown.js';
import type { ManifestFile } from '../manifests.js';
import { NONE, type ReportInput } from './context.js';

const MOST_KINDS_IN_A_BOX = 6;

export function applyOrder({ manifests }: ReportInput): string {
  const waves = [
    ...groupBy(
      manifests.files.filter((file) => !file.isHeldBack),
      (file) => file.wave,
    ),
  ];
  if (waves.length === 0) return NONE;

  const boxes = waves.map(([wave, files]) => `  w${wave}["Wave ${wave}<br/>${contentsOf(files).join('<br/>')}"]`);
  const arrows = waves.length > 1 ? [`  ${waves.map(([wave]) => `w${wave}`).join(' --> ')}`] : [];
  const lists = waves.map(([wave, files]) =>
    blocks(
      `**Wave ${wave}**`,
      foldedIfLong(files.length, count(files.length, 'file'), bullets(files.map(({ path }) => code(path)))),
    ),
  );
  return blocks(
    'Each wave refers only to earlier ones. kro orders the members of an instance itself.',
    codeBlock('mermaid', ['flowchart LR', ...boxes, ...arrows]),
    ...lists,
    '### GitOps',
    '**Argo CD:** generate with `--sync-waves`. Each file then carries its wave and `Prune=false`.',
    '**Flux:** use one Kustomization for this folder, with pruning off. It retries instances until kro has made their CRDs.',
    codeBlock('yaml', FLUX),
  );
}

/** Only names of Kinds go into the picture, so no text from the IaC needs escaping for Mermaid. */
function contentsOf(files: readonly ManifestFile[]): string[] {
  const labelOf = ({ is, objects }: ManifestFile): string =>
    is === 'object' ? (objects[0]?.kind.name ?? is) : `kro ${is}`;
  const lines = Array.from(groupBy(files, labelOf), ([label, alike]) => `${alike.length} × ${label}`);
  const more = lines.length - MOST_KINDS_IN_A_BOX;
  return more > 0 ? [...lines.slice(0, MOST_KINDS_IN_A_BOX), `and ${count(more, 'more Kind')}`] : lines;
}

const FLUX = [
  'apiVersion: kustomize.toolkit.fluxcd.io/v1',
  'kind: Kustomization',
  'metadata:',
  '  name: ack-adoption',
  '  namespace: flux-system',
  'spec:',
  '  sourceRef: { kind: GitRepository, name: flux-system }',
  '  path: ./ack-adoption # this folder, in your repository',
  '  interval: 10m',
  '  retryInterval: 1m',
  '  prune: false',
];
