import { listAt, type ObjectOnDisk, objectAt, parseObjects } from '../audit/documents.js';
import { checkGraph } from '../audit/kro/index.js';
import { groupBy } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import { digestOf } from '../model/digest.js';
import type { JsonObject } from '../model/json.js';
import { ownFileOf, type RecordedObject } from '../record/record.js';
import { withVerdictComment } from '../record/verdict-comment.js';
import { yamlText } from '../text/yaml.js';
import { adoptEntryOf, READ_ONLY, switchOf, withReadOnly } from '../verify/read-only.js';
import { type FileToWrite, textOnDisk } from '../workspace/output-changes.js';

/** An object as the record has it, and whether it is to be writable. */
export type Switch = readonly [object: RecordedObject, isWritable: boolean];

/** The files of these objects as they are on disk, with nothing changed but `read-only` and the comment that gives the verdict. */
export async function switchedFiles(folder: string, switches: readonly Switch[]): Promise<FileToWrite[]> {
  const files: FileToWrite[] = [];
  for (const [file, alike] of groupBy(switches, ([object]) => object.file)) {
    const onDisk = read(folder, file);
    const [object, isWritable] = alike[0] ?? [];
    if (object?.instance === undefined) {
      const text = object ? withVerdictComment(onDisk.text, object) : onDisk.text;
      files.push(rewritten({ ...onDisk, text }, withAnnotation(onDisk.json, isWritable === true)));
      continue;
    }

    const byInstance = groupBy(alike, ([member]) => ownFileOf(member));
    const instances = Array.from(byInstance.keys(), (instance) => read(folder, instance));
    const { members } = await checkGraph(
      onDisk.json,
      instances.map(({ json }) => json),
    );
    for (const instance of instances) {
      let spec = objectAt(instance.json, 'spec');
      for (const [member, writable] of byInstance.get(instance.file) ?? []) {
        const ofSlot = members.get(instance.json)?.filter(({ id }) => id === member.slot) ?? [];
        const index = ofSlot.findIndex(({ object }) => objectAt(object, 'metadata').name === member.name);
        spec = withField(spec, onDisk, member, index, ofSlot[index]?.key, !writable);
      }
      files.push(rewritten(instance, { ...instance.json, spec }));
    }
  }
  return files;
}

/** The objects with the digests of these files, which every member of an instance carries. */
export function withDigests(objects: readonly RecordedObject[], files: readonly FileToWrite[]): RecordedObject[] {
  const digests = new Map(files.map(({ path, content }) => [path, digestOf(content)]));
  return objects.map((object) => {
    const digest = digests.get(ownFileOf(object));
    return digest === undefined ? object : { ...object, digest };
  });
}

function read(folder: string, file: string): ObjectOnDisk {
  const [object, second] = parseObjects(file, textOnDisk(folder, file) ?? '').objects;
  if (object && !second) return object;
  throw new UsageError(
    `${file} is missing, or no longer holds one object, so nothing was done. Restore it from version control, or drop ` +
      'its objects with `ack-adopt forget`.',
  );
}

function rewritten({ file, text }: ObjectOnDisk, json: JsonObject): FileToWrite {
  return { path: file, content: `${/^(#.*\n)*/.exec(text)?.[0]}${yamlText(json, [])}` };
}

/** In the place where `generate` puts it: after ACK's other annotations, and before Argo CD's. */
function withAnnotation(json: JsonObject, isWritable: boolean): JsonObject {
  const others = Object.entries(objectAt(json, 'metadata', 'annotations')).filter(([key]) => key !== READ_ONLY);
  const place = others.findLastIndex(([key]) => !key.startsWith('argocd.argoproj.io/')) + 1;
  const annotations = Object.fromEntries(isWritable ? others : others.toSpliced(place, 0, [READ_ONLY, 'true']));
  return { ...json, metadata: { ...objectAt(json, 'metadata'), annotations } };
}

/** `index` is the member's place among those of its slot, which is that of its item in the instance's list. */
function withField(
  spec: JsonObject,
  graph: ObjectOnDisk,
  { slot, address }: RecordedObject,
  index: number,
  key: string | undefined,
  isReadOnly: boolean,
): JsonObject {
  const resource = listAt(objectAt(graph.json, 'spec'), 'resources').find((one) => objectAt(one).id === slot);
  const entry = index < 0 ? undefined : adoptEntryOf(objectAt(resource));
  if (entry) return withReadOnly(spec, entry.isKeyed ? [entry.id, key ?? ''] : [entry.id], isReadOnly);
  const found = index < 0 ? undefined : switchOf(objectAt(resource));
  if (!found) {
    throw new UsageError(
      `${graph.file} and its instance no longer give ${address} a read-only field, so nothing was done. Restore them from version control.`,
    );
  }
  const { field, list } = found;
  if (list === undefined) return { ...spec, [field]: isReadOnly };
  const items = listAt(spec, list);
  return { ...spec, [list]: items.with(index, { ...objectAt(items[index]), [field]: isReadOnly }) };
}
