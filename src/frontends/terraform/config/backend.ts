import type { Block } from '../syntax/tree.js';
import type { ModuleConfig } from './module.js';

/** The `backend` or `cloud` block that holds. A later one overrides an earlier. */
export function backendBlockOf(config: ModuleConfig | undefined): Block | undefined {
  return config?.settings
    .flatMap(({ body }) => body.blocks)
    .findLast(({ type }) => type === 'cloud' || type === 'backend');
}
