import { decommissionSection } from '../../decommission/index.js';
import { blocks, code } from '../../text/markdown.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import { inFolder, PREREQUISITES_FILE, REPORT_FILE } from '../../workspace/output-paths.js';
import { applyScript } from '../scripts/apply-script.js';
import { scopeOf } from '../scripts/scope.js';
import { applyOrder } from './apply-order.js';
import type { PageInput, ReportInput } from './context.js';
import { requiresDiscovery } from './discovery.js';
import { driftAndAssumptions } from './drift.js';
import { inventory, skipped, unmappedAttributes } from './inventory.js';
import { overview } from './overview.js';
import { pagesOf } from './pages.js';
import { clusterPrerequisites, prerequisites } from './prerequisites.js';
import { verifyAndRollBack } from './runbook.js';
import { selectedInAws } from './selected.js';
import { summary } from './summary.js';

type Section = readonly [title: string, write: (input: PageInput) => string];

const DISCOVERY: Section = ['Requires Discovery', requiresDiscovery];
const INVENTORY: Section = ['Inventory', (input) => blocks(inventory(input), selectedInAws(input))];
const FINDINGS: readonly Section[] = [
  ['Skipped', skipped],
  ['Unmapped attributes', unmappedAttributes],
  ['Drift and assumptions', driftAndAssumptions],
];
const STEPS: readonly Section[] = [
  ['Prerequisites', prerequisites],
  ['Apply order', applyOrder],
  ['Verify and roll back', verifyAndRollBack],
  ['Decommission the IaC', ({ plan, handovers }) => decommissionSection(plan, handovers)],
];

/** The flat report keeps the order in which programs have always found it. */
const FLAT_ORDER = [INVENTORY, DISCOVERY, ...FINDINGS, ...STEPS];
const DEPLOYMENT_ORDER = [DISCOVERY, ...STEPS, INVENTORY, ...FINDINGS];

const TITLE = '# ACK adoption report';

/** One page in the `flat` layout. Otherwise an overview, the prerequisites, and a page for each deployment in scope. */
export function renderReports(all: ReportInput): FileToWrite[] {
  const input = { ...all, diagnostics: all.diagnostics.filter(({ printedOnly }) => !printedOnly) };
  const pages = pagesOf(input).flatMap(withScript);
  if (input.layout.name === 'flat') return pages;
  return [
    ...pages,
    file(PREREQUISITES_FILE, blocks('# The cluster', '## Prerequisites', clusterPrerequisites(input.record))),
    file(REPORT_FILE, blocks(TITLE, overview(input))),
  ];
}

function withScript(page: PageInput): FileToWrite[] {
  const scope = page.record.gitops ? undefined : scopeOf(page);
  const scripts = scope?.objects.length ? [applyScript(scope, page.folder)] : [];
  const extras = new Map([
    ...page.extras,
    ...scripts.map(({ path }) => [path, 'The steps that write to a cluster'] as const),
  ]);
  return [...scripts, file(inFolder(page.folder, REPORT_FILE), pageText({ ...page, extras }))];
}

function pageText(page: PageInput): string {
  const { deployment } = page;
  const [title, order] =
    deployment === undefined ? [TITLE, FLAT_ORDER] : [`${TITLE}: ${code(deployment)}`, DEPLOYMENT_ORDER];
  return blocks(title, summary(page), ...order.flatMap(([heading, write]) => [`## ${heading}`, write(page)]));
}

function file(path: string, text: string): FileToWrite {
  return { path, content: `${text}\n` };
}
