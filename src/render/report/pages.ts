import { addTo, groupBy } from '../../model/collections.js';
import type { Span } from '../../model/span.js';
import { folderOfPath, TOP } from '../../workspace/output-paths.js';
import type { PageInput, ReportInput } from './context.js';

interface Remark {
  readonly at?: Span;
  readonly subject?: string;
}

/** The part of a run that each page is about: all of it in the `flat` layout, and otherwise one deployment. */
export function pagesOf(input: ReportInput): PageInput[] {
  const { plan, manifests, layout } = input;
  if (layout.name === 'flat') return [{ ...input, folder: TOP, deployment: undefined }];

  const ownersOf = ownersIn(input);
  const entries = groupBy(plan.entries, ({ resource }) => resource.deployment);
  const objects = groupBy(plan.objects, ({ resource }) => resource.deployment);
  const files = groupBy(manifests.files, (file) => file.objects[0]?.resource.deployment);
  const [assumptions, diagnostics] = [shared(plan.assumptions, ownersOf), shared(input.diagnostics, ownersOf)];
  const kept = groupBy(input.kept, ({ file }) => folderOfPath(file));
  const extras = groupBy(input.extras, ([file]) => folderOfPath(file));
  const handovers = groupBy(input.handovers, ({ release }) => release.root.id);
  return layout.folders.map(({ deployment, folder }): PageInput => {
    const own = objects.get(deployment) ?? [];
    const used = new Set(own.map(({ resource }) => manifests.placements.get(resource.id)?.file));
    const isOwn = (part: { readonly deployment: string }): boolean => part.deployment === deployment;
    return {
      ...input,
      folder,
      deployment,
      plan: {
        ...plan,
        entries: entries.get(deployment) ?? [],
        objects: own,
        assumptions: assumptions.get(deployment) ?? [],
        diagnostics: diagnostics.get(deployment) ?? [],
        unread: { ...plan.unread, inScope: plan.unread.inScope.filter(isOwn) },
      },
      manifests: {
        ...manifests,
        files: [...(files.get(undefined) ?? []).filter(({ path }) => used.has(path)), ...(files.get(deployment) ?? [])],
      },
      graphs: input.graphs.filter(({ instances }) => instances.some(({ group }) => isOwn(group.unit))),
      diagnostics: diagnostics.get(deployment) ?? [],
      kept: kept.get(folder) ?? [],
      handovers: handovers.get(deployment) ?? [],
      extras: new Map(extras.get(folder)),
    };
  });
}

/** The deployments that a message is about. One that names none may concern any. */
function ownersIn({ plan: { estate } }: ReportInput): (remark: Remark) => readonly string[] {
  const all = estate.deployments.map(({ id }) => id);
  const byResource = new Map(estate.resources.map(({ id, deployment }) => [id, [deployment]]));
  const byFile = new Map<string, string[]>();
  for (const { id, files } of estate.deployments) for (const file of new Set(files)) addTo(byFile, file, id);
  return ({ subject = '', at }) => byResource.get(subject) ?? byFile.get(at?.file ?? '') ?? all;
}

function shared<T extends Remark>(remarks: readonly T[], ownersOf: (remark: T) => readonly string[]): Map<string, T[]> {
  const byDeployment = new Map<string, T[]>();
  for (const remark of remarks) for (const id of ownersOf(remark)) addTo(byDeployment, id, remark);
  return byDeployment;
}
