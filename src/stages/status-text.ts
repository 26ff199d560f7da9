import path from 'node:path';
import { amountOf, type RankedBlocker, titleOf } from '../record/blockers.js';
import { count } from '../text/markdown.js';
import type { DeploymentStatus } from './status.js';

/** The tools leave out each blocker's steps. */
type ShownDeployment = Omit<DeploymentStatus, 'blockers'> & {
  readonly blockers: readonly Omit<RankedBlocker, 'steps'>[];
};

interface Shown {
  readonly gated: boolean;
  readonly deployments: readonly ShownDeployment[];
}

export function statusLines({ gated, deployments }: Shown): string[] {
  const hasSeveralFolders = new Set(deployments.map(({ scanned }) => scanned)).size > 1;
  return [
    gated
      ? 'The folder is gated: only promote makes an object writable.'
      : 'The folder is not gated: generate writes ready objects writable.',
    'The stages are those of the files. Only verify shows what a cluster has.',
    ...deployments.flatMap((status) => {
      const { scanned, deployment, blocker, blockers, next, meanwhile, unmanaged } = status;
      return [
        '',
        `${hasSeveralFolders ? path.posix.join(scanned, deployment) : deployment}: ${countsOf(status)}`,
        ...blockers.map((one) => `  ${titleOf(one)}: ${amountOf(one)}`),
        ...(blocker && blockers.length === 0
          ? [`  Blocks ${blocker.objects}, such as ${blocker.example}: ${blocker.reason}`]
          : []),
        ...(unmanaged > 0
          ? [
              `  Nothing manages ${count(unmanaged, 'released object')}. Check against AWS, and remove read-only by hand.`,
            ]
          : []),
        ...(next ? [`  Next: ${next.why}`, `    ${next.command}`] : []),
        ...(next || unmanaged > 0 ? [] : ['  Nothing is left to do.']),
        ...(meanwhile ? [`  Meanwhile: ${meanwhile.why}`, `    ${meanwhile.command}`] : []),
      ];
    }),
  ];
}

function countsOf({ stages, needsDiscovery, kept, outOfScope }: ShownDeployment): string {
  const others = [
    [needsDiscovery, 'waiting for discovery'],
    [kept, 'kept without a source'],
    [outOfScope, 'not yet in scope'],
  ] as const;
  return [
    Object.entries(stages)
      .map(([stage, objects]) => `${objects} ${stage}`)
      .join(', '),
    ...others.flatMap(([objects, label]) => (objects > 0 ? `${objects} ${label}` : [])),
  ].join('; ');
}
