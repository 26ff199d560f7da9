import { KINDS_BY_ID } from '../kinds/index.js';
import { groupBy } from '../model/collections.js';
import { compareText } from '../model/json.js';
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
import { yamlText } from '../text/yaml.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import {
  ATTRIBUTES_FILE,
  DISCOVER_FILE,
  folderOfPath,
  fromOwnFolder,
  HELD_BACK_FOLDER,
  inFolder,
  KUSTOMIZATION_FILE,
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
  return folders.map((folder) => {
    const resources = (byFolder.get(folder) ?? []).map(fromOwnFolder);
    // Otherwise kustomize sorts what it builds by Kind.
    const sortOptions = { order: 'fifo' };
    const document = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', sortOptions, resources };
    const content = yamlText(document, [`Everything but ${HELD_BACK_FOLDER}/.`]);
    return { path: inFolder(folder, KUSTOMIZATION_FILE), content };
  });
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
    ...[RECORD_FILE, KUSTOMIZATION_FILE, REPORT_FILE, PREREQUISITES_FILE, DISCOVER_FILE, `**/${STEPS_FOLDER}/*`].map(
      (file) => `${file} merge=union`,
    ),
    '',
  ].join('\n'),
};
