import { whyOnlyAdopts } from '../../graphs/graph.js';
import { groupBy } from '../../model/collections.js';
import { objectOf } from '../../model/json.js';
import type { AckObject, Entry, Finding } from '../../plan/plan.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong, plain, table } from '../../text/markdown.js';
import { typeOf } from '../inventory.js';
import { NONE, named, type PageInput, place } from './context.js';

export function inventory(input: PageInput): string {
  const { entries } = input.plan;
  const header = ['Resource', 'Source', 'Kind', 'File', 'adoption-fields', 'Verdict'];
  const rows = entries.map((entry) => inventoryRow(entry, input));
  return blocks(
    foldedIfLong(rows.length, count(rows.length, 'resource'), table(header, rows)),
    readOnlyReasons(input),
    takeOvers(input.plan.objects),
    newInstances(input),
    precomputedFields(input),
    keptObjects(input),
    '### Files',
    files(input),
  );
}

function inventoryRow({ resource, verdict, object, parents }: Entry, input: PageInput): string[] {
  const { manifests } = input;
  const holder = object ?? parents[0];
  const placement = holder && manifests.placements.get(holder.resource.id);
  const file = [placement?.file, placement?.instance].flatMap((path) => (path ? code(path) : [])).join(', ');
  const into = object ? '' : parents.map((parent) => code(parent.resource.address)).join(', ');
  return [
    named(input, resource),
    place(resource.at),
    holder ? `${holder.kind.service} ${holder.kind.name}` : '',
    file,
    object?.adoptionFields ? code(JSON.stringify(object.adoptionFields)) : '',
    into ? `${verdict} into ${into}` : verdict,
  ];
}

/** Objects of one Kind tend to be held for the same reason, so each reason is given once. */
function readOnlyReasons(input: PageInput): string | false {
  const objects = input.plan.objects.filter(({ verdict }) => verdict === 'observe');
  const held = objects.flatMap((object) => object.findings.map((finding) => ({ object, finding })));
  const parts = Array.from(groupBy(held, ({ finding }) => finding.message + finding.remedy).values(), (alike) => {
    const [text] = alike.slice(0, 1).map(({ finding }) => findingText(finding));
    const addresses = alike.map(({ object }) => named(input, object.resource));
    return blocks(text, foldedIfLong(addresses.length, count(addresses.length, 'object'), bullets(addresses)));
  });
  return (
    parts.length > 0 &&
    blocks(
      '### Why objects stay read-only',
      foldedIfLong(parts.length + held.length, count(parts.length, 'reason'), parts.join('\n\n')),
    )
  );
}

/** YAML takes a key once, so the entries that the reasons name one by one are merged here. */
function takeOvers(objects: readonly AckObject[]): string | false {
  const entries = objects.flatMap(({ findings }) => findings.flatMap(({ takeOver }) => takeOver ?? []));
  const lines = Array.from(
    groupBy(entries, ({ key }) => key),
    ([key, alike]) => `  ${key}: [${[...new Set(alike.flatMap(({ paths }) => paths))].join(', ')}]`,
  );
  return (
    lines.length > 0 &&
    blocks(
      '### Fields with another writer',
      'Keep only the fields that git is to own, and stop their other writers. ' +
        'Then paste this into `ack-adopt.yaml`, or add its entries to the `takeOver` that is there.',
      foldedIfLong(lines.length, count(lines.length, 'resource'), codeBlock('yaml', ['takeOver:', ...lines])),
    )
  );
}

export function findingText({ message, remedy }: Finding): string {
  return remedy ? `${plain(message)} **To settle it:** ${plain(remedy)}` : plain(message);
}

function keptObjects(input: PageInput): string | false {
  const rows = input.kept.map((one) => [named(input, one), code(one.file), plain(one.reason ?? '')]);
  return (
    rows.length > 0 &&
    blocks(
      '### Kept from earlier runs',
      'This run did not write these objects anew. `ack-adopt status .` says how far each deployment has come.',
      foldedIfLong(rows.length, count(rows.length, 'object'), table(['Resource', 'File', 'Why'], rows.sort())),
    )
  );
}

function newInstances({ graphs }: PageInput): string | false {
  const rows = graphs.map(({ name, kind, document }) => {
    const reason = whyOnlyAdopts(objectOf(document.spec));
    return [code(name), code(kind), reason === undefined ? 'Yes' : plain(`No, because ${reason}.`)];
  });
  return (
    rows.length > 0 &&
    blocks(
      '### Graphs',
      'To add an instance, write its inputs, `context` and `create: true` in a file outside this folder, and check it with ' +
        "`ack-adopt audit . --instances FILE`. Each field's description in the graph says which values it takes.",
      foldedIfLong(rows.length, count(rows.length, 'graph'), table(['Graph', 'Kind', 'Takes `create: true`'], rows)),
    )
  );
}

function precomputedFields({ graphs }: PageInput): string | false {
  const rows = graphs.flatMap(({ name, precomputed }) =>
    precomputed.map(({ field, reason }) => [code(name), code(field), plain(reason)]),
  );
  return (
    rows.length > 0 &&
    blocks(
      '### Precomputed graph fields',
      "These instance fields were worked out ahead. They do not follow when the module's inputs change.",
      foldedIfLong(rows.length, count(rows.length, 'field'), table(['Graph', 'Field', 'Why'], rows)),
    )
  );
}

function files({ manifests, extras }: PageInput): string {
  const rows = [
    ...manifests.files.map(({ path, source }) => [code(path), place(source)]),
    ...Array.from(extras, ([path, purpose]) => [code(path), purpose]),
  ];
  return foldedIfLong(rows.length, count(rows.length, 'file'), table(['File', 'From'], rows));
}

export function skipped(input: PageInput): string {
  const entries = input.plan.entries.filter(({ verdict }) => verdict === 'skipped');
  const rows = entries.map((entry) => [
    named(input, entry.resource),
    code(typeOf(entry)),
    place(entry.resource.at),
    plain(entry.reasons.join(' ')),
    plain(entry.alternative ?? ''),
  ]);
  const header = ['Resource', 'Type', 'Source', 'Why', 'Instead'];
  return rows.length === 0 ? NONE : foldedIfLong(rows.length, count(rows.length, 'resource'), table(header, rows));
}

export function unmappedAttributes(input: PageInput): string {
  const rows = input.plan.entries.flatMap(({ resource, leftovers }) =>
    leftovers.map(({ attribute, at, is, reason }) => {
      const why = is === 'cannotExpress' ? `ACK cannot express ${reason}.` : reason;
      return [named(input, resource), code(attribute), place(at ?? resource.at), plain(why)];
    }),
  );
  const header = ['Resource', 'Attribute', 'Source', 'Why it is in no manifest'];
  return rows.length === 0 ? NONE : foldedIfLong(rows.length, count(rows.length, 'attribute'), table(header, rows));
}
