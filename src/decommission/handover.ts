import type { Resource } from '../model/estate.js';
import type { Plan } from '../plan/plan.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Release } from './release.js';

/** How the deployments of one flavour let go of their resources. */
export interface Decommissioner {
  /** What holds for every deployment, in Markdown under a heading of the third level. */
  readonly guide: string;
  /** One for each release. They come together, since deployments share code and depend on each other. */
  handOver(releases: readonly Release[], source: Source): Handover[] | Promise<Handover[]>;
}

export interface Source {
  readonly plan: Plan;
  readonly workspace: Workspace;
  /** The output folder, from the scanned one. */
  readonly out: string;
}

/** What the user needs to release one deployment. */
export interface Handover {
  readonly release: Release;
  /** Those whose path does not start with the release's `stem` serve all the deployments of its flavour. */
  readonly files: readonly FileToWrite[];
  /** What to do for this deployment now, in Markdown without a heading. */
  readonly steps?: string;
  /** The promoted resources that its patch does not let go of. */
  readonly leftOut?: readonly Resource[];
}
