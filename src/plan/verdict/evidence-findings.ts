import { erasedWorstFirst, evidenceNeeded, harmOf, omissionClasses } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import { headOf } from '../../mapping/rules.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { addTo, remembered } from '../../model/collections.js';
import type { Finding } from '../plan.js';
import type { OtherWriters } from '../writers/other-writers.js';
import { type Case, observe, unsettled } from './case.js';

/** The places in the spec that a manifest cannot fill. */
export function gapFindings({ subject: { kind }, gaps, writers }: Case): Finding[] {
  const firstByField = new Map(gaps.toReversed().map((gap) => [headOf(gap.path), gap]));
  return [...firstByField].toReversed().flatMap(([field, { path, why, isPointer }]) => {
    const omission = omissionClasses(kind).get(field);
    if ((omission === 'ignored' || isDriftIgnored(field, writers)) && !isPointer) return [];
    const harm = omission === 'kept' || omission === 'ignored' ? '' : `ACK would ${harmOf(kind, field)}: `;
    return [unsettled('observe', `${harm}${path} is not settled, because ${why.message}.`, why, [field])];
  });
}

/** The controller takes such a field from AWS, whatever the manifest says. */
function isDriftIgnored(field: string, { shared }: OtherWriters): boolean {
  return shared.some(({ path, outcome }) => path === field && outcome === 'drift-ignored');
}

/** Every field that the controller would write to needs a witness that is good enough. */
export function evidenceFindings(facts: Case): Finding[] {
  const { subject, settled } = facts;
  const { kind } = subject;
  const fieldsByProblem = new Map<Problem, string[]>();
  const distrust = reasonToDistrustSource(facts);

  for (const [field, omission] of omissionClasses(kind)) {
    if (omission === 'identity' && isNameInDoubt(field, facts)) addTo(fieldsByProblem, OTHER_NAME, field);
    const isHarmless = ['identity', 'ignored', 'withheld'].includes(omission) || isDriftIgnored(field, facts.writers);
    if (isHarmless || (omission === 'kept' && !settled.fields.has(field))) continue;
    const problem = omission === 'unclassified' ? UNCLASSIFIED : problemWith(field, facts, distrust);
    if (problem) addTo(fieldsByProblem, problem, field);
  }

  if (fieldsByProblem.size === 0) return existenceFindings(facts, distrust);
  return [...fieldsByProblem].map(([problem, fields]) => findingOf(kind, problem, fields));
}

/** An object with nothing to overwrite, such as one that has only a name, could still be created. */
function existenceFindings({ subject, settled }: Case, distrust: Problem | undefined): Finding[] {
  const isSeen = settled.live || settled.state || [...settled.witnesses.values()].includes('log');
  const problem = subject.choices.trustSource ? distrust : NO_EVIDENCE;
  if (isSeen || !problem) return [];
  return [observe('Only the source says that it is deployed, and ACK would create it if it is not.', problem.remedy)];
}

/** A source that ignores changes to the name may have been deployed under another. */
function isNameInDoubt(field: string, { subject: { kind, given }, settled, writers }: Case): boolean {
  if (!writers.untracked.has(field) || settled.witnesses.get(field) !== 'source' || settled.live) return false;
  return kind.identity.key.some((fact) => kind.facts[fact]?.spec === field && !given.has(fact));
}

const findingsOfProblem = remembered((_: Problem) => new Map<string, Finding>());

/** The objects of a Kind mostly lack evidence for the same fields, and then share one finding. */
function findingOf(kind: Kind, problem: Problem, fields: readonly string[]): Finding {
  const findings = findingsOfProblem(problem);
  const id = `${kind.id} ${fields.join()}`;
  let finding = findings.get(id);
  if (!finding) {
    const harms = problem.harm ?? worstHarms(kind, fields);
    finding = observe(
      `ACK would ${harms}, if the manifest is wrong. ${problem.lead}: ${fields.join(', ')}.`,
      problem.remedy,
      fields,
    );
    findings.set(id, finding);
  }
  return finding;
}

const MOST_HARMS_NAMED = 3;

/** A Kind lists what omission erases with the worst first. */
function worstHarms(kind: Kind, fields: readonly string[]): string {
  const erased = fields.filter((field) => omissionClasses(kind).get(field) === 'erased');
  const ranked = new Set([...erasedWorstFirst(kind).filter((field) => erased.includes(field)), ...erased]);
  const harms = (ranked.size > 0 ? [...ranked] : fields.slice(0, 1)).map((field) => harmOf(kind, field));
  return [...harms.slice(0, MOST_HARMS_NAMED), ...(harms.length > MOST_HARMS_NAMED ? ['and more'] : [])].join('; ');
}

interface Problem {
  readonly lead: string;
  readonly remedy: string;
  /** What ACK would do, if not what it does to those fields. */
  readonly harm?: string;
}

const UNCLASSIFIED: Problem = {
  lead: 'What the controller does with these fields is not known',
  remedy: 'Keep it read-only, and report this as a bug.',
};
const NO_EVIDENCE: Problem = {
  lead: 'No evidence shows the deployed value of',
  remedy: `${RUN_DISCOVERY} If the code is all that is deployed, pass --trust-source instead.`,
};
const SHARED: Problem = {
  lead: 'State is only as fresh as its last refresh, and others also write to',
  remedy: NO_EVIDENCE.remedy,
};
const ONLY_DISCOVERED: Problem = { lead: 'Only AWS can give the exact, current value of', remedy: RUN_DISCOVERY };
const BLIND_SPOT: Problem = {
  lead: 'Part of the scanned code could not be read, and may also write to',
  remedy: `Settle the problems at the top of the report. Or else: ${RUN_DISCOVERY}`,
};
const HANDED_OVER: Problem = { lead: 'The source ignores changes to', remedy: RUN_DISCOVERY };
const OTHER_NAME: Problem = { ...HANDED_OVER, harm: 'create a second resource' };

function problemWith(field: string, facts: Case, distrust: Problem | undefined): Problem | undefined {
  const { subject, settled, contested, writers } = facts;
  const witness = settled.witnesses.get(field);
  if (witness === 'live' || witness === 'log') return undefined;

  const rival = contested.get(field);
  if (rival) return { lead: `${rival} may also write to`, remedy: RUN_DISCOVERY };
  const hasOtherWriter = writers.shared.some(({ path }) => headOf(path) === field);
  if (writers.untracked.has(field) && !hasOtherWriter) return HANDED_OVER;
  const needed = evidenceNeeded(subject.kind, field);
  if (needed === 'discovery') return ONLY_DISCOVERED;

  const isShared = needed === 'discovery-or-trust' || hasOtherWriter;
  if (witness === 'state' && !isShared) return undefined;
  if (!subject.choices.trustSource) return witness === 'source' ? NO_EVIDENCE : SHARED;
  return distrust ?? (isShared && facts.hasBlindSpot ? BLIND_SPOT : undefined);
}

function reasonToDistrustSource({ children, deployment, settled }: Case): Problem | undefined {
  const [doubt] = [...children.flatMap(({ resource }) => resource.doubts), ...(deployment?.incomplete ?? [])];
  if (doubt) {
    return {
      lead: `The source is not the whole truth (${doubt.replace(/\.$/, '')}), so unsettled are`,
      remedy: RUN_DISCOVERY,
    };
  }
  if (settled.live) {
    return { lead: 'Discovery did not show', remedy: 'Run discover.sh again, with the permissions it lacked.' };
  }
  return undefined;
}
