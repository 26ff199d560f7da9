import path from 'node:path';
import type { DeploymentStatus, Status } from './status.js';

export function statusLines({ gated, deployments }: Status): string[] {
  const hasSeveralFolders = new Set(deployments.map(({ scanned }) => scanned)).size > 1;
  return [
    gated
      ? 'The folder is gated: only promote makes an object writable.'
      : 'The folder is not gated: generate writes ready objects writable.',
    ...deployments.flatMap((status) => {
      const { scanned, deployment, blocker, next } = status;
      return [
        '',
        `${hasSeveralFolders ? path.posix.join(scanned, deployment) : deployment}: ${countsOf(status)}`,
        ...(blocker ? [`  Blocks ${blocker.objects}, such as ${blocker.example}: ${blocker.reason}`] : []),
        ...(next ? [`  Next: ${next.why}`, `    ${next.command}`] : ['  Nothing is left to do.']),
      ];
    }),
  ];
}

function countsOf({ stages, needsDiscovery, kept, outOfScope }: DeploymentStatus): string {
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
