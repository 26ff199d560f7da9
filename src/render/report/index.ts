import { decommissionSection } from '../../decommission/index.js';
import { blocks } from '../../text/markdown.js';
import { applyOrder } from './apply-order.js';
import type { ReportInput } from './context.js';
import { requiresDiscovery } from './discovery.js';
import { driftAndAssumptions } from './drift.js';
import { inventory, skipped, unmappedAttributes } from './inventory.js';
import { prerequisites } from './prerequisites.js';
import { verifyAndRollBack } from './runbook.js';
import { summary } from './summary.js';

const SECTIONS: readonly (readonly [string, (input: ReportInput) => string])[] = [
  ['Inventory', inventory],
  ['Requires Discovery', requiresDiscovery],
  ['Skipped', skipped],
  ['Unmapped attributes', unmappedAttributes],
  ['Drift and assumptions', driftAndAssumptions],
  ['Prerequisites', prerequisites],
  ['Apply order', applyOrder],
  ['Verify and roll back', verifyAndRollBack],
  ['Decommission the IaC', ({ plan, handovers }) => decommissionSection(plan, handovers)],
];

export function renderReport(all: ReportInput): string {
  const input = { ...all, diagnostics: all.diagnostics.filter(({ dependsOnClock }) => !dependsOnClock) };
  const sections = SECTIONS.flatMap(([title, write]) => [`## ${title}`, write(input)]);
  return `${blocks('# ACK adoption report', summary(input), ...sections)}\n`;
}
