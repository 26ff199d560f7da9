import { remembered } from '../model/collections.js';
import type { AckObject, Plan } from '../plan/plan.js';
import { amountOf, blockerText, type RankedBlocker, rankBlockers, titleOf } from '../record/blockers.js';
import {
  type AdoptionRecord,
  isMoving,
  isObject,
  objectsOf,
  ownFileOf,
  type RecordedObject,
} from '../record/record.js';
import { count } from '../text/markdown.js';
import { shellWord } from '../text/shell.js';

// Every deployment's page asks these of the whole record.
const firstMoving = remembered((record: AdoptionRecord) => objectsOf(record).find(isMoving));
const stagesIn = remembered(
  (record: AdoptionRecord) =>
    new Map(objectsOf(record).map(({ service, kind, name, stage }) => [`${service}/${kind}/${name}`, stage])),
);

/** This run's blockers, the worst first. */
export function blockersIn(plan: Plan, record: AdoptionRecord): RankedBlocker[] {
  const held = openObjects(plan, record).map(({ resource, blockers }) => ({
    deployment: resource.deployment,
    blockers,
  }));
  return rankBlockers(held, plan.unread.inScope);
}

/** The one thing to do next. `script` is how the reader reaches `discover.sh`, and `results` the folder that it fills. */
export function nextStep(
  plan: Plan,
  record: AdoptionRecord,
  script = './discover.sh',
  results = script.replace(/discover\.sh$/, 'ack-discovery'),
): string {
  const unpulled = plan.diagnostics.find(({ code }) => code === 'state-not-pulled');
  if (unpulled?.remedy) return unpulled.remedy;
  const moving = firstMoving(record);
  if (moving) {
    return `Finish the move of ${ownFileOf(moving)}, by the steps in its warning. Nothing reconciles its resources until then.`;
  }
  const open = openObjects(plan, record);
  const [first] = blockersIn(plan, record);
  if (first) {
    const ready = open.filter(({ verdict }) => verdict === 'ready').length;
    const meanwhile = ready > 0 ? ` The ${count(ready, 'ready object')} can be applied meanwhile.` : '';
    return (first.kind === 'discovery' ? discoveryText(first, script, results, plan) : blockerText(first)) + meanwhile;
  }
  if (plan.diagnostics.some(({ severity }) => severity === 'error'))
    return 'Mend the errors in the input, and generate again.';
  if (!record.resources.some(isObject)) {
    const empty = plan.diagnostics.find(({ code }) => code === 'nothing-selected');
    return empty?.remedy ?? 'Nothing here can be adopted by ACK. The report says why.';
  }
  if (open.length === 0) {
    return 'This run has nothing to adopt. `ack-adopt status` says what is next for the earlier ones.';
  }
  if (open.some(({ verdict }) => verdict === 'needs-discovery')) {
    return 'Settle what the report lists under Requires Discovery. The rest can be applied meanwhile.';
  }
  if (record.gated && open.every(atStage('promoted', record))) {
    return 'Every object is promoted. Once `verify` shows that ACK holds them, follow Decommission the IaC in the report.';
  }
  return 'Meet the Prerequisites in the report, then follow its section Verify and roll back.';
}

/** A line for each blocker after the first. */
export function laterBlockers(blockers: readonly RankedBlocker[]): string[] {
  return blockers.slice(1).map((blocker) => `${titleOf(blocker)}: ${amountOf(blocker)}`);
}

function discoveryText(blocker: RankedBlocker, script: string, folder: string, { estate }: Plan): string {
  // Without them there may be nothing to read at all.
  const options = estate.deployments.some(({ selection }) => selection) ? 'the same options and ' : '';
  const results = shellWord(folder);
  return (
    `Run \`${shellWord(script)} ${results}\` with read-only AWS credentials, then generate again with ${options}` +
    `\`--discovered ${results}\`. The lack of it holds back ${amountOf(blocker)}.`
  );
}

function openObjects({ objects }: Plan, record: AdoptionRecord): AckObject[] {
  const isReleased = atStage('released', record);
  return objects.filter((object) => !isReleased(object));
}

function atStage(wanted: RecordedObject['stage'], record: AdoptionRecord): (object: AckObject) => boolean {
  const stages = stagesIn(record);
  return ({ kind, name }) => stages.get(`${kind.id}/${name}`) === wanted;
}
