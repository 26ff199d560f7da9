import { existsSync, statSync } from 'node:fs';
import { loadGraphCheck } from './audit/kro/index.js';
import { type DeploymentInput, placeOf } from './deployments/define.js';
import { checkDistinct, readDeployments } from './deployments/index.js';
import { unreadStates } from './deployments/unread-states.js';
import { accountWarnings } from './evidence/age.js';
import { isFilledByScript, readDiscovery } from './evidence/discovery.js';
import { unreadReplies } from './frontends/cloudformation/deployment/unread-replies.js';
import { loadCloudFormation } from './frontends/cloudformation/index.js';
import { loadCrossplane } from './frontends/crossplane/index.js';
import type { FrontendInput, FrontendLoader } from './frontends/frontend.js';
import { loadPulumi } from './frontends/pulumi/index.js';
import { loadTerraform } from './frontends/terraform/index.js';
import type { Graph, Stay } from './graphs/graph.js';
import { decideGraphs } from './graphs/index.js';
import { KINDS } from './kinds/index.js';
import { type Carried, carryOver } from './migration/carry-over.js';
import { earlierGraphs } from './migration/earlier-graphs.js';
import { decideFates } from './migration/fates.js';
import { History, scannedFrom } from './migration/history.js';
import { decideLayout } from './migration/layout.js';
import { type Discovery, NO_DISCOVERY } from './model/aws-call.js';
import { isStateFileName } from './model/deployment.js';
import { UsageError } from './model/diagnostic.js';
import { combineEstates, type Estate } from './model/estate.js';
import { proposePlan } from './plan/build-plan.js';
import type { Plan } from './plan/plan.js';
import type { Layout } from './record/layout.js';
import { readRecord, recordTextIn } from './record/read.js';
import type { Request } from './request/request.js';
import { Settings } from './request/settings.js';
import { withUnpulledStates } from './request/unpulled-states.js';
import { withUnusedInputs } from './request/unused-inputs.js';
import { checkAllowed, isAllowed } from './workspace/boundary.js';
import { checkResourcesFitInMemory } from './workspace/memory.js';
import { PastedWorkspace } from './workspace/pasted.js';
import { isFile } from './workspace/scan.js';
import { Workspace } from './workspace/workspace.js';

const FRONTENDS: readonly FrontendLoader[] = [loadCloudFormation, loadTerraform, loadPulumi, loadCrossplane];

export interface Compilation {
  readonly workspace: Workspace;
  readonly settings: Settings;
  /** The `adoption.json` that the run started from, as it was on disk. */
  readonly earlierText: string | undefined;
  readonly history: History;
  readonly plan: Plan;
  readonly graphs: readonly Graph[];
  readonly stays: readonly Stay[];
  /** The objects of earlier runs whose files are not written anew. */
  readonly carried: readonly Carried[];
  readonly layout: Layout;
  /** The folder that discover.sh is to fill next, as an absolute path. */
  readonly resultsFolder: string;
}

/** Reads the IaC, the evidence and the record, and decides everything. It writes nothing. */
export async function compile(request: Request): Promise<Compilation> {
  const workspace = openWorkspace(request);
  const settings = await Settings.read(request, workspace);
  const folder = workspace.absolute(settings.out);
  checkPaths(request, settings, workspace);
  const earlierText = isAllowed(folder, request.allowedFolders) ? recordTextIn(folder) : undefined;
  const record = earlierText === undefined ? undefined : readRecord(folder, earlierText);
  const results = settings.discovered === undefined ? undefined : readDiscovery(workspace, settings.discovered);
  const discovery = results?.discovery ?? NO_DISCOVERY;
  const scanned = scannedFrom(folder, workspace.directory);
  const hadCode = record?.resources.some((one) => one.scanned === scanned && !one.codeless) ?? false;
  const read = await readEstate(request, workspace, settings, discovery, hadCode);
  const estate = { ...read, diagnostics: [...(results?.diagnostics ?? []), ...read.diagnostics] };

  const withEvidence = estate.resources.filter(({ deployed }) => results || deployed);
  checkResourcesFitInMemory(estate.resources.length, withEvidence.length);
  await request.onProgress?.(`Planning ${estate.resources.length} resources`);
  const { crds, only, exclude } = settings;
  const clusterCrds = crds && (await import('./evidence/cluster-crds.js')).readClusterCrds(workspace, crds);
  const history = new History(record, {
    folder,
    scanned,
    only,
    exclude,
    gated: record?.gated || settings.gated,
    estate,
    digests: workspace.digests,
    isEvidence: (file) => isEvidence(file, settings, estate),
  });
  const proposal = proposePlan(estate, {
    kinds: KINDS,
    discovery,
    observations: results?.observations ?? [],
    choicesFor: (id) => settings.choicesFor(id),
    only,
    exclude,
    earlier: history,
    promotesNothing: request.promotesNothing,
    clusterCrds: clusterCrds || undefined,
  });
  const { staying } = decideFates(history, proposal.plan);
  const earlier = earlierGraphs(history, proposal.plan, staying, settings);
  const { plan, graphs, stays } = await decideGraphs(proposal, loadGraphCheck, earlier);
  const carried = carryOver(history, plan, staying, stays);
  const layout = decideLayout(history, plan, settings, carried.length > 0);
  const resultsFolder = workspace.absolute(resultsFolderOf(settings, workspace));
  return { workspace, settings, earlierText, history, plan, graphs, stays, carried, layout, resultsFolder };
}

function resultsFolderOf({ discovered, out }: Settings, workspace: Workspace): string {
  return discovered !== undefined && isFilledByScript(workspace, discovered) ? discovered : `${out}/ack-discovery`;
}

/** The messages name each path as the user gave it. */
function checkPaths(request: Request, { out, discovered }: Settings, workspace: Workspace): void {
  if (discovered !== undefined && !workspace.list(discovered)) {
    throw new UsageError(
      `There is no folder ${request.discovered ?? discovered} with discovery results. Run discover.sh first.`,
    );
  }
  const outAndAbove = out.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
  // The workspace would remember the folder as an input, which writing it then changes.
  const paths = outAndAbove.map((one) => workspace.absolute(one));
  if (paths.some((one) => isAllowed(one, request.allowedFolders) && isFile(one))) {
    throw new UsageError(`The output folder ${request.out ?? out} is a file, or lies below one. Name a folder.`);
  }
}

function isEvidence(file: string, settings: Settings, estate: Estate): boolean {
  const folders = [settings.discovered, settings.crds].flatMap((folder) => folder ?? []);
  return (
    folders.some((folder) => file === folder || file.startsWith(`${folder}/`)) ||
    /\.tfstate$/i.test(file) ||
    settings.stateFiles.includes(file) ||
    estate.deployments.some(({ stateFiles }) => stateFiles.includes(file))
  );
}

export function openWorkspace({ directory, allowedFolders, pasted }: Request): Workspace {
  if (pasted) return new PastedWorkspace(directory, pasted, allowedFolders);
  checkAllowed(directory, allowedFolders);
  if (!existsSync(directory)) throw new UsageError(`There is no folder ${directory}.`);
  if (!statSync(directory).isDirectory()) {
    const remedy = isStateFileName(directory)
      ? 'Give a folder, even an empty one, and pass the file as --state.'
      : 'Give its folder, and narrow the run to the file with a scope (--only).';
    throw new UsageError(`${directory} is a file. ${remedy}`);
  }
  return new Workspace(directory, allowedFolders);
}

async function readEstate(
  request: Request,
  workspace: Workspace,
  settings: Settings,
  discovery: Discovery,
  hadCode: boolean,
): Promise<Estate> {
  const input: FrontendInput & DeploymentInput = {
    workspace,
    discovery,
    stateFiles: settings.stateFiles,
    namesFor: (root) => settings.namesFor(root),
    settingsFor: (id) => settings.forDeployment(id),
    isNamed: (root) => settings.hasOptionsFor(root),
    startReading: async (name) => request.onProgress?.(`Reading ${name}`),
  };
  let scanned = await readDeployments(FRONTENDS, input);
  // Code that has gone missing must not turn what was given for it into a deployment of its own.
  const isBare = (): boolean =>
    !hadCode && scanned.deployments.length === 0 && scanned.diagnostics.every(({ severity }) => severity !== 'error');
  const stateFiles = isBare()
    ? workspace.files.filter((file) => isStateFileName(file) && !workspace.isEmpty(file))
    : [];
  if (stateFiles.length > 0) scanned = await readDeployments(FRONTENDS, { ...input, stateFiles });
  const estate = await withSelections(scanned, settings, discovery, isBare() && scanned.diagnostics.length === 0);
  const warnings = [...accountWarnings(discovery, estate), ...unreadReplies(discovery), ...unreadStates(input, estate)];
  const diagnostics = [...workspace.diagnostics, ...estate.diagnostics, ...warnings];
  return withUnusedInputs(settings, withUnpulledStates(settings, { ...estate, diagnostics }));
}

async function withSelections(
  estate: Estate,
  settings: Settings,
  discovery: Discovery,
  orStack: boolean,
): Promise<Estate> {
  const selections = settings.selections(orStack).map((one) => ({ ...one, ...placeOf(one, discovery) }));
  if (selections.length === 0) {
    if (!settings.get('types')?.length) return estate;
    throw new UsageError('--type narrows --tag, --arn or --deployed-stack, and none is given. For code, use --only.');
  }
  const { readSelections } = await import('./live/index.js');
  const all = combineEstates([estate, readSelections(selections, KINDS, discovery)]);
  checkDistinct(all.deployments);
  return all;
}
