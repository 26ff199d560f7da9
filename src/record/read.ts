import { readFileSync } from 'node:fs';
import path from 'node:path';
import { BINDING_WAYS } from '../model/account.js';
import { BLOCKER_KINDS } from '../model/blocker.js';
import { distinct, groupBy } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import { isJsonObject, type Json, type JsonObject, objectOf, parseJsonIfValid } from '../model/json.js';
import { textOnDisk } from '../workspace/output-changes.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { isFile } from '../workspace/scan.js';
import { decodeText } from '../workspace/text.js';
import { type Format1, fromFormat1 } from './format-1.js';
import { type AdoptionRecord, isObject, LAYOUTS, RECORD_VERSION, type RecordedResource, STAGES } from './record.js';
import { withCommasMended } from './text.js';

const CONFLICT_MARKER = /^(<{7}|={7}|>{7})( .*)?$/m;
const VERDICTS: readonly Json[] = ['ready', 'observe', 'needs-discovery', 'folded', 'skipped'];

/** The record as it is on disk. Undefined if the folder has none. */
export function recordTextIn(folder: string): string | undefined {
  const file = path.join(folder, RECORD_FILE);
  return isFile(file) ? decodeText(readFileSync(file)).replaceAll('\r\n', '\n') : undefined;
}

/** In the current format, whichever it was stored in. Undefined if the folder has none. */
export function readRecord(folder: string, text = recordTextIn(folder)): AdoptionRecord | undefined {
  if (text === undefined) return undefined;
  const marker = CONFLICT_MARKER.exec(text);
  if (marker) {
    throw new UsageError(
      `${RECORD_FILE}:${text.slice(0, marker.index).split('\n').length} has a merge conflict marker, so nothing was ` +
        'done. Keep the lines of both sides, delete the markers, and run the command again.',
    );
  }

  const json = parseJsonIfValid(withCommasMended(text));
  if (!isJsonObject(json)) throw damaged();
  if (Number(json.formatVersion) > RECORD_VERSION) {
    throw new UsageError(`${RECORD_FILE} has format ${json.formatVersion}, from a newer release. Upgrade ack-adopt.`);
  }
  if (isFormat1(json)) {
    const files = Object.fromEntries(Object.entries(json.files).filter(([file]) => isInside(file)));
    return fromFormat1({ ...json, files }, (file) => textOnDisk(folder, file) ?? '');
  }
  if (!isFormat2(json)) throw damaged();
  const { gated, scanned, options, unsealed, bindings = [], retired, unread = [], sources, resources } = json;
  return {
    gated,
    layout: json.layout,
    gitops: json.gitops,
    folders: json.folders && distinct(json.folders),
    scanned,
    options,
    earlierOptions: json.earlierOptions && distinct(json.earlierOptions),
    unsealed,
    bindings: distinct(bindings),
    retired: distinct(retired),
    unread: distinct(unread),
    sources: distinct(sources),
    resources: withDistinctNames(withoutDoubles(resources)),
  };
}

function damaged(): UsageError {
  return new UsageError(
    `${RECORD_FILE} in the output folder is damaged, so nothing was done. Restore it from version control: ` +
      'it alone knows which objects are live.',
  );
}

/** A merge may leave two entries for one resource. That of the branch that gave it an object counts. */
function withoutDoubles(resources: readonly RecordedResource[]): RecordedResource[] {
  const byAddress = groupBy(
    resources,
    ({ scanned, deployment, stack, address }) => `${scanned}\n${deployment}\n${stack}\n${address}`,
  );
  return [...byAddress.values()].flatMap((entries): RecordedResource[] => {
    if (entries.length === 1) return entries;
    const objects = distinct(entries.filter(isObject));
    const others = entries.filter((entry) => !isObject(entry));
    const double = objects.find((object, index) => objects.findIndex(({ name }) => name === object.name) < index);
    if (double) {
      const stages = objects.filter(({ name }) => name === double.name).map(({ stage }) => stage ?? 'needs-discovery');
      throw new UsageError(
        `${RECORD_FILE} has two entries for ${double.address} (${stages.join(' and ')}), since two branches changed it, so nothing ` +
          `was done. Choose one branch: delete the other's lines for ${double.instance ?? double.file}, and take that file from yours.`,
      );
    }
    const other = others.find(({ verdict }) => verdict === 'folded') ?? others[0];
    return other && objects.length === 0 ? [other] : objects;
  });
}

function withDistinctNames(resources: RecordedResource[]): RecordedResource[] {
  const byName = groupBy(resources.filter(isObject), ({ service, kind, name }) => `${service}/${kind}/${name}`);
  const [first, second] = [...byName.values()].find((alike) => alike.length > 1) ?? [];
  if (!first || !second) return resources;
  const [ours, theirs] = [first, second].map(
    ({ scanned, deployment, address }) => `${address} in ${path.posix.join(scanned, deployment)}`,
  );
  throw new UsageError(
    `${RECORD_FILE} gives the name ${first.name} to both ${ours} and ${theirs}, since two branches chose it, so nothing was done. ` +
      `Delete the line of the one that ${first.instance ?? first.file} does not hold, and generate it again.`,
  );
}

function isFormat1(json: JsonObject): json is JsonObject & Format1 {
  return (
    json.formatVersion === 1 &&
    typeof json.scanned === 'string' &&
    [json.names, json.sources, json.files].every(isTextMap) &&
    isListOf(json.resources, isRow)
  );
}

function isFormat2(json: JsonObject): json is JsonObject & AdoptionRecord {
  const isEntry = (row: JsonObject): boolean =>
    isRow(row) &&
    hasTexts(row, 'scanned', 'deployment') &&
    (row.stage === undefined || STAGES.some((stage) => stage === row.stage)) &&
    (row.twin === undefined || Number.isSafeInteger(row.twin)) &&
    (row.blockers === undefined || isListOf(row.blockers, isBlocker)) &&
    isListOf(objectOf(row.graph).leaves ?? [], isFormerGraph) &&
    (row.aliases === undefined ||
      (Array.isArray(row.aliases) && row.aliases.every((alias) => typeof alias === 'string'))) &&
    (row.units === undefined || isListOf(row.units, (unit) => hasTexts(unit, 'address', 'file')));
  return (
    json.formatVersion === RECORD_VERSION &&
    typeof json.gated === 'boolean' &&
    typeof json.scanned === 'string' &&
    LAYOUTS.some((layout) => layout === (json.layout ?? 'flat')) &&
    isListOf(json.folders ?? [], isFolder) &&
    (json.gitops === undefined || isListOf([json.gitops], isGitOps)) &&
    isJsonObject(json.options) &&
    isListOf(json.earlierOptions ?? [], ({ options, objects }) => isJsonObject(options) && Array.isArray(objects)) &&
    isTextMap(json.unsealed) &&
    Object.keys(json.unsealed).every(isInside) &&
    isListOf(json.bindings ?? [], isBinding) &&
    isListOf(json.retired, (entry) => hasTexts(entry, 'name', 'holder')) &&
    isListOf(json.unread ?? [], (entry) => isBlocker(entry) && hasTexts(entry, 'scanned', 'deployment', 'root')) &&
    isListOf(json.sources, (entry) => hasTexts(entry, 'scanned', 'file', 'digest')) &&
    isListOf(json.resources, isEntry)
  );
}

function isFormerGraph(json: JsonObject): boolean {
  return hasTexts(json, 'file', 'kind', 'digest') && isInside(String(json.file));
}

function isGitOps(json: JsonObject): boolean {
  return json.tool === 'flux'
    ? hasTexts(json, 'path', 'source')
    : json.tool === 'argocd' && hasTexts(json, 'path', 'repository');
}

function isFolder(json: JsonObject): boolean {
  return hasTexts(json, 'scanned', 'deployment', 'folder') && /^[a-z0-9-]+$/.test(String(json.folder));
}

function isBinding(json: JsonObject): boolean {
  return BINDING_WAYS.some((way) => way === json.by) && hasTexts(json, 'role') && /^\d{12}$/.test(String(json.account));
}

function isBlocker(json: JsonObject): boolean {
  return BLOCKER_KINDS.some((kind) => kind === json.kind) && hasTexts(json, 'cause', 'remedy');
}

function isRow(row: JsonObject): boolean {
  const { verdict = null, source, reasons, file, instance } = row;
  const hasObject = verdict !== 'folded' && verdict !== 'skipped';
  return (
    VERDICTS.includes(verdict) &&
    hasTexts(row, 'root', 'address', 'type', ...(hasObject ? ['service', 'kind', 'name', 'file'] : [])) &&
    isJsonObject(source) &&
    hasTexts(source, 'file') &&
    Array.isArray(reasons) &&
    [file, instance].every((one) => one === undefined || (typeof one === 'string' && isInside(one)))
  );
}

/** The record is a file like any other, so a path in it may lead anywhere. */
function isInside(file: string): boolean {
  return !path.isAbsolute(file) && !file.split(/[\\/]/).includes('..');
}

function hasTexts(json: JsonObject, ...keys: string[]): boolean {
  return keys.every((key) => typeof json[key] === 'string');
}

function isTextMap(json: Json | undefined): json is Readonly<Record<string, string>> {
  return isJsonObject(json) && hasTexts(json, ...Object.keys(json));
}

function isListOf(json: Json | undefined, isItem: (item: JsonObject) => boolean): boolean {
  return Array.isArray(json) && json.every((item) => isJsonObject(item) && isItem(item));
}
