import { BLOCKER_KINDS, type Blocker, type BlockerKind, type UnreadPart } from '../model/blocker.js';
import { groupBy } from '../model/collections.js';
import { compareText } from '../model/json.js';
import { firstOf } from '../text/first-of.js';
import { count } from '../text/markdown.js';

/** An object that is not `ready`, from a plan or from the record. */
export interface Held {
  readonly deployment: string;
  readonly blockers?: readonly Blocker[];
}

interface Tally {
  /** The known resources that it holds back. One may wait for several things. */
  readonly resources: number;
  /** The modules, templates and files whose resources are not even known. */
  readonly unread: number;
}

/** What one remedy removes. */
export interface Step extends Tally {
  readonly remedy: string;
  readonly deployments: readonly string[];
  readonly causes: readonly string[];
}

/** All the blockers of one kind. */
export interface RankedBlocker extends Tally {
  readonly kind: BlockerKind;
  readonly steps: readonly Step[];
}

interface Occurrence extends Blocker {
  readonly deployment: string;
  /** Absent for a part that was not read. */
  readonly held?: Held;
}

/** What holds back the most comes first. Unread code may hold any number, and no later step covers it, so it leads. */
export function rankBlockers(objects: readonly Held[], unread: readonly UnreadPart[]): RankedBlocker[] {
  const occurrences: Occurrence[] = [
    ...unread,
    ...objects.flatMap((held) =>
      (held.blockers ?? []).map((blocker) => ({ ...blocker, deployment: held.deployment, held })),
    ),
  ];
  const byKind = groupBy(occurrences, ({ kind }) => kind);
  return BLOCKER_KINDS.flatMap((kind) => {
    const own = byKind.get(kind);
    return own ? [{ kind, ...tallyOf(own), steps: stepsOf(own) }] : [];
  }).sort(byWeight);
}

function stepsOf(occurrences: readonly Occurrence[]): Step[] {
  return Array.from(
    groupBy(occurrences, ({ remedy }) => remedy),
    ([remedy, own]): Step => {
      // An error is told once, in the words of its diagnostic.
      const errors = own.filter(({ kind, held }) => kind === 'error' && !held);
      const causes = commonestFirst((errors.length > 0 ? errors : own).map(({ cause }) => cause));
      return { remedy, ...tallyOf(own), deployments: commonestFirst(own.map(({ deployment }) => deployment)), causes };
    },
  ).sort((a, b) => byWeight(a, b) || compareText(a.remedy, b.remedy));
}

function tallyOf(occurrences: readonly Occurrence[]): Tally {
  const held = occurrences.flatMap((one) => one.held ?? []);
  return { resources: new Set(held).size, unread: occurrences.length - held.length };
}

function byWeight(a: Tally, b: Tally): number {
  return Math.sign(b.unread) - Math.sign(a.unread) || b.resources + b.unread - a.resources - a.unread;
}

function commonestFirst(texts: readonly string[]): string[] {
  const groups = [...groupBy(texts, (text) => text)];
  return groups.sort(([a, as], [b, bs]) => bs.length - as.length || compareText(a, b)).map(([text]) => text);
}

const TITLES: Readonly<Record<BlockerKind, string>> = {
  error: 'Errors in the input',
  module: 'Modules that are not installed',
  template: 'Templates that are missing',
  workspace: 'No workspace or stack',
  variable: 'Variables with no value',
  outputs: "Other roots' outputs",
  state: 'Missing state',
  region: 'No region',
  discovery: 'No discovery',
  environment: 'No account or stack name',
  namespace: 'Accounts that share a namespace',
};

export function titleOf({ kind }: Pick<RankedBlocker, 'kind'>): string {
  return TITLES[kind];
}

/** Words that can follow "holds back". */
export function amountOf({ resources, unread, kind }: Tally & { readonly kind?: BlockerKind }): string {
  if (unread === 0) return count(resources, 'resource');
  const hidden =
    kind === 'discovery' ? 'whatever is selected in AWS' : `whatever is in ${count(unread, 'unread part')} of the code`;
  return resources > 0 ? `${count(resources, 'resource')}, and ${hidden}` : hidden;
}

/** The remedy, what it is for and what it frees. */
function stepText(step: Step): string {
  const { remedy, deployments, causes } = step;
  const isPlaced = deployments.every(
    (deployment) => deployment === '.' || [remedy, ...causes].some((text) => text.includes(deployment)),
  );
  const place = isPlaced ? '' : ` in ${firstOf(deployments, ', ')}`;
  return `${remedy} Cause${place}: ${firstOf(causes, '; ')}. It holds back ${amountOf(step)}.`;
}

/** The first step of a blocker, and how many are like it. */
export function blockerText(blocker: RankedBlocker): string {
  const [first, ...others] = blocker.steps;
  const rest = others.length > 0 ? ` The report lists ${count(others.length, 'more step')} like it.` : '';
  return first ? stepText(first) + rest : '';
}
