import * as z from 'zod';
import { groupBy } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import { parentsAmong } from '../record/parents.js';
import { type AdoptionRecord, objectsOf, type RecordedResource } from '../record/record.js';
import { type CheckFinding, chooseDeployment, type ReleaseCheck, startedWaves } from './recorded.js';

// A plan may hold secrets, so no value of it is ever shown.
const ACTIONS = z.object({ actions: z.array(z.string()), importing: z.unknown().optional() });
const RESOURCE_CHANGE = z.object({
  address: z.string(),
  previous_address: z.string().optional(),
  mode: z.string(),
  change: ACTIONS.extend({ before: z.record(z.string(), z.unknown()).nullish() }),
});
const SAVED_PLAN = z.object({
  format_version: z.string().regex(/^1\./),
  planned_values: z.object({}),
  errored: z.boolean().optional(),
  complete: z.boolean().optional(),
  resource_changes: z.array(RESOURCE_CHANGE).default([]),
  output_changes: z.record(z.string(), ACTIONS).default({}),
});

type ResourceChange = z.infer<typeof RESOURCE_CHANGE>;

export interface PlanCheck extends ReleaseCheck {
  /** How many of the released resources the plan forgets. */
  readonly forgotten: number;
}

/** The plan, as `terraform show -json` prints it, must forget what the record releases and do nothing else. */
export function checkPlan(record: AdoptionRecord, json: unknown, requestedRoot?: string): PlanCheck {
  const { data: plan } = SAVED_PLAN.safeParse(json);
  if (!plan) {
    throw new UsageError(
      'That is no Terraform plan. Run `terraform plan -out=FILE`, then `terraform show -json FILE`.',
    );
  }
  const changes = plan.resource_changes.filter(({ mode }) => mode === 'managed');
  const [root, ofRoot] = chooseRoot(record, changes, requestedRoot);
  const resources = expectedOf(record, dueIn(ofRoot, changes), changes);
  const released = new Set(resources.map(({ address }) => address));
  const planned = new Set(changes.map(originOf));

  const problems = changes.flatMap((change) => problemWith(change, released.has(originOf(change))) ?? []);
  problems.sort((a, b) => Number(b.code === 'destroyed') - Number(a.code === 'destroyed'));
  for (const address of [...released].filter((one) => !planned.has(one))) {
    const remedy = 'Check the root and the workspace, or generate again with the state.';
    problems.push({ code: 'not-in-plan', address, message: `${address} is not in the plan. ${remedy}` });
  }
  const byAddress = groupBy(resources, ({ address }) => address);
  for (const change of changes.filter(isForget)) {
    const address = originOf(change);
    if (!byAddress.get(address)?.every((resource) => isAnother(resource, change))) continue;
    const remedy = 'Check the workspace and the backend, or generate again with the state.';
    const message = `${address} is another AWS resource in this plan than the one that ACK takes over. ${remedy}`;
    problems.push({ code: 'other-resource', address, message });
  }
  if (plan.errored || plan.complete === false) {
    const message = 'The plan is not whole. Plan again, without errors and without -target.';
    problems.unshift({ code: 'incomplete-plan', message });
  }

  const outputs = Object.entries(plan.output_changes).filter(([, { actions }]) => actions.join() !== 'no-op');
  const doubts = [
    ...resources.filter(({ stage }) => stage === 'observing').map(notReady),
    ...outputs.map(([name]) => ({
      code: 'output-changes',
      message: `The output ${name} changes, and so may whatever reads this state. Make that change separately.`,
    })),
  ];
  // In a gated folder only a command moves an object on, and a release changes no other root's plan.
  if (record.gated) problems.push(...doubts);
  const warnings = record.gated ? [] : doubts;
  const forgotten = changes.filter((change) => isForget(change) && released.has(originOf(change))).length;
  return { passed: problems.length === 0, root, forgotten, problems, warnings };
}

/** What has already left the state is done. */
function dueIn(resources: readonly RecordedResource[], changes: readonly ResourceChange[]): RecordedResource[] {
  const planned = new Set(changes.map(originOf));
  const leaving = new Set(changes.filter(({ change }) => change.actions.join() !== 'no-op').map(originOf));
  const done = new Set(resources.filter(({ stage }) => stage === 'released').map(({ address }) => address));
  const isDone = ({ address, parents = [] }: RecordedResource): boolean =>
    !planned.has(address) && [address, ...parents].some((one) => done.has(one));
  return startedWaves(resources, ({ address }) => leaving.has(address)).filter((resource) => !isDone(resource));
}

/** A patch covers promoted objects only, and not all. Beside those, the others count only if the plan lets go of them. */
function expectedOf(
  record: AdoptionRecord,
  resources: readonly RecordedResource[],
  changes: readonly ResourceChange[],
): readonly RecordedResource[] {
  const parentsOf = parentsAmong(objectsOf(record));
  const isPatched = (resource: RecordedResource): boolean => {
    const holders = resource.verdict === 'folded' ? parentsOf(resource) : [resource];
    // A child's later parents are known by address alone, which other deployments may have too.
    const own = holders.filter(({ deployment }, index) => index === 0 || deployment === resource.deployment);
    return !resource.leftOut && own.every(({ stage }) => stage !== 'observing');
  };
  if (!resources.some(isPatched)) return resources;
  const forgotten = new Set(changes.filter(isForget).map(originOf));
  return resources.filter((resource) => isPatched(resource) || forgotten.has(resource.address));
}

/** Deployments of one root share their addresses, so only what the state holds tells the plan of one from another's. */
function isAnother({ identifiers = {}, region, account }: RecordedResource, { change }: ResourceChange): boolean {
  const { arn, id } = change.before ?? {};
  const [, , , ofRegion, ofAccount] = typeof arn === 'string' ? arn.split(':') : [];
  if ((region && ofRegion && region !== ofRegion) || (account && ofAccount && account !== ofAccount)) return true;

  // AWS lowers the case of some names, and ends a zone's with a dot.
  const plain = (text: string): string => text.toLowerCase().replace(/\.$/, '');
  const held = new Set(
    Object.values(change.before ?? {}).flatMap((one) => (typeof one === 'string' ? plain(one) : [])),
  );
  const known = Object.values(identifiers);
  return id !== undefined && known.length > 0 && !known.some((identifier) => held.has(plain(identifier)));
}

function notReady({ address, verdict }: RecordedResource): CheckFinding {
  const lack = verdict === 'ready' ? 'promoted' : 'ready';
  return {
    code: 'not-ready',
    address,
    message: `${address} is not ${lack}: while it is read-only, nothing manages it.`,
  };
}

function originOf({ address, previous_address }: ResourceChange): string {
  return previous_address ?? address;
}

function isForget({ change }: ResourceChange): boolean {
  return change.actions.join() === 'forget';
}

function problemWith(planned: ResourceChange, isReleased: boolean): CheckFinding | undefined {
  const address = originOf(planned);
  const { actions, importing } = planned.change;
  const problem = (code: string, text: string): CheckFinding => ({ code, address, message: `${address} ${text}` });

  if (actions.includes('delete')) {
    const remedy = isReleased ? 'Check the `from` and `destroy = false` of its removed block.' : 'Restore its code.';
    return problem('destroyed', `would be DESTROYED. ${remedy}`);
  }
  if (isForget(planned)) {
    return isReleased ? undefined : problem('not-released', 'would be forgotten, but ACK does not take it over.');
  }
  if (importing || actions.join() !== 'no-op') {
    const what = importing ? 'import' : actions.join(' and ');
    return problem('changed', `has a planned ${what}. Apply other changes separately.`);
  }
  return isReleased ? problem('still-managed', 'stays in Terraform, so both tools would write to it.') : undefined;
}

/** A plan does not say which deployment it is of, so it is the one that it shares the most addresses with. */
function chooseRoot(
  { resources }: AdoptionRecord,
  changes: readonly ResourceChange[],
  requested: string | undefined,
): [string, RecordedResource[]] {
  // The types of CloudFormation and Pulumi have colons, and those of Crossplane dots.
  const ofTerraform = resources.filter(({ released, type }) => released && !/[:.]/.test(type));
  if (ofTerraform.length === 0) {
    throw new UsageError('adoption.json releases no Terraform resource, so no plan can be checked.');
  }
  const planned = new Set(changes.map(originOf));
  return chooseDeployment(ofTerraform, (own) => own.filter(({ address }) => planned.has(address)).length, requested);
}
