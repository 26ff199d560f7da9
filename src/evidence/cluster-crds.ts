import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { extractCrdFacts } from '../catalog/extract.js';
import type { CrdFacts } from '../catalog/schema.js';
import { UsageError } from '../model/diagnostic.js';
import type { Json } from '../model/json.js';
import type { Workspace } from '../workspace/workspace.js';

/** The ACK CRDs in a folder, or in one file saved with `kubectl get crd -o yaml`. */
export function readClusterCrds(workspace: Workspace, place: string): CrdFacts[] {
  const inFolder = (workspace.list(place) ?? []).filter((name) => /\.(ya?ml|json)$/i.test(name));
  const files = workspace.hasFile(place) ? [place] : inFolder.map((name) => path.posix.join(place, name));
  const crds = files.flatMap((file) =>
    [...parseAllDocuments(workspace.readText(file))].flatMap((document) => {
      const [error] = document.errors;
      if (error) throw new UsageError(`${file}:${error.linePos?.[0].line ?? 1} is not valid YAML. Save it again.`);
      return extractCrdFacts(document.toJS() as Json);
    }),
  );
  if (crds.length === 0) {
    throw new UsageError(`There is no ACK CRD in ${place}. Save them with: kubectl get crd -o yaml > crds.yaml`);
  }
  return crds;
}
