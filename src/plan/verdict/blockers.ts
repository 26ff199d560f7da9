import { asClause, type Blocker, DISCOVERY } from '../../model/blocker.js';
import { remembered } from '../../model/collections.js';
import { locatedMessage } from '../../model/span.js';
import type { Reason } from '../../model/value.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { Finding } from '../plan.js';
import type { Judged } from './judge.js';

/** By resource id, the root causes that keep each object from being `ready`. What is left is for a person to decide. */
export function blockersOf(
  judged: readonly Judged[],
  { deployments }: Survey,
  wasRead: (subject: Subject) => boolean,
): Map<string, readonly Blocker[]> {
  const byId = new Map(judged.map((one) => [one.selected.subject.resource.id, one]));
  const found = new Map<string, readonly Blocker[]>();

  const ofAll = remembered((ids: readonly string[]) => withoutRepeats(ids.flatMap(ofOne)));
  function ofOne(id: string): readonly Blocker[] {
    const one = byId.get(id);
    if (!one || found.has(id)) return found.get(id) ?? [];
    // This stands while the answer is worked out, so that a cycle ends.
    found.set(id, []);
    const mayDiscover = isOpenToDiscovery(one.selected.subject, one, wasRead(one.selected.subject));
    const hasState = Boolean(deployments.get(one.selected.subject.resource.deployment)?.stateFiles.length);
    const all = one.findings.flatMap((finding) => {
      if (finding.why?.waitsFor) return ofAll(finding.why.waitsFor);
      const blocker = finding.why && blockerBehind(finding.why);
      // The state that was given lacks the value, which leaves discovery.
      if (blocker?.kind === 'state' && hasState) return mayDiscover ? DISCOVERY : [];
      return blocker ?? (mayDiscover && asksForDiscovery(finding) ? DISCOVERY : []);
    });
    // A shared namespace neither waits for another blocker nor hides one.
    const isShared = ({ kind }: Blocker): boolean => kind === 'namespace';
    const causes = withoutRepeats(all);
    const blockers = [...deepest(causes.filter((cause) => !isShared(cause))), ...causes.filter(isShared)];
    found.set(id, blockers);
    return blockers;
  }

  for (const id of byId.keys()) ofOne(id);
  return found;
}

/** Discovery reads what the code names, so it waits for the code's inputs. It tells the account and the stack itself. */
function deepest(blockers: readonly Blocker[]): readonly Blocker[] {
  const inputs = blockers.filter(({ kind }) => kind !== 'discovery' && kind !== 'environment');
  if (inputs.length > 0) return inputs;
  return blockers.includes(DISCOVERY) ? [DISCOVERY] : blockers;
}

function blockerBehind({ blocker, cause, message, remedy, at }: Reason): Blocker | undefined {
  if (blocker || remedy === undefined || namesDiscovery(remedy)) return blocker;
  const rest = { cause: asClause(message), remedy };
  if (cause === 'input') return { kind: 'variable', ...rest };
  if (cause === 'error') return { kind: 'error', cause: asClause(locatedMessage({ message, at })), remedy };
  if (cause === 'environment') return { kind: 'environment', ...rest };
  return remedy.includes('--state') ? { kind: 'state', ...rest } : undefined;
}

/** Another run of the script is no step forward once it has found the resource, missed it or been refused. */
function isOpenToDiscovery({ discovered, candidates }: Subject, { selected }: Judged, hasDiscovered: boolean): boolean {
  if (selected.settled.live || candidates?.length) return false;
  return discovered ? discovered.is === 'unanswered' && !discovered.code : !hasDiscovered;
}

/** A Kind's hold has no remedy of its own, and most end with discovery. */
function asksForDiscovery({ remedy }: Finding): boolean {
  return remedy === undefined || namesDiscovery(remedy);
}

function namesDiscovery(remedy: string): boolean {
  return remedy.includes('discover.sh');
}

function withoutRepeats(blockers: readonly Blocker[]): Blocker[] {
  return [...new Map(blockers.map((one) => [`${one.kind} ${one.cause}`, one])).values()];
}
