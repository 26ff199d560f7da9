import { RUN_DISCOVERY } from '../../model/aws-call.js';
import type { Finding } from '../plan.js';
import { type Case, observe, unsettled } from './case.js';

/** What keeps the object read-only whatever the evidence for its fields. */
export function holdFindings({ subject, settled, region, checks, children, duplicates }: Case): Finding[] {
  const { kind, resource, choices, discovered } = subject;
  const findings = checks.holds.map((message) => observe(message));

  findings.push(...(resource.holds ?? []).map(({ reason, remedy }) => observe(reason, remedy)));
  for (const { address, holds = [] } of children.map((child) => child.resource)) {
    findings.push(...holds.map(({ reason, remedy }) => observe(`${address} is part of it. ${reason}`, remedy)));
  }
  if (region.is === 'unknown' && !kind.foundInAnyRegion) {
    const message = `The region is unknown. In any other than its own, ACK would create a second ${kind.name}.`;
    findings.push(unsettled('observe', message, region.why));
  }
  if (discovered?.is === 'unanswered' && discovered.code) {
    findings.push(
      observe(`Discovery could not read it (${discovered.code}).`, 'Grant the permission, and run it again.'),
    );
  }

  const best = settled.live ? [settled.live] : [settled.state, settled.source];
  const leftovers = best.flatMap((view) => [...(view?.leftovers.values() ?? [])].flat());
  for (const setting of new Set(leftovers.filter(({ is }) => is === 'cannotExpress').map(({ reason }) => reason))) {
    findings.push(observe(`ACK cannot express ${setting}, and an update would erase that.`, 'Keep it in the IaC.'));
  }
  const unrecognised = leftovers.filter(({ is }) => is === 'unrecognised').map(({ attribute }) => attribute);
  if (unrecognised.length > 0) {
    const message = `These attributes are not mapped, and ACK might reset what they set: ${unrecognised.join(', ')}.`;
    findings.push(observe(message, RUN_DISCOVERY));
  }
  if (!settled.live) {
    findings.push(
      ...resource.doubts.map((doubt) =>
        observe(`The source cannot be relied on: ${doubt.replace(/\.?$/, '.')}`, RUN_DISCOVERY),
      ),
    );
  }

  // The state may be older than the child, and then the manifest would lack what the child set.
  const unrecorded = children.find(
    (child) => child.resource.deployment === resource.deployment && !child.resource.deployed,
  );
  if (unrecorded && settled.state && !settled.live) {
    const message = `${unrecorded.resource.address} is in the source but not in the state, so it may or may not be deployed.`;
    findings.push(observe(message, RUN_DISCOVERY));
  }

  const [doubt, because] = [resource.selected?.doubt, 'may-be-managed'] as const;
  if (doubt) findings.push({ ...observe(doubt, RUN_DISCOVERY), because });
  if (subject.mayBeDeclared) findings.push({ ...observe(subject.mayBeDeclared, 'Settle that first.'), because });

  if (checks.lacksAckTags) {
    const message = 'Adding its own tags would make ACK send a Modify call that applies at once.';
    findings.push(observe(message, "Add ACK's tags first, as the report shows, and discover again."));
  }
  if (duplicates.length > 0) {
    const names = duplicates.map(({ address, at }) => `${address} (${at.file})`);
    const remedy = 'If they are in different accounts or regions, give each root its own in ack-adopt.yaml.';
    findings.push(
      observe(`${names.join(' and ')} names the same ${kind.name}, and may describe it differently.`, remedy),
    );
  }
  if (choices.observe) {
    const finding = observe('--observe keeps every object read-only.', 'Generate again without it.');
    findings.push({ ...finding, because: 'requested' });
  }
  return findings;
}
