import { groupBy } from '../../model/collections.js';
import { compareText } from '../../model/json.js';
import { amountOf, type RankedBlocker, rankBlockers, titleOf } from '../../record/blockers.js';
import { type AdoptionRecord, isObject, type RecordedResource } from '../../record/record.js';
import { blocks, code, count, plain, table } from '../../text/markdown.js';
import { inFolder, PREREQUISITES_FILE, REPORT_FILE } from '../../workspace/output-paths.js';
import { type Totals, totalsOf, VERDICTS } from '../inventory.js';
import { nextStep } from '../next-step.js';
import type { ReportInput } from './context.js';

const MOST_BLOCKERS = 4;
const MOST_DEPLOYMENTS = 8;
const LONGEST_STEP = 450;
const LONGEST_NAME = 60;

interface Row {
  readonly name: string;
  readonly link: string;
  readonly totals: Totals;
  readonly objects: number;
  readonly worst: RankedBlocker | undefined;
}

/** The top page of the `folders` layout. It covers every run, and fits one screen however much they hold. */
export function overview({ plan, record }: ReportInput): string {
  const totals = totalsOf(record.resources);
  const rows = rowsOf(record);
  const counts = VERDICTS.map((verdict) => `${totals[verdict]} ${code(verdict)}`).join(', ');
  return blocks(
    `**${count(record.resources.length, 'resource')}:** ${counts}.`,
    `**Next step:** ${plain(withoutMiddle(nextStep(plan, record), LONGEST_STEP))}`,
    blockerTable(blockersOf(record.resources, record.unread)),
    deployments(rows),
    "Each deployment's page starts with what to do now, and has its blockers in full. The cluster needs " +
      `[these prerequisites](${PREREQUISITES_FILE}) once. \`ack-adopt status .\` says how far each deployment has come.`,
  );
}

function blockersOf(resources: readonly RecordedResource[], unread: AdoptionRecord['unread']): RankedBlocker[] {
  return rankBlockers(
    resources.filter(isObject).filter(({ stage }) => stage !== 'released'),
    unread,
  );
}

function blockerTable(blockers: readonly RankedBlocker[]): string | false {
  const places = ({ steps }: RankedBlocker): string => {
    const names = [...new Set(steps.flatMap((step) => step.deployments))];
    return names.length > 2 ? count(names.length, 'deployment') : names.map(shortName).map(code).join(', ');
  };
  const rows = blockers.slice(0, MOST_BLOCKERS).map((one) => [titleOf(one), amountOf(one), places(one)]);
  const rest = blockers.slice(MOST_BLOCKERS).map(titleOf).join('; ');
  return rows.length > 0 && blocks(table(['Blocker', 'Holds back', 'In'], rows), rest && `Lesser blockers: ${rest}.`);
}

function shortName(name: string): string {
  return withoutMiddle(name, LONGEST_NAME);
}

/** The deployment's own page has the whole text. */
function withoutMiddle(text: string, longest: number): string {
  const characters = [...text];
  if (characters.length <= longest) return text;
  return [...characters.slice(0, longest / 2), '…', ...characters.slice(-longest / 2)].join('');
}

/** The largest first. */
function rowsOf({ folders = [], resources, unread }: AdoptionRecord): Row[] {
  const keyOf = (one: { scanned: string; deployment: string }): string => `${one.scanned}\n${one.deployment}`;
  const [byDeployment, parts] = [groupBy(resources, keyOf), groupBy(unread, keyOf)];
  const rows = folders.map((one): Row => {
    const own = byDeployment.get(keyOf(one)) ?? [];
    const name = one.deployment === '.' ? one.folder : one.deployment;
    return {
      name,
      link: `[${plain(shortName(name))}](${inFolder(one.folder, REPORT_FILE)})`,
      totals: totalsOf(own),
      objects: own.filter(isObject).length,
      worst: blockersOf(own, parts.get(keyOf(one)) ?? [])[0],
    };
  });
  return rows.sort((a, b) => b.objects - a.objects || compareText(a.link, b.link));
}

function deployments(rows: readonly Row[]): string | false {
  const shown = rows
    .slice(0, MOST_DEPLOYMENTS)
    .map(({ link, totals, worst }) => [
      link,
      ...[totals.ready, totals.observe, totals['needs-discovery']].map(String),
      worst ? titleOf(worst) : '',
    ]);
  const others = rows.slice(MOST_DEPLOYMENTS).sort((a, b) => compareText(a.name, b.name));
  return (
    rows.length > 0 &&
    blocks(
      table(['Deployment', '`ready`', '`observe`', '`needs-discovery`', 'Worst blocker'], shown),
      others.length > 0 &&
        blocks(
          `<details><summary>${count(others.length, 'smaller deployment')}</summary>`,
          others.map(({ link }) => link).join(' · '),
          '</details>',
        ),
    )
  );
}
