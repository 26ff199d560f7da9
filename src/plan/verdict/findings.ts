import type { Finding, ObjectVerdict } from '../plan.js';
import { type Case, observe } from './case.js';
import { earlierFindings } from './earlier-findings.js';
import { evidenceFindings, gapFindings } from './evidence-findings.js';
import { holdFindings } from './hold-findings.js';
import { blockingFindings } from './identity-findings.js';
import { contradictionFindings, misspeltFindings, unreadInputFindings } from './input-findings.js';
import { writerFindings } from './writer-findings.js';

/** The one place where it is decided whether applying an object is safe. No finding means that it is. */
export function findingsFor(facts: Case): Finding[] {
  const blocking = blockingFindings(facts);
  const reported = new Set(blocking.flatMap(({ fields }) => fields));
  return [
    ...unreadInputFindings(facts),
    ...blocking,
    ...contradictionFindings(facts),
    ...misspeltFindings(facts),
    ...gapFindings(facts).filter(({ fields }) => !fields.some((field) => reported.has(field))),
    ...writerFindings(facts),
    ...facts.doubts,
    ...evidenceFindings(facts),
    ...holdFindings(facts),
    ...newFieldFindings(facts),
    ...earlierFindings(facts),
  ];
}

function newFieldFindings({ newFields }: Case): Finding[] {
  if (newFields.length === 0) return [];
  const message = `The cluster's CRD has fields that this release does not know, and ACK may reset them: ${newFields.join(', ')}.`;
  return [observe(message, 'Generate with a newer ack-adopt, or run the controller version under Prerequisites.')];
}

export function verdictOf(findings: readonly Finding[]): ObjectVerdict {
  if (findings.some(({ verdict }) => verdict === 'needs-discovery')) return 'needs-discovery';
  return findings.length > 0 ? 'observe' : 'ready';
}
