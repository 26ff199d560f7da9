import type { Graph, GraphInstance } from '../graphs/graph.js';
import type { JsonObject } from '../model/json.js';
import { formatSpan, type Span } from '../model/span.js';
import { flatDocument } from '../plan/ack-document.js';
import { tierOf } from '../plan/arrange/order.js';
import type { AckObject, Plan } from '../plan/plan.js';
import { FLAT, type Layout } from '../record/layout.js';
import { verdictComment } from '../record/verdict-comment.js';
import { yamlText } from '../text/yaml.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { graphFile, inFolder, instanceFile, objectFile } from '../workspace/output-paths.js';

/** A YAML file that holds one Kubernetes object. */
export interface ManifestFile extends FileToWrite {
  readonly is: 'object' | 'graph' | 'instance';
  readonly source: Span;
  /** The ACK objects that applying it brings about. */
  readonly objects: readonly AckObject[];
  /** Graphs come first, in wave 0. */
  readonly wave: number;
  readonly isHeldBack: boolean;
  /** A graph whose file stays as an earlier run wrote it. */
  readonly isPinned?: boolean;
}

/** Where an ACK object was written. */
export interface Placement {
  readonly file: string;
  readonly slot?: string;
  readonly instance?: string;
}

export interface Manifests {
  /** In the order to apply them. */
  readonly files: readonly ManifestFile[];
  /** By resource id. */
  readonly placements: ReadonlyMap<string, Placement>;
}

/** With `gitops`, a wave is split by tier, and nothing forbids pruning, which takes each twin away. */
export type SyncWaves = boolean | 'gitops';

/** `staying` has the objects, by resource id, that are in a file of an earlier run and get no new one. */
export function renderManifests(
  plan: Plan,
  graphs: readonly Graph[],
  syncWaves: SyncWaves,
  staying: ReadonlyMap<string, Placement> = new Map(),
  layout: Layout = FLAT,
): Manifests {
  const placements = new Map(staying);
  const files: ManifestFile[] = [];

  function add(
    path: string,
    document: JsonObject,
    comments: string[],
    file: Omit<ManifestFile, keyof FileToWrite>,
  ): string {
    const annotated = syncWaves ? withSyncWave(document, file, syncWaves) : document;
    files.push({ ...file, path, content: yamlText(annotated, comments) });
    return path;
  }

  for (const graph of graphs) {
    const [first] = graph.instances;
    if (!first) continue;
    const isUnused = graph.instances.every(({ group }) => group.isHeldBack);
    const about = { is: 'graph', source: first.group.unit.at, objects: [], wave: 0, isHeldBack: isUnused } as const;
    const file = inFolder(layout.graphsFolder, graphFile(graph.name));
    add(file, graph.document, graphComments(graph), { ...about, isPinned: graph.isPinned });

    for (const instance of graph.instances) {
      const { members, name, unit, isHeldBack } = instance.group;
      const path = inFolder(layout.folderOf(members.map(({ resource }) => resource)), instanceFile(name, isHeldBack));
      add(path, instance.document, instanceComments(instance), {
        is: 'instance',
        source: unit.at,
        objects: members,
        wave: members.reduce((first, member) => Math.min(first, member.wave), Number.POSITIVE_INFINITY),
        isHeldBack,
      });
      for (const { resource } of members) {
        placements.set(resource.id, { file, slot: instance.slots.get(resource.id), instance: path });
      }
    }
  }

  for (const object of plan.objects.filter(({ resource }) => !placements.has(resource.id))) {
    const { kind, name, resource, wave, isHeldBack } = object;
    const file = add(
      inFolder(layout.folderOf([resource]), objectFile(kind.service, kind.name, name, isHeldBack)),
      flatDocument(object),
      objectComments(object),
      {
        is: 'object',
        source: resource.at,
        objects: [object],
        wave,
        isHeldBack,
      },
    );
    placements.set(resource.id, { file });
  }

  return { files: files.sort((a, b) => a.wave - b.wave), placements };
}

function objectComments(object: AckObject): string[] {
  const { resource } = object;
  return [`Source: ${formatSpan(resource.at)} (${resource.address})`, verdictComment(object), ...todo(object)];
}

function graphComments({ instances }: Graph): string[] {
  const members = instances.flatMap(({ group }) => group.members);
  const files = new Set(members.map(({ resource }) => resource.at.file));
  const [first] = members;
  const source = first && files.size === 1 ? formatSpan(first.resource.at) : [...files].join(', ');
  return [`Source: ${source}`];
}

function instanceComments({ group }: GraphInstance): string[] {
  const todos = group.members.flatMap((member) =>
    todo(member).flatMap((line) => [`${member.resource.address}:`, line]),
  );
  return [`Source: ${formatSpan(group.unit.at)} (${group.unit.address})`, ...todos];
}

function todo({ verdict, command }: AckObject): string[] {
  return verdict === 'needs-discovery' ? [`TODO(discovery): ${command}`] : [];
}

function withSyncWave(
  document: JsonObject,
  { is, wave, objects }: Pick<ManifestFile, 'is' | 'wave' | 'objects'>,
  way: SyncWaves,
): JsonObject {
  const metadata = document.metadata as JsonObject;
  // An instance's CRD exists only once kro has read its graph.
  const options = [
    ...(way === 'gitops' && is !== 'graph' ? [] : ['Prune=false']),
    ...(is === 'instance' ? ['SkipDryRunOnMissingResource=true'] : []),
  ];
  const tier = is === 'graph' ? 0 : Math.min(...new Set(objects.map(({ kind }) => tierOf(kind))));
  const annotations = {
    ...(metadata.annotations as JsonObject | undefined),
    'argocd.argoproj.io/sync-wave': String(way === 'gitops' ? wave * 10 + tier : wave),
    'argocd.argoproj.io/sync-options': options.join(',') || undefined,
  };
  return { ...document, metadata: { ...metadata, annotations } };
}
