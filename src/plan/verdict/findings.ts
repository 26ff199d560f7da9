import { erasedWorstFirst, evidenceNeeded, harmOf, omissionClasses } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import { headOf } from '../../mapping/rules.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { addTo, remembered } from '../../model/collections.js';
import type { EvaluatedDeployment } from '../../model/estate.js';
import type { JsonObject } from '../../model/json.js';
import type { Reason, Value } from '../../model/value.js';
import type { Subject } from '../identify/subject.js';
import type { Finding, ObjectVerdict } from '../plan.js';
import type { Gap } from '../spec/printable.js';
import type { Settled } from '../spec/settle.js';
import type { CheckResults } from './checks.js';

/** Everything that bears on one object's verdict. */
interface Case {
  readonly subject: Subject;
  readonly root: EvaluatedDeployment | undefined;
  /** The key facts, and the region. */
  readonly key: ReadonlyMap<string, Value>;
  readonly region: Value;
  readonly settled: Settled;
  readonly spec: JsonObject;
  readonly gaps: readonly Gap[];
  readonly checks: CheckResults;
  /** By field: why resources elsewhere in the estate may also write to it. */
  readonly contested: ReadonlyMap<string, string>;
  /** Some root or file of the estate, perhaps another's, could not be read in full. */
  readonly hasBlindSpot: boolean;
  /** The addresses of other resources that name the same thing in AWS. */
  readonly rivals: readonly string[];
}

/** The one place where it is decided whether applying an object is safe. No finding means that it is. */
export function findingsFor(facts: Case): Finding[] {
  const blockers = [...existenceFindings(facts), ...identityFindings(facts)];
  const required = requiredFieldFindings(facts, blockers.length > 0);
  const reported = new Set([...blockers, ...required].flatMap(({ fields }) => fields));
  return [
    ...blockers,
    ...required,
    ...gapFindings(facts).filter(({ fields }) => !fields.some((field) => reported.has(field))),
    ...evidenceFindings(facts),
    ...holdFindings(facts),
  ];
}

export function verdictOf(findings: readonly Finding[]): ObjectVerdict {
  if (findings.some(({ verdict }) => verdict === 'needs-discovery')) return 'needs-discovery';
  return findings.length > 0 ? 'observe' : 'ready';
}

export function observe(message: string, remedy?: string, fields: readonly string[] = []): Finding {
  return { verdict: 'observe', fields, message, remedy };
}

function needsDiscovery(message: string, remedy: string, fields: readonly string[] = []): Finding {
  return { verdict: 'needs-discovery', fields, message, remedy };
}

function remedyFor(why: Reason): string {
  return why.remedy ?? RUN_DISCOVERY;
}

function existenceFindings({ subject: { resource, sighting, choices }, root }: Case): Finding[] {
  if (sighting?.is === 'missing') {
    const remedy = 'Check the name, account and region. If it was never deployed, there is nothing to adopt.';
    return [needsDiscovery('Discovery did not find it in AWS, so ACK would create it.', remedy)];
  }
  const { exists } = resource;
  // A placeholder for an undecidable loop may stand for several resources, so finding one settles nothing.
  if (exists.is === 'unknown' && (sighting?.is !== 'found' || resource.address.includes('[?]'))) {
    return [needsDiscovery(`Whether it exists is unknown, because ${exists.why.message}.`, remedyFor(exists.why))];
  }
  const isVouchedFor = resource.deployed || resource.physicalId || choices.identifiers.has(resource.address);
  if (root?.stateFiles.length && !isVouchedFor && sighting?.is !== 'found') {
    return [needsDiscovery('It is in the source but not in the state, so it may not be deployed.', RUN_DISCOVERY)];
  }
  return [];
}

function identityFindings({ subject: { kind, resource, candidates }, key }: Case): Finding[] {
  return [...key].flatMap(([fact, value]) => {
    if (value.is !== 'unknown' && !value.secret) return [];
    const why: Reason = value.is === 'unknown' ? value.why : { cause: 'secret', message: 'the source marks it secret' };
    const because = why.message.replace(`the ${fact} of ${resource.address}`, 'it');
    const message = `Its ${fact} is unknown, because ${because}. Without it ACK would create a second ${kind.name}.`;
    const remedy =
      candidates.length > 0
        ? `Discovery cannot tell which ${kind.name} it is: choose among the candidates in ack-adopt.yaml.`
        : remedyFor(why);
    const field = kind.facts[fact]?.spec;
    return [needsDiscovery(message, remedy, field === undefined ? [] : [headOf(field)])];
  });
}

function requiredFieldFindings({ subject: { kind }, spec, gaps }: Case, isUnidentified: boolean): Finding[] {
  const missing = (kind.crd.spec.required ?? []).filter((field) => !Object.hasOwn(spec, field));
  return missing.flatMap((field) => {
    if (isUnidentified && omissionClasses(kind).get(field) === 'identity') return [];
    const why = gaps.find(({ path }) => headOf(path) === field)?.why;
    const because = why?.message ?? 'the source does not give it';
    const message = `The CRD requires ${field}, which is unknown because ${because}.`;
    return [needsDiscovery(message, why ? remedyFor(why) : RUN_DISCOVERY, [field])];
  });
}

function gapFindings({ subject: { kind }, gaps }: Case): Finding[] {
  const firstByField = new Map(gaps.toReversed().map((gap) => [headOf(gap.path), gap]));
  return [...firstByField].toReversed().flatMap(([field, { path, why, isPointer }]) => {
    const omission = omissionClasses(kind).get(field);
    if (omission === 'ignored' && !isPointer) return [];
    const harm = omission === 'kept' || omission === 'ignored' ? '' : ` ACK would ${harmOf(kind, field)}.`;
    return [observe(`${path} is not settled, because ${why.message}.${harm}`, remedyFor(why), [field])];
  });
}

/** Every field that the controller would write to needs a witness that is good enough. */
function evidenceFindings(facts: Case): Finding[] {
  const { subject, settled } = facts;
  const { kind } = subject;
  const fieldsByProblem = new Map<Problem, string[]>();
  const distrust = reasonToDistrustSource(facts);

  for (const [field, omission] of omissionClasses(kind)) {
    const isHarmless = omission === 'identity' || omission === 'ignored' || omission === 'withheld';
    if (isHarmless || (omission === 'kept' && !settled.fields.has(field))) continue;
    const problem = omission === 'unclassified' ? UNCLASSIFIED : problemWith(field, facts, distrust);
    if (problem) addTo(fieldsByProblem, problem, field);
  }

  return [...fieldsByProblem].map(([problem, fields]) => findingOf(kind, problem, fields));
}

const findingsOfProblem = remembered((_: Problem) => new Map<string, Finding>());

/** The objects of a Kind mostly lack evidence for the same fields, and then share one finding. */
function findingOf(kind: Kind, problem: Problem, fields: readonly string[]): Finding {
  const findings = findingsOfProblem(problem);
  const id = `${kind.id} ${fields.join()}`;
  let finding = findings.get(id);
  if (!finding) {
    const harms = worstHarms(kind, fields);
    finding = observe(
      `${problem.lead}: ${fields.join(', ')}. If the manifest is wrong, ACK would ${harms}.`,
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

function problemWith(field: string, facts: Case, distrust: Problem | undefined): Problem | undefined {
  const { subject, settled, contested } = facts;
  const witness = settled.witnesses.get(field);
  if (witness === 'live' || witness === 'log') return undefined;

  const rival = contested.get(field);
  if (rival) return { lead: `${rival} may also write to`, remedy: RUN_DISCOVERY };
  if (settled.source.handedOver.has(field)) return HANDED_OVER;
  const needed = evidenceNeeded(subject.kind, field);
  if (needed === 'discovery') return ONLY_DISCOVERED;

  const isShared = needed === 'discovery-or-trust';
  if (witness === 'state' && !isShared) return undefined;
  if (!subject.choices.trustSource) return witness === 'source' ? NO_EVIDENCE : SHARED;
  return distrust ?? (isShared && facts.hasBlindSpot ? BLIND_SPOT : undefined);
}

function reasonToDistrustSource({ subject, root, settled }: Case): Problem | undefined {
  const [doubt] = [...subject.children.flatMap(({ resource }) => resource.doubts), ...(root?.incomplete ?? [])];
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

function holdFindings({ subject, settled, region, checks, rivals }: Case): Finding[] {
  const { kind, resource, choices, sighting } = subject;
  const findings = checks.holds.map((message) => observe(message));

  if (region.is === 'unknown' && !kind.foundInAnyRegion) {
    const message = `The region is unknown. In any other than its own, ACK would create a second ${kind.name}.`;
    findings.push(observe(message, remedyFor(region.why)));
  }
  if (sighting?.is === 'unanswered' && sighting.code) {
    findings.push(
      observe(`Discovery could not read it (${sighting.code}).`, 'Grant the permission, and run it again.'),
    );
  }

  const best = settled.live ? [settled.live] : [settled.state, settled.source];
  const leftovers = best.flatMap((account) => [...(account?.leftovers.values() ?? [])].flat());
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
  const unrecorded = subject.children.find(
    (child) => child.resource.deployment === resource.deployment && !child.resource.deployed,
  );
  if (unrecorded && settled.state && !settled.live) {
    const message = `${unrecorded.resource.address} is in the source but not in the state, so it may or may not be deployed.`;
    findings.push(observe(message, RUN_DISCOVERY));
  }

  if (checks.lacksAckTags) {
    const message = 'Adding its own tags would make ACK send a Modify call that applies at once.';
    findings.push(observe(message, "Add ACK's tags first, as the report shows, and discover again."));
  }
  if (rivals.length > 0) {
    const remedy = 'If they are in different accounts or regions, give each root its own in ack-adopt.yaml.';
    findings.push(
      observe(`${rivals.join(' and ')} names the same ${kind.name}, and may describe it differently.`, remedy),
    );
  }
  if (choices.observe) findings.push(observe('--observe keeps every object read-only.', 'Generate again without it.'));
  return findings;
}
