import { declaredFields } from '../../mapping/fields.js';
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

export function contradictionFindings({ contradiction }: Case): Finding[] {
  if (contradiction === undefined) return [];
  const message = `The identifier in ack-adopt.yaml ${contradiction}. ACK might overwrite another resource, or create one.`;
  return [observe(message, 'Correct or remove the identifier. If it is right, run discover.sh to confirm it.')];
}

const SPELLINGS = { number: /^\d+$/, boolean: /^(true|false)$/i };

/** A CRD that keeps a number or a flag as text accepts any text, so nothing else would refuse it. */
export function misspeltFindings({ subject: { kind }, spec }: Case): Finding[] {
  return [...declaredFields(kind)].flatMap(([field, { spells }]) => {
    const text = spec[field];
    if (!spells || typeof text !== 'string' || text === '' || SPELLINGS[spells].test(text)) return [];
    const message = `${field} is not ${spells === 'number' ? 'a whole number' : 'true or false'}, so it cannot be what is deployed.`;
    return [observe(message, 'Correct it, or the variable that gives it.', [field])];
  });
}
