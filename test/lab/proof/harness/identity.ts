import type { Pair } from './cluster.js';

/** Whether the object stands for the resource that the IaC tool recorded, by its id or its ARN. */
export function holdsId({ resource, live }: Pair, deployed: readonly string[]): boolean {
  const { conditions: _conditions, ...status } = live?.status ?? {};
  const arn = status.ackResourceMetadata?.arn;
  // The spec is what we wrote. It counts only where the controller looks the resource up by it.
  const held = textsIn(resource.adoptionFields ? status : [status, live?.spec]);
  const isHeld = (id: string): boolean =>
    held.some((text) => text === id || text.endsWith(`/${id}`) || text.endsWith(`:${id}`));

  const [id = '', deployedArn] = deployed;
  if (arn && deployedArn) return arn === deployedArn || isHeld(id);
  // A compound id, such as `cluster:nodegroup`.
  return isHeld(id) || id.split(/[:|,/]/).every(isHeld);
}

function textsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  return typeof json === 'object' && json !== null ? Object.values(json).flatMap(textsIn) : [];
}
