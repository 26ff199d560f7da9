import type { Finding } from '../plan.js';
import { type Case, observe } from './case.js';

/** Discovery cannot settle this: it may have found another environment's resource, under the name that a default gives. */
export function unreadInputFindings({ deployment }: Case): Finding[] {
  const [error] = deployment?.unreadInputs ?? [];
  if (!error) return [];
  const { message, remedy = 'Correct it.' } = error;
  const why = { cause: 'error', message, remedy } as const;
  return [{ ...observe(`An input of its deployment was not read: ${message}`, error.remedy), why }];
}
