import type { Prepared } from '../generate.js';
import { type Json, memberAt } from '../model/json.js';
import { formatSpan } from '../model/span.js';
import { flatDocument } from '../plan/ack-document.js';
import type { AckObject, Entry } from '../plan/plan.js';
import type { RecordedObject } from '../record/record.js';
import { typeOf } from '../render/inventory.js';
import { yamlText } from '../text/yaml.js';
import { BUDGET, fitting, lines } from './budget.js';
import { differences, differenceText, type SpecOnDisk, valueText } from './differences.js';
import { adoptionKeysOf, type Explanation, identityText } from './explain.js';

/** One resource: what could go wrong and its remedy first, and its manifest last. */
export function explainEntry(entry: Entry, { manifests, history, plan }: Prepared, onDisk: SpecOnDisk): Explanation {
  const { resource, verdict, reasons, alternative, object, parents, leftovers } = entry;
  const holder = object ?? parents[0];
  const earlier = history.entryOf(plan.earlier.get(resource.id));
  const file = manifests.placements.get(holder?.resource.id ?? '')?.file;
  const place = plan.estate.deployments.length > 1 ? `${resource.deployment}, ` : '';
  const manifest = object && yamlText(flatDocument(object), []);
  const explanation = lines(
    `${resource.address} (${place}${formatSpan(resource.at)}): ${verdict}${holder ? `, in ${holder.kind.name}/${holder.name} (${file})` : ''}`,
    earlier?.stage && `In the folder it is ${earlier.stage}.`,
    reasons.map((reason) => `- ${reason}`),
    alternative && `Instead: ${alternative}`,
    object && [...promotionText(object, earlier, onDisk), adoptionFieldsText(object)],
    object && verdict !== 'ready' && `To look it up: ${object.command}`,
    some(leftovers.map(({ attribute, reason }) => `Not in the manifest: ${attribute}. ${reason}`)),
    manifest &&
      (manifest.length < BUDGET / 2 ? manifest : 'Its manifest is long: generate_manifest with this address shows it.'),
  );
  return {
    type: typeOf(entry),
    kind: holder?.kind.name,
    apiVersion: holder?.kind.crd.apiVersion,
    adoptionKeys: object && adoptionKeysOf(object.kind),
    adoptionFields: object?.adoptionFields,
    deployment: resource.deployment,
    address: resource.address,
    name: holder?.name,
    verdict,
    explanation,
  };
}

function adoptionFieldsText({ kind, adoptionFields }: AckObject): string {
  if (adoptionFields) return `Its adoption-fields are ${JSON.stringify(adoptionFields)}.`;
  return `${identityText(kind)}${adoptionKeysOf(kind).length > 0 ? ' Their values are not known yet.' : ''}`;
}

/** Only the folder's file can be promoted, and it may be older than the evidence. */
function promotionText(object: AckObject, earlier: RecordedObject | undefined, onDisk: SpecOnDisk): string[] {
  const { verdict, evidence, spec, findings, drift } = object;
  const written = earlier && onDisk(earlier);
  const stale = written ? differences(spec, written) : [];
  const fields = [...new Set(findings.flatMap((finding) => finding.fields))];
  const valueAt = (path: string): Json | undefined => path.split('.').reduce(memberAt, written ?? spec);
  const omitted = fields.filter((field) => valueAt(field) === undefined);
  const drifted = some(
    drift.map(
      ({ path, source, deployed, harm }) =>
        `Drift in ${path}: the source has ${valueText(source)} and the ${evidence} ${valueText(deployed)}. ` +
        `The manifest follows the ${evidence}; from the source alone, ACK would ${harm}.`,
    ),
  );

  if (stale.length > 0) {
    return [
      `If its file is promoted as it is, ACK changes these from what the ${evidence} now says. Call run_adoption first.`,
      ...some(stale.map((one) => `  ${differenceText(one)}`)),
      ...drifted,
    ];
  }
  if (earlier && !written)
    return [
      'Its file could not be compared with the evidence. verify_adoption does that from the cluster.',
      ...drifted,
    ];
  if (verdict === 'ready') {
    return [
      `If promoted, by the ${evidence}: nothing changes in AWS but ACK's own tags. ACK then keeps it as its spec says.`,
      ...drifted,
    ];
  }
  const harm = verdict === 'needs-discovery' ? 'perhaps create a duplicate' : 'overwrite what AWS has with its spec';
  return [
    `promote refuses it. Without read-only, ACK would ${harm}.`,
    ...some(
      fields.flatMap((field) => (omitted.includes(field) ? [] : `  It sets ${field} to ${valueText(valueAt(field))}.`)),
    ),
    ...(omitted.length > 0 ? [`  It omits, and so may reset: ${omitted.join(', ')}.`] : []),
    ...drifted,
  ];
}

function some(all: readonly string[]): string[] {
  const shown = fitting(all, BUDGET / 5);
  return shown.length < all.length ? [...shown, `  and ${all.length - shown.length} more`] : shown;
}
