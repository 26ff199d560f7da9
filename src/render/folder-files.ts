import { KINDS_BY_ID } from '../kinds/index.js';
import { groupBy } from '../model/collections.js';
import { compareText, type JsonObject } from '../model/json.js';
import { tierOf } from '../plan/arrange/order.js';
import { appliedFolders } from '../record/layout.js';
import {
  type AdoptionRecord,
  isApplicable,
  listedGraphs,
  objectsOf,
  ownFileOf,
  type RecordedObject,
} from '../record/record.js';
import { twinPrefix } from '../record/twins.js';
import { yamlText } from '../text/yaml.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import {
  ATTRIBUTES_FILE,
  folderOfPath,
  fromOwnFolder,
  HELD_BACK_FOLDER,
  inFolder,
  KUSTOMIZATION_FILE,
  nameInPath,
  PREREQUISITES_FILE,
  RECORD_FILE,
  REPORT_FILE,
  STEPS_FOLDER,
} from '../workspace/output-paths.js';

/** One for each folder, with every run's files: graphs first, then by wave, and within a wave by tier. */
export function kustomizations(record: AdoptionRecord, folders = appliedFolders(record)): FileToWrite[] {
  const objects = objectsOf(record).toSorted(
    (a, b) => a.wave - b.wave || tierOfObject(a) - tierOfObject(b) || compareText(ownFileOf(a), ownFileOf(b)),
  );
  const graphs = listedGraphs(objects);
  const byFolder = groupBy(new Set([...graphs, ...objects.filter(isApplicable).map(ownFileOf)]), folderOfPath);
  const renamed = new Map(objects.filter(({ twin }) => twin !== undefined).map((one) => [ownFileOf(one), one]));
  const twins = groupBy(renamed.values(), (object) => folderOfPath(ownFileOf(object)));
  return folders.map((folder) => {
    const resources = (byFolder.get(folder) ?? []).map(fromOwnFolder);
    const patches = twins.get(folder)?.map(renaming);
    // Otherwise kustomize sorts what it builds by Kind.
    const sortOptions = { order: 'fifo' };
    const document = {
      apiVersion: 'kustomize.config.k8s.io/v1beta1',
      kind: 'Kustomization',
      sortOptions,
      resources,
      patches,
    };
    const content = yamlText(document, [`Everything but ${HELD_BACK_FOLDER}/.`]);
    return { path: inFolder(folder, KUSTOMIZATION_FILE), content };
  });
}

function renaming(object: RecordedObject): JsonObject {
  const { service, kind, name, instance, graph } = object;
  const target =
    instance === undefined
      ? { group: `${service}.services.k8s.aws`, kind, name }
      : { group: 'kro.run', kind: graph?.kind, name: nameInPath(instance) };
  const value = twinPrefix(object) + target.name;
  return { target, patch: JSON.stringify([{ op: 'replace', path: '/metadata/name', value }]) };
}

function tierOfObject({ service, kind }: RecordedObject): number {
  const declaration = KINDS_BY_ID.get(`${service}/${kind}`);
  return declaration ? tierOf(declaration) : 0;
}

export const GIT_ATTRIBUTES: FileToWrite = {
  path: ATTRIBUTES_FILE,
  content: [
    '# A shell cannot read a script with CRLF line ends.',
    '* text=auto eol=lf',
    '# A merge keeps the lines of both branches. Generate afterwards: that rewrites these files.',
    ...[RECORD_FILE, KUSTOMIZATION_FILE, REPORT_FILE, PREREQUISITES_FILE, '*.sh', `**/${STEPS_FOLDER}/*`].map(
      (file) => `${file} merge=union`,
    ),
    '',
  ].join('\n'),
};
