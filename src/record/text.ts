import { compareText } from '../model/json.js';
import { type AdoptionRecord, RECORD_VERSION, type RecordedResource } from './record.js';

/** Git merges by line. Each entry has one, in a fixed order, and the blank lines keep changes to neighbours apart. */
export function recordText(record: AdoptionRecord): string {
  const { gated, scanned, options, unsealed, bindings = [], retired, unread, sources, resources } = record;
  const { layout, folders, gitops, earlierOptions } = record;
  const head = {
    formatVersion: RECORD_VERSION,
    gated,
    ...(layout && { layout }),
    ...(gitops && { gitops }),
    scanned,
    options,
    unsealed,
  };
  const lists = {
    ...(earlierOptions && {
      earlierOptions: earlierOptions.toSorted((a, b) => compareText(a.objects[0] ?? '', b.objects[0] ?? '')),
    }),
    ...(bindings.length > 0 ? { bindings } : {}),
    ...(folders && { folders: folders.toSorted((a, b) => compareText(a.folder, b.folder)) }),
    retired: retired.toSorted((a, b) => compareText(a.name, b.name)),
    unread: unread.toSorted((a, b) => compareText(JSON.stringify(a), JSON.stringify(b))),
    sources: sources.toSorted((a, b) => compareText(a.scanned, b.scanned) || compareText(a.file, b.file)),
    resources: resources.toSorted(inRecordOrder).map(withKeysInOrder),
  };
  const members = [
    ...Object.entries(head).map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`),
    ...Object.entries(lists).map(
      ([key, list]) => `  "${key}": [\n${list.map((entry) => `    ${JSON.stringify(entry)}`).join(',\n\n')}\n  ]`,
    ),
  ];
  return `{\n${members.join(',\n\n')}\n}\n`;
}

/** A merge keeps both branches' lines, which at the end of a list leaves a comma too few or too many. */
export function withCommasMended(text: string): string {
  return text.replace(/\}(?=\s*\n\s*\{)/g, '},').replace(/\},(?=\s*\n\s*\])/g, '}');
}

function inRecordOrder(a: RecordedResource, b: RecordedResource): number {
  return (
    compareText(a.scanned, b.scanned) ||
    compareText(a.deployment, b.deployment) ||
    compareText(a.address, b.address) ||
    compareText(a.name ?? '', b.name ?? '')
  );
}

/** Whichever command last touched an entry, it reads the same. What a reviewer looks for comes first. */
function withKeysInOrder(resource: RecordedResource): object {
  const { address, stage, verdict } = resource;
  const ordered: Record<string, unknown> = { address, stage, verdict };
  const keys = Object.keys(resource) as (keyof RecordedResource)[];
  for (const key of keys.filter((one) => resource[one] !== undefined).sort()) ordered[key] = resource[key];
  return ordered;
}
