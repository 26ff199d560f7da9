import type { Handover } from '../../decommission/index.js';
import type { Graph } from '../../graphs/graph.js';
import type { Accounts } from '../../model/account.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Resource } from '../../model/estate.js';
import { formatSpan, type Span } from '../../model/span.js';
import type { Plan } from '../../plan/plan.js';
import type { Change } from '../../record/changes.js';
import type { Layout } from '../../record/layout.js';
import type { AdoptionRecord } from '../../record/record.js';
import { code } from '../../text/markdown.js';
import type { Manifests } from '../manifests.js';

/** What the report is written from. */
export interface ReportInput {
  readonly plan: Plan;
  readonly manifests: Manifests;
  readonly graphs: readonly Graph[];
  readonly diagnostics: readonly Diagnostic[];
  readonly accounts: Accounts;
  /** With this run in it. */
  readonly record: AdoptionRecord;
  readonly layout: Layout;
  /** The shell words that repeat this run from the output folder. */
  readonly flags: readonly string[];
  /** The objects of earlier runs that this one leaves in their files, and why. */
  readonly kept: readonly Change[];
  readonly handovers: readonly Handover[];
  /** The other files that are written, each with what it is for. */
  readonly extras: ReadonlyMap<string, string>;
}

/** What the sections of one page are written from. The record and the plan's estate stay whole. */
export interface PageInput extends ReportInput {
  readonly folder: string;
  /** Undefined if the page is about all of them. */
  readonly deployment: string | undefined;
}

export const NONE = 'None.';

/** A resource's address, after its deployment on a page that is about several. */
export function named({ plan, deployment }: PageInput, resource: Pick<Resource, 'deployment' | 'address'>): string {
  const isAlone = deployment !== undefined || plan.estate.deployments.length < 2;
  return isAlone ? code(resource.address) : `${code(resource.deployment)}: ${code(resource.address)}`;
}

export function place(at: Span | undefined): string {
  return at ? code(formatSpan(at)) : '';
}
