import type { Discovery } from '../model/aws-call.js';
import type { Estate } from '../model/estate.js';
import type { RootSettings } from '../model/settings.js';
import type { Workspace } from '../workspace/workspace.js';

export interface FrontendInput {
  readonly workspace: Workspace;
  settingsFor(root: string): RootSettings;
  /** Given by `--state`, for no root in particular. A front end takes those in its format and finds their roots. */
  readonly stateFiles: readonly string[];
  readonly discovery: Discovery;
  /** Called before each root. Awaiting it reports progress, and throws if the run was cancelled. */
  startRoot(root: string): Promise<void>;
}

/** Finds and evaluates every root of one flavour. Bad input becomes a diagnostic, and stops no other root. */
export type Frontend = (input: FrontendInput) => Promise<Estate>;
