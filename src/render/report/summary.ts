import { SERVICES } from '../../kinds/index.js';
import { besideItsPlace } from '../../model/span.js';
import type { AckObject, Verdict } from '../../plan/plan.js';
import { amountOf, type RankedBlocker, titleOf } from '../../record/blockers.js';
import { firstOf } from '../../text/first-of.js';
import { blocks, bullets, code, count, foldedIfLong, plain, table } from '../../text/markdown.js';
import { totalsOf, VERDICTS } from '../inventory.js';
import { blockersIn, nextStep } from '../next-step.js';
import { named, type PageInput, place } from './context.js';

const MEANINGS: Readonly<Record<Verdict, string>> = {
  ready: "Applying it changes nothing in AWS but ACK's own tags.",
  observe: 'Identified, but not shown to be safe. Its manifest is read-only.',
  'needs-discovery': 'Its identifier, a required field or its existence is unknown. Not to be applied.',
  folded: "Lives in another object's spec.",
  skipped: 'Stays where it is.',
};

const THE_WAY =
  'The whole way: [discover](#requires-discovery), [prepare the cluster](#prerequisites), ' +
  '[observe and promote](#verify-and-roll-back), [release](#decommission-the-iac).';

export function summary(input: PageInput): string {
  const { plan, diagnostics } = input;
  const totals = totalsOf(plan.entries);
  const rows = VERDICTS.map((verdict) => [code(verdict), String(totals[verdict]), MEANINGS[verdict]]);
  const problems = diagnostics.filter(({ severity }) => severity !== 'note');
  const problemRows = problems.map(({ severity, at, message, remedy }) => [
    severity,
    place(at),
    plain([besideItsPlace({ message, at }), remedy].join(' ').trim()),
  ]);
  const gaps = plan.estate.deployments
    .filter(({ id }) => id === (input.deployment ?? id))
    .flatMap(({ id, incomplete }) => incomplete.map((why) => `${code(id)}: ${plain(why)}`));
  const risks = selfHostingRisks(input);
  const verdicts = table(
    ['Verdict', 'Resources', 'Meaning'],
    [...rows, ['**Total**', `**${plan.entries.length}**`, '']],
  );
  const next = blocks(`**Next step:** ${plain(nextStep(plan, input.record))}`, plan.objects.length > 0 && THE_WAY);

  return blocks(
    ...(input.deployment === undefined ? [verdicts, next] : [next, verdicts]),
    `Run the commands on this page from the folder ${input.deployment === undefined ? 'that holds it' : 'above, which holds `adoption.json`'}.`,
    blockerTable(blockersIn(plan, input.record)),
    gaps.length > 0 && blocks('**The inventory is incomplete.**', foldedIfLong(gaps.length, 'Why', bullets(gaps))),
    risks.length > 0 && blocks(SELF_HOSTING, foldedIfLong(risks.length, count(risks.length, 'object'), bullets(risks))),
    problems.length > 0 &&
      blocks(
        '**Problems in the input**',
        foldedIfLong(
          problems.length,
          count(problems.length, 'problem'),
          table(['Severity', 'Where', 'Problem'], problemRows),
        ),
      ),
  );
}

function blockerTable(blockers: readonly RankedBlocker[]): string | false {
  const rows = blockers.flatMap((blocker) =>
    blocker.steps.map((step) =>
      [titleOf(blocker), amountOf(step), step.deployments.join(', '), firstOf(step.causes, '; '), step.remedy].map(
        plain,
      ),
    ),
  );
  const body = table(['Blocker', 'Holds back', 'In', 'Cause', 'Remedy'], rows);
  return (
    (rows.length > 1 || blockers.some(({ steps }) => steps.some(({ deployments }) => deployments.length > 1))) &&
    blocks('**Blockers, the worst first**', foldedIfLong(rows.length, count(rows.length, 'step'), body))
  );
}

const SELF_HOSTING =
  '**ACK itself may run on these.** A wrong write could cut the controller off from the means to undo it. ' +
  'Adopt them last and one at a time, or from another cluster.';

const SERVICES_BY_NAME = new Map(SERVICES.map((service) => [service.name, service]));

/** Clusters and their parts, the roles that pods and clusters assume, and the network that clusters stand on. */
function selfHostingRisks(input: PageInput): string[] {
  const { objects } = input.plan;
  const byId = new Map(objects.map((object) => [object.resource.id, object]));
  const atRisk = new Set(objects.filter(isPartOfCluster));
  for (const object of atRisk) {
    for (const id of [...object.dependsOn, ...object.awaits]) {
      const need = byId.get(id);
      if (need && SERVICES_BY_NAME.get(need.kind.service)?.underliesClusters) atRisk.add(need);
    }
  }
  return objects
    .filter((object) => atRisk.has(object))
    .map(({ kind, resource }) => `${kind.name} ${named(input, resource)}`);
}

function isPartOfCluster({ kind, spec }: AckObject): boolean {
  return SERVICES_BY_NAME.get(kind.service)?.isPartOfCluster?.(kind.name, spec) ?? false;
}
