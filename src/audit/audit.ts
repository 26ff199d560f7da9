import { releasedFiles } from '../record/record.js';
import { adoptionFieldProblems, listedForDiscovery, policyProblems } from './annotations.js';
import { bindingProblems } from './bindings.js';
import { adoptionFieldsOf, coverageProblems, doubleClaims, unlisted } from './claims.js';
import { type AckOnDisk, ackObjectsIn, type ObjectOnDisk, type Problem, parseObjects } from './documents.js';
import { type Audited, readFolder, withFilesAt } from './folder.js';
import { auditGraphs } from './graphs.js';
import { leftoverSyntaxProblems } from './leftover-syntax.js';
import { changedSources, inSourceOf } from './sources.js';
import { twinProblems } from './twins.js';

export interface Criterion {
  readonly number: number;
  readonly title: string;
  readonly status: 'passed' | 'failed' | 'not-checked';
  readonly problems: readonly Problem[];
}

export interface Audit {
  readonly passed: boolean;
  /** ACK objects, a graph's templates included. */
  readonly objects: number;
  readonly criteria: readonly Criterion[];
}

const REPORT_SECTIONS = [
  'Inventory',
  'Requires Discovery',
  'Skipped',
  'Unmapped attributes',
  'Drift and assumptions',
  'Prerequisites',
  'Apply order',
  'Verify and roll back',
  'Decommission the IaC',
];

/** Checks the exit criteria on files as they are on disk. It shares no code with the renderer, so it can disagree. */
export function auditFolder(
  directory: string,
  allowedFolders?: readonly string[],
  checksSources = true,
  instances: readonly string[] = [],
): Promise<Audit> {
  return audit(withFilesAt(readFolder(directory, allowedFolders), instances), checksSources);
}

export function auditText(yaml: string): Promise<Audit> {
  const files = new Map([['pasted.yaml', yaml]]);
  return audit({ folder: undefined, files, reports: new Map(), record: undefined, allowedFolders: undefined });
}

async function audit(audited: Audited, checksSources = true): Promise<Audit> {
  const { record, reports, files } = audited;
  const parsed = Array.from(files, ([file, text]) => parseObjects(file, text));
  const objects = parsed.flatMap((one) => one.objects).filter(({ json }) => json.apiVersion !== undefined);
  const acks = ackObjectsIn(objects);

  const graphs = await auditGraphs(objects, record);

  const doubles = doubleClaims([...objects, ...graphs.members], [...acks, ...graphs.members], record);
  const nothing = acks.length === 0 ? [{ file: '.', message: 'There is no ACK object to check.' }] : [];
  // What is released is the team's to edit, so only its policies and its CRD still bind it.
  const released = record ? releasedFiles(record) : new Set();
  const isOurs = ({ file }: ObjectOnDisk): boolean => !released.has(file);
  const identified = graphs.members.filter((member) => adoptionFieldsOf(member) !== undefined);
  const isListed = listedForDiscovery([...reports.values()].flatMap((text) => text ?? []));
  const applicable = acks.filter(({ slot, isHeldBack }) => slot === undefined && !isHeldBack);

  // Undefined where there is nothing to check against.
  const results: readonly (readonly [string, readonly Problem[] | undefined])[] = [
    [
      'Each resource has exactly one object',
      record
        ? [
            ...coverageProblems(record, objects, [...acks, ...graphs.members]),
            ...unlisted(record, objects),
            ...twinProblems(record, objects),
            ...bindingProblems(record, objects),
            ...doubles,
          ]
        : orNone(doubles),
    ],
    ['Each object has both policies', [...nothing, ...acks.flatMap(policyProblems)]],
    [
      'Adoption fields are right, or await discovery',
      [...acks, ...identified].filter(isOurs).flatMap((ack) => adoptionFieldProblems(ack, isListed)),
    ],
    ['Graphs are sound and have instances', graphs.problems],
    [
      'No IaC syntax is left',
      objects.filter(isOurs).flatMap((one) => leftoverSyntaxProblems(one, inSourceOf(one, audited))),
    ],
    [
      'All YAML parses and fits its CRD',
      [...parsed.flatMap((one) => one.problems), ...(await misfitsAmong(applicable))],
    ],
    ['The sources are unchanged', record && checksSources ? changedSources(record, audited) : undefined],
    ['The report has every section', record || reports.size > 0 ? [...reports].flatMap(missingSections) : undefined],
  ];
  const criteria = results.map(([title, problems], index) => criterion(index + 1, title, problems));
  return { passed: criteria.every(({ status }) => status !== 'failed'), objects: acks.length, criteria };
}

/** A folder of graphs alone does not need the validator. */
async function misfitsAmong(acks: readonly AckOnDisk[]): Promise<Problem[]> {
  return acks.length === 0 ? [] : acks.flatMap((await import('./crd-fit.js')).crdProblems);
}

function criterion(number: number, title: string, problems: readonly Problem[] | undefined): Criterion {
  if (!problems) return { number, title, status: 'not-checked', problems: [] };
  return { number, title, status: problems.length > 0 ? 'failed' : 'passed', problems };
}

function orNone(problems: readonly Problem[]): readonly Problem[] | undefined {
  return problems.length > 0 ? problems : undefined;
}

function missingSections([file, report]: readonly [string, string | undefined]): Problem[] {
  if (report === undefined) return [{ file, message: 'The report is missing.' }];
  const headings = new Set(report.match(/^## .*\S/gm));
  const missing = REPORT_SECTIONS.filter((section) => !headings.has(`## ${section}`));
  return missing.map((section) => ({ file, message: `The section "${section}" is missing.` }));
}
