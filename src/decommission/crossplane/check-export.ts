import { groupBy } from '../../model/collections.js';
import { UsageError } from '../../model/diagnostic.js';
import { addressesOf } from '../../model/estate.js';
import { isWithinScopes } from '../../model/scope.js';
import type { AdoptionRecord, RecordedResource } from '../../record/record.js';
import { type CheckFinding, chooseDeployment, type ReleaseCheck, stageTest } from '../recorded.js';
import { SAVE_EXPORT } from './save-export.js';
import {
  addressOfStored,
  composedBy,
  controllerOf,
  EXPORT,
  isManaged,
  isPaused,
  isSetByComposition,
  mayRefusePolicies,
  mayWrite,
  protections,
  type StoredObject,
} from './stored-object.js';

const CROSSPLANE_TYPE = /\.aws\.(m\.)?(upbound|crossplane)\.io$/;
const WARNINGS = new Set(['still-writes', 'unmanaged', 'deleted-with-composite', 'others-unprotected']);

export interface ExportCheck extends ReleaseCheck {
  /** How many of the promoted resources can be deleted from the cluster, and stay in AWS. */
  readonly orphaned: number;
}

interface Options {
  readonly root?: string;
  /** The scopes of one wave. */
  readonly only?: readonly string[];
}

/** Deleting the promoted managed resources, and the composites that hold them, must delete nothing in AWS. */
export function checkExport(
  record: AdoptionRecord,
  json: unknown,
  { root: requested, only = [] }: Options = {},
): ExportCheck {
  const { data } = EXPORT.safeParse(json);
  if (!data) throw new UsageError(`That is no export of a cluster. Run \`${SAVE_EXPORT} > FILE\`.`);
  const ofCrossplane = record.resources.filter(({ type }) => CROSSPLANE_TYPE.test(type));
  if (!ofCrossplane.some(({ released }) => released)) {
    throw new UsageError('adoption.json releases no Crossplane resource, so no export can be checked.');
  }
  const cluster = new Cluster(data.items);
  const twinOf = (resource: RecordedResource): StoredObject | undefined =>
    addressesOf(resource).flatMap((address) => cluster.byAddress.get(address) ?? [])[0];
  // One cluster may hold several roots, and a pass for the largest must not be taken for a pass for all.
  const [root, own] = chooseDeployment(ofCrossplane, (some) => Number(some.some(twinOf)), requested);
  const [isPromoted, isDone] = [stageTest(own, 'promoted', 'released'), stageTest(own, 'released')];
  const promoted = own.filter((resource) => resource.released && isPromoted(resource));
  const due = promoted.filter((one) => isWithinScopes({ only }, one) && (twinOf(one) || !isDone(one)));

  const findings = due.flatMap((resource) => mismatch(resource, twinOf(resource)) ?? []);
  if (due.length === 0) {
    findings.push({
      code: 'nothing-promoted',
      message: `Nothing of ${root} in that scope is promoted and in Crossplane.`,
    });
  }
  const leaving = cluster.deletedWith(
    due.flatMap((resource) => twinOf(resource) ?? []),
    findings,
  );
  const takenOver = new Set(promoted.map(twinOf));
  findings.push(...[...leaving].flatMap((object) => findingsOn(object, takenOver.has(object))));

  const others = data.items.filter((one) => isManaged(one) && !leaving.has(one) && !protections(one).length);
  if (others.length > 0) {
    const message = `Leave the other managed resources in place: deleting ${others.length} of them would delete what they manage.`;
    findings.push({ code: 'others-unprotected', message });
  }
  const problems = findings.filter(({ code }) => !WARNINGS.has(code));
  problems.sort((a, b) => Number(b.code === 'destroyed') - Number(a.code === 'destroyed'));
  const warnings = findings.filter(({ code }) => WARNINGS.has(code));
  return { passed: problems.length === 0, root, orphaned: problems.length === 0 ? due.length : 0, problems, warnings };
}

function finding(code: string, address: string, text: string): CheckFinding {
  return { code, address, message: `${address} ${text}` };
}

function mismatch(
  { address, identifiers }: RecordedResource,
  twin: StoredObject | undefined,
): CheckFinding | undefined {
  if (!twin) {
    return finding(
      'not-in-export',
      address,
      'is not in the export. Check the cluster, or generate again with --state.',
    );
  }
  const [ours, theirs] = [identifiers?.arn, twin.status.atProvider?.arn].map((arn) => arn?.replace(/:\*$/, ''));
  if (!ours || !theirs || ours === theirs) return undefined;
  return finding('other-resource', address, 'stands for another AWS resource than the one adopted. Check the cluster.');
}

function findingsOn(object: StoredObject, isTakenOver: boolean): CheckFinding[] {
  const about = (code: string, text: string): CheckFinding => finding(code, addressOfStored(object), text);
  const paused = isPaused(object)
    ? [about('paused', 'is paused, so its deletion would hang. Remove the annotation.')]
    : [];
  if (composedBy(object)) return paused;
  if (!isManaged(object)) return [about('deleted-with-composite', 'goes with its composite.')];

  const fields = protections(object);
  if (fields.length === 0) {
    const isMisled = object.spec.deletionPolicy === 'Orphan';
    const why = isMisled ? ', in spite of deletionPolicy: Orphan' : '';
    return [about('destroyed', `would be DESTROYED${why}. Set managementPolicies: ["Observe"].`), ...paused];
  }
  if (paused.length === 0 && mayRefusePolicies(object)) {
    const text =
      'is not Synced, so its provider may have management policies turned off. Set deletionPolicy: Orphan too.';
    return [about('not-synced', text)];
  }
  if (controllerOf(object) !== undefined && !fields.some((field) => isSetByComposition(object, field))) {
    const text = object.metadata.managedFields
      ? 'has a policy that its Composition did not set, and may undo. Set it there.'
      : 'is composed, and the export does not show who set its policy. Save it with --show-managed-fields.';
    return [about('not-from-composition', text), ...paused];
  }
  if (!isTakenOver)
    return [...paused, about('unmanaged', 'goes with its composite, and nothing will manage what it leaves.')];
  return mayWrite(object)
    ? [...paused, about('still-writes', 'is written to by both tools until it is deleted.')]
    : paused;
}

class Cluster {
  readonly byAddress: ReadonlyMap<string, StoredObject>;
  readonly #byUid: ReadonlyMap<string, StoredObject>;
  readonly #byController: ReadonlyMap<string | undefined, readonly StoredObject[]>;

  constructor(objects: readonly StoredObject[]) {
    this.byAddress = new Map(objects.map((object) => [addressOfStored(object), object]));
    this.#byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
    this.#byController = groupBy(objects, controllerOf);
  }

  /** A composed resource leaves only with its outermost composite, and that takes all else that it holds. */
  deletedWith(objects: readonly StoredObject[], findings: CheckFinding[]): Set<StoredObject> {
    const reached = new Set(objects);
    for (const object of reached) {
      const uid = controllerOf(object);
      const controller = uid === undefined ? undefined : this.#byUid.get(uid);
      if (controller) reached.add(controller);
      else if (uid !== undefined) {
        const text = 'has a composite that the export lacks, so what goes with it is unknown. Export `composite` too.';
        findings.push(finding('incomplete-export', addressOfStored(object), text));
      }
      for (const child of this.#byController.get(object.metadata.uid) ?? []) reached.add(child);
      for (const address of composedBy(object) ?? []) {
        const child = this.byAddress.get(address);
        if (child) reached.add(child);
        else
          findings.push(
            finding('incomplete-export', address, 'goes with its composite, but is not in the export. Add its kind.'),
          );
      }
    }
    return reached;
  }
}
