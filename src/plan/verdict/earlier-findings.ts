import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { specDigestOf } from '../earlier.js';
import type { Finding } from '../plan.js';
import { type Case, observe } from './case.js';

/** What earlier runs know against this one's spec. Discovery settles it. */
export function earlierFindings({ subject, settled, spec, earlier }: Case): Finding[] {
  if (!earlier || settled.live) return [];
  const findings: Finding[] = [];

  // An identifier that is only remembered vouches for the spec that it was last confirmed with, and for no other.
  if (subject.remembered?.key && earlier.confirmedSpec !== specDigestOf(spec)) {
    const message = `Only an earlier run gives its identifier, and the IaC may have replaced the ${subject.kind.name} since.`;
    findings.push({ ...observe(message, RUN_DISCOVERY), because: 'unconfirmed' });
  }
  if (earlier.absentChildren.length > 0) {
    const message = `The code no longer gives ${earlier.absentChildren.join(', ')}, which may still be in AWS, and ACK would remove what that sets.`;
    findings.push(observe(message, RUN_DISCOVERY));
  }
  return findings;
}
