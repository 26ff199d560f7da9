import { compareText } from '../model/json.js';
import { type AdoptionRecord, isApplicable, objectsOf, ownFileOf } from '../record/record.js';
import { yamlText } from '../text/yaml.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import {
  ATTRIBUTES_FILE,
  DISCOVER_FILE,
  HELD_BACK_FOLDER,
  KUSTOMIZATION_FILE,
  RECORD_FILE,
  REPORT_FILE,
  STEPS_FOLDER,
} from '../workspace/output-paths.js';

/** Every run's files, with the graphs first and then by wave. */
export function kustomization(record: AdoptionRecord): FileToWrite {
  const waves = new Map<string, number>();
  for (const object of objectsOf(record)) {
    if (object.graph) waves.set(object.file, 0);
    const file = ownFileOf(object);
    if (isApplicable(object)) waves.set(file, Math.min(object.wave, waves.get(file) ?? object.wave));
  }
  const resources = [...waves]
    .sort(([a, first], [b, second]) => first - second || compareText(a, b))
    .map(([file]) => file);
  const document = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources };
  return { path: KUSTOMIZATION_FILE, content: yamlText(document, [`Everything but ${HELD_BACK_FOLDER}/.`]) };
}

export const GIT_ATTRIBUTES: FileToWrite = {
  path: ATTRIBUTES_FILE,
  content: [
    '# A shell cannot read a script with CRLF line ends.',
    '* text=auto eol=lf',
    '# A merge keeps the lines of both branches. Generate afterwards: that rewrites these files.',
    ...[RECORD_FILE, KUSTOMIZATION_FILE, REPORT_FILE, DISCOVER_FILE, `${STEPS_FOLDER}/*`].map(
      (file) => `${file} merge=union`,
    ),
    '',
  ].join('\n'),
};
