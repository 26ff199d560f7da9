import type { Handover } from '../../decommission/index.js';
import type { Graph } from '../../graphs/graph.js';
import type { Accounts } from '../../model/account.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import { formatSpan, type Span } from '../../model/span.js';
import type { Plan } from '../../plan/plan.js';
import type { Change } from '../../record/changes.js';
import type { AdoptionRecord } from '../../record/record.js';
import { code } from '../../text/markdown.js';
import type { Manifests } from '../manifests.js';

/** What every section of the report is written from. */
export interface ReportInput {
  readonly plan: Plan;
  readonly manifests: Manifests;
  readonly graphs: readonly Graph[];
  readonly diagnostics: readonly Diagnostic[];
  readonly accounts: Accounts;
  /** With this run in it. */
  readonly record: AdoptionRecord;
  /** The objects of earlier runs that this one leaves in their files, and why. */
  readonly kept: readonly Change[];
  readonly handovers: readonly Handover[];
  /** The other files that are written, each with what it is for. */
  readonly extras: ReadonlyMap<string, string>;
}

export const NONE = 'None.';

export function place(at: Span | undefined): string {
  return at ? code(formatSpan(at)) : '';
}
