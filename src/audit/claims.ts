import path from 'node:path';
import { KINDS_BY_ID } from '../kinds/index.js';
import type { Kind } from '../mapping/kind.js';
import { groupBy } from '../model/collections.js';
import { isJsonObject, type Json, parseJsonIfValid } from '../model/json.js';
import { parentsAmong } from '../record/parents.js';
import {
  type AdoptionRecord,
  isApplicable,
  listedGraphs,
  objectsOf,
  ownFileOf,
  type RecordedResource,
  releasedFiles,
} from '../record/record.js';
import { KUSTOMIZATION_FILE } from '../workspace/output-paths.js';
import { type AckOnDisk, listAt, type ObjectOnDisk, objectAt, type Problem, problemIn } from './documents.js';

export function kindOf({ service, kind }: AckOnDisk): Kind | undefined {
  return KINDS_BY_ID.get(`${service}/${kind}`);
}

export function adoptionFieldsOf({ annotations }: AckOnDisk): Json | undefined {
  const text = annotations['services.k8s.aws/adoption-fields'];
  return typeof text === 'string' ? parseJsonIfValid(text) : undefined;
}

/** Each resource in the record has what the record says, and nothing else claims its name or its AWS resource. */
export function coverageProblems(
  record: AdoptionRecord,
  objects: readonly ObjectOnDisk[],
  acks: readonly AckOnDisk[],
): Problem[] {
  const acksByFile = groupBy(acks, ({ file }) => file);
  const filesWithObjects = new Set(objects.map(({ file }) => file));
  const withObjects = record.resources.filter(({ verdict }) => verdict !== 'skipped');
  const released = releasedFiles(record);
  const parentsOf = parentsAmong(objectsOf(record));

  function faultOf(resource: RecordedResource): string | undefined {
    const { verdict, file = '', service, kind, name, slot, instance, stage } = resource;
    if (verdict === 'folded') return parentsOf(resource).length > 0 ? undefined : 'has no parent';
    if (released.has(instance ?? file)) {
      const lost = [file, instance].find((one) => one !== undefined && !filesWithObjects.has(one));
      return lost && `has lost ${lost}. Restore it, or run \`ack-adopt forget\` if it now lives elsewhere`;
    }
    const isOfKind = (ack: AckOnDisk): boolean => ack.service === service && ack.kind === kind;
    const isNamed = (ack: AckOnDisk): boolean => isOfKind(ack) && objectAt(ack.json, 'metadata').name === name;
    const isIt = (ack: AckOnDisk): boolean => (slot === undefined ? isNamed(ack) : isOfKind(ack) && ack.slot === slot);
    const found = (acksByFile.get(file) ?? []).filter(isIt);
    if (found.length !== 1) return `has ${found.length} objects in ${file}, not one`;
    if (instance !== undefined && !filesWithObjects.has(instance)) return `has lost its instance, ${instance}`;
    const made = instance === undefined ? found[0] : acksByFile.get(instance)?.find(isNamed);
    const isWritable = made !== undefined && made.annotations['services.k8s.aws/read-only'] !== 'true';
    if (!isWritable || stage === 'promoted') return undefined;
    return `is ${verdict === 'ready' ? 'not promoted' : verdict}, but its manifest is not read-only`;
  }

  return withObjects.flatMap((resource) => {
    const fault = faultOf(resource);
    return fault ? [{ file: resource.file ?? 'adoption.json', message: `${resource.address} ${fault}.` }] : [];
  });
}

/** With pruning on, an object that drops out of the kustomization, as in a merge, drops out of the cluster. */
export function unlisted(record: AdoptionRecord, objects: readonly ObjectOnDisk[]): Problem[] {
  const kustomizations = objects.filter(({ file }) => path.posix.basename(file) === KUSTOMIZATION_FILE);
  if (record.layout !== 'folders' && !kustomizations.some(({ file }) => file === KUSTOMIZATION_FILE)) return [];
  const lists = new Map(kustomizations.map(({ file, json }) => [file, new Set(listAt(json, 'resources'))]));
  const files = new Set([...listedGraphs(objectsOf(record)), ...objectsOf(record).filter(isApplicable).map(ownFileOf)]);
  return [...files].flatMap((file) => {
    const list = path.posix.join(file, '..', KUSTOMIZATION_FILE);
    const isListed = lists.get(list)?.has(path.posix.basename(file));
    return isListed ? [] : { file: list, message: `${file} is not listed. Generate again.` };
  });
}

/** Two objects with one Kubernetes name, or for one AWS resource. It needs no record. */
export function doubleClaims(
  objects: readonly ObjectOnDisk[],
  acks: readonly AckOnDisk[],
  record: AdoptionRecord | undefined,
): Problem[] {
  const named = objects.filter(({ json }) => objectAt(json, 'metadata').name !== undefined);
  const byName = groupBy(named, ({ json }) => {
    const { name, namespace } = objectAt(json, 'metadata');
    return JSON.stringify([String(json.apiVersion).split('/')[0], json.kind, namespace, name]);
  });

  const sameNames = [...byName.values()].flatMap(([first, ...others]) =>
    others.map((other) => problemIn(other, `has the same name as ${first?.file}.`)),
  );
  return [...sameNames, ...sameResources(acks, record)];
}

function sameResources(acks: readonly AckOnDisk[], record: AdoptionRecord | undefined): Problem[] {
  const accounts = new Map(record?.resources.map(({ file, instance = file, account }) => [instance, account]));
  // An object has no account of its own. Where the record does not know it, the namespace stands for it.
  function shareAccount(a: AckOnDisk, b: AckOnDisk): boolean {
    const [ours, theirs] = [accounts.get(a.file), accounts.get(b.file)];
    if (ours !== undefined && theirs !== undefined) return ours === theirs;
    return objectAt(a.json, 'metadata').namespace === objectAt(b.json, 'metadata').namespace;
  }

  const applied = acks.filter(({ slot, isHeldBack }) => slot === undefined && !isHeldBack);
  const byIdentity = groupBy(applied, (ack): string | undefined => JSON.stringify(identityOf(ack)));
  byIdentity.delete(undefined);
  return [...byIdentity.values()].flatMap((alike) =>
    alike.flatMap((ack) => {
      const first = alike.find((other) => shareAccount(ack, other));
      return first && first !== ack ? problemIn(ack, `claims the same AWS resource as ${first.file}.`) : [];
    }),
  );
}

function identityOf(ack: AckOnDisk): Json[] | undefined {
  const kind = kindOf(ack);
  if (!kind) return undefined;
  const given = adoptionFieldsOf(ack);
  const { adoptionFields, key } = kind.identity;
  const parts = adoptionFields
    ? Object.keys(adoptionFields).map((name) => (isJsonObject(given) ? given[name] : undefined))
    : key.map(
        (fact) => specValue(ack, kind.facts[fact]?.spec) ?? (kind.facts[fact]?.built === undefined ? undefined : null),
      );
  const region = kind.foundInAnyRegion ? null : (ack.annotations['services.k8s.aws/region'] ?? null);
  return parts.every((part) => part !== undefined) ? [kind.id, region, ...parts] : undefined;
}

function specValue({ json }: AckOnDisk, field: string | undefined): Json | undefined {
  const keys = field?.split('.') ?? [];
  const last = keys.pop();
  return last === undefined ? undefined : objectAt(json, 'spec', ...keys)[last];
}
