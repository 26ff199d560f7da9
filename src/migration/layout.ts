import { groupBy } from '../model/collections.js';
import { type Diagnostic, UsageError } from '../model/diagnostic.js';
import type { Resource } from '../model/estate.js';
import { CLUSTER_FILES } from '../model/observation.js';
import { allocateNames } from '../plan/arrange/names.js';
import type { Plan } from '../plan/plan.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { FLAT, hasApplicable, type Layout } from '../record/layout.js';
import { isPermanent, type LayoutName, ownFileOf, type RecordedFolder, type RecordedObject } from '../record/record.js';
import {
  CLUSTER_FOLDER,
  folderOfPath,
  GRAPHS_FOLDER,
  HELD_BACK_FOLDER,
  STEPS_FOLDER,
  TOP,
} from '../workspace/output-paths.js';
import type { History } from './history.js';

export interface LayoutChoices {
  readonly layout: LayoutName | undefined;
  readonly namesDeployments: boolean;
}

const RESERVED = [
  CLUSTER_FOLDER,
  GRAPHS_FOLDER,
  HELD_BACK_FOLDER,
  STEPS_FOLDER,
  CLUSTER_FILES.folder,
  'ack-discovery',
  'ack-adoption',
];

/** `leavesFiles` says that some file of an earlier run is not written anew. */
export function decideLayout(history: History, plan: Plan, choices: LayoutChoices, leavesFiles: boolean): Layout {
  const { name, diagnostics } = chooseLayout(history, plan, choices, leavesFiles);
  if (name === 'flat') return { ...FLAT, diagnostics };

  const earlierOf = ({ id }: Resource): RecordedObject | undefined => history.entryOf(plan.earlier.get(id));
  const names = folderNames(history, plan, earlierOf);
  const inScope = new Set([
    ...plan.entries.flatMap((entry) => (isOutOfScope(entry) ? [] : entry.resource.deployment)),
    ...plan.unread.inScope.map(({ deployment }) => deployment),
    ...releasedDeployments(history),
  ]);
  const { scanned } = history.run;
  return {
    name,
    folders: [...names].flatMap(([id, folder]) => (inScope.has(id) ? { scanned, deployment: id, folder } : [])),
    graphsFolder: GRAPHS_FOLDER,
    diagnostics,
    folderOf(resources) {
      // Each folder is applied by itself, so a live object that changed folders would be pruned from the first.
      const live = resources.map(earlierOf).find((object) => object && history.isPermanent(object));
      return live ? folderOfPath(ownFileOf(live)) : (names.get(resources[0]?.deployment ?? '') ?? TOP);
    },
  };
}

/** Those whose every object is released. They may have no resource left, but their pages must lose the steps. */
function releasedDeployments(history: History): string[] {
  return [...groupBy(history.recorded, (object) => history.deploymentOf(object))].flatMap(([id, objects]) => {
    const isDue = objects.some((object) => object.stage !== 'released' || history.unseen(object) === undefined);
    return id !== undefined && isDue && objects.every((object) => history.isReleased(object)) ? id : [];
  });
}

/** Moving files would make a GitOps tool prune their objects, so a folder that may be applied keeps its layout. */
function chooseLayout(
  { record, recorded }: History,
  { estate }: Plan,
  { layout: asked, namesDeployments }: LayoutChoices,
  leavesFiles: boolean,
): Pick<Layout, 'name' | 'diagnostics'> {
  const hasUnits = estate.deployments.some(({ files }) => files.some((file) => /(^|\/)terragrunt\.hcl$/.test(file)));
  const usual = namesDeployments || hasUnits ? 'folders' : 'flat';
  if (!record) return { name: asked ?? usual, diagnostics: [] };

  const { layout: earlier = 'flat' } = record;
  const isInUse = leavesFiles || hasApplicable(record);
  const name = asked ?? (isInUse || earlier === 'folders' ? earlier : usual);
  if (name === earlier || !isInUse) return { name, diagnostics: [] };

  const isLive = recorded.some(isPermanent);
  if (isLive || leavesFiles) {
    const [why, remedy] = isLive
      ? ['some of its objects have been writable', `Keep --layout ${earlier}, or give new deployments another --out`]
      : ['this run leaves some of its files alone', 'Generate with all of them in scope, or forget them first'];
    throw new UsageError(
      `The output folder has the ${earlier} layout, and ${why}. A GitOps tool would prune what moves, so nothing was done. ${remedy}.`,
    );
  }
  const moved: Diagnostic = {
    severity: 'warning',
    code: 'layout-changed',
    message: `Every file has moved, from the ${earlier} layout to ${name}. All its objects are read-only.`,
    remedy: 'Point whatever applies the folder at the new paths. If it prunes the objects, AWS keeps their resources.',
  };
  return { name, diagnostics: [moved] };
}

/** By deployment. They are shared out across the whole estate, so that two branches choose alike. */
function folderNames(
  { record, run }: History,
  { estate, objects }: Plan,
  earlierOf: (resource: Resource) => RecordedObject | undefined,
): Map<string, string> {
  const recorded = record?.folders ?? [];
  const ids = new Set(estate.deployments.map(({ id }) => id));
  const own = recorded.filter(({ scanned, deployment }) => scanned === run.scanned && ids.has(deployment));
  const ownFolders = new Map(own.map(({ deployment, folder }) => [deployment, folder]));
  const taken = new Set(ownFolders.values());
  const byDeployment = groupBy(objects, ({ resource }) => resource.deployment);

  /** A deployment that was renamed, or whose source has moved, stays where its objects are. */
  function inherited(id: string): string | undefined {
    return (byDeployment.get(id) ?? [])
      .flatMap(({ resource }) => earlierOf(resource) ?? [])
      .filter((object) => isPermanent(object) || object.deployment === id)
      .map((object) => folderOfPath(ownFileOf(object)))
      .find((folder) => folder !== TOP && !taken.has(folder));
  }

  const reserved = new Set([...RESERVED, ...recorded.map(({ folder }) => folder)]);
  const requests = Array.from(ids, (id) => {
    const words = id.replace(/(^|\/)Pulumi\.ya?ml|\.(ya?ml|json|template)$/, '').replace(/^\.?$/, 'root');
    const choices = [[words], [words, 'deployment']];
    return { id, space: '', choices, earlier: ownFolders.get(id) ?? inherited(id) };
  });
  return allocateNames(requests, (_, name) => reserved.has(name));
}

/** This run's folders, and those of earlier runs whose deployments the record still has. */
export function foldersAfter(
  { record }: History,
  { name, folders }: Layout,
  entries: readonly { readonly scanned: string; readonly deployment: string }[],
): RecordedFolder[] | undefined {
  if (name === 'flat') return undefined;
  const keyOf = ({ scanned, deployment }: (typeof entries)[number]): string => `${scanned}\n${deployment}`;
  const [fresh, present] = [new Set(folders.map(keyOf)), new Set(entries.map(keyOf))];
  return [...folders, ...(record?.folders ?? []).filter((one) => present.has(keyOf(one)) && !fresh.has(keyOf(one)))];
}
