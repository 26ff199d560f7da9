import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InventoryRow } from '../../../../src/record/record.js';
import { annotationOf, type Cluster, conditionOf, isSynced, type Pair, wasReconciledSince } from './cluster.js';
import type { Deployment } from './deployment.js';
import { holdsId } from './identity.js';
import type { Output } from './output.js';
import { deniedActions } from './permissions.js';
import { type Account, changesSince, describeCall, isTagging, readAccount } from './writes.js';

const QUIET_MS = 1500;
const LONGEST_QUIET_WAIT_MS = 20_000;
const LONGEST_LOG_LINE = 4000;

/** The report's runbook, step by step. A step notes what is wrong and carries on, so that one run shows every fault. */
export class Walk {
  readonly problems: string[] = [];
  #account: Account = new Map();

  constructor(
    private readonly deployment: Deployment,
    readonly output: Output,
    readonly cluster: Cluster,
  ) {}

  /** The objects that the runbook applies. */
  get applied(): InventoryRow[] {
    return this.output.objects.filter(({ file, instance }) => !(instance ?? file)?.includes('needs-discovery/'));
  }

  async observe(): Promise<void> {
    const { proxy } = this.deployment;
    proxy.forget();
    await this.paste('Check');
    await this.paste('Observe');
    const pairs = await this.cluster.waitFor(this.applied, isSynced);
    await this.quiet();

    for (const pair of pairs) {
      if (!isSynced(pair)) this.#note(pair, 'was not read while observing');
      else if (pair.resource.stage !== 'released' && annotationOf(pair, 'read-only') !== 'true') {
        this.#note(pair, 'was not read-only while observing');
      }
    }
    if (proxy.reads().every(({ service }) => service === 'sts')) this.problems.push('No read went through the proxy.');
    this.#account = await readAccount(proxy, proxy.reads());
    this.forbidWrites('while observing');
  }

  /** Saves the objects and logs, and runs `ack-adopt verify` on them. */
  async verify(): Promise<void> {
    await this.offerLogs();
    await this.paste('Verify', { mayFail: true });
  }

  /** Gives the stand-in for `kubectl logs` what the controllers have logged so far. */
  async offerLogs(): Promise<void> {
    // The time of saving is written in whole seconds, and must be later than the last reconcile's.
    await sleep(1000);
    writeFileSync(this.output.logFile, this.cluster.logText());
  }

  /** The first of several instances goes ahead alone, in the way that the runbook describes. */
  async promote(): Promise<void> {
    const [first, ...others] = new Set(this.applied.flatMap(({ instance }) => instance ?? []));
    if (first && others.length > 0) {
      await this.#pastePromotion((commands) => `${commands} --only ${first}`);
      await this.expectAdopted(this.applied.filter(({ instance }) => instance === first));
      const rest = await this.cluster.pairs(this.applied.filter(({ instance }) => instance !== first));
      for (const pair of rest.filter((one) => annotationOf(one, 'read-only') !== 'true')) {
        this.#note(pair, `was promoted along with ${first}`);
      }
      await this.verify();
    }
    await this.#pastePromotion((commands) => commands);
    await this.expectAdopted(this.applied);
  }

  async #pastePromotion(edit: (commands: string) => string): Promise<void> {
    if (await this.paste('Promote', { mayFail: true, edit })) return;
    // What would have happened says more than the refusal alone.
    const ungated = (commands: string): string =>
      edit(commands).replace(/^\S+/, (script) => `sed '/ack-adopt verify/d' ${script} > ${script}~ && bash ${script}~`);
    await this.paste('Promote', { edit: ungated });
  }

  /** After these were applied as generated, and without a restart. */
  async expectAdopted(resources: readonly InventoryRow[]): Promise<void> {
    const hasSettled = (pair: Pair): boolean =>
      pair.resource.verdict === 'ready' ? this.#hasComparedAfterAdopting(pair) : isSynced(pair);
    await this.cluster.waitFor(resources, hasSettled);
    await this.quiet();
    for (const pair of await this.cluster.pairs(resources)) {
      const isReady = pair.resource.verdict === 'ready';
      if (isReady && annotationOf(pair, 'adopted') !== 'true') this.#note(pair, 'was not adopted on promotion');
      if (!isReady && annotationOf(pair, 'read-only') !== 'true') this.#note(pair, 'did not stay read-only');
    }
    this.forbidWrites('on promotion', isTagging);
  }

  /** A restart makes the controllers compare every object again. */
  async restart({ checksIds = true } = {}): Promise<void> {
    const before = Date.now();
    await sleep(1000 - (before % 1000));
    await this.cluster.restart();
    const isFresh = (pair: Pair): boolean => isSynced(pair) && wasReconciledSince(pair, before);
    const pairs = await this.cluster.waitFor(this.applied, isFresh);
    await this.quiet();

    for (const pair of pairs) {
      const hasFailed = ['Terminal', 'Recoverable'].some((type) => conditionOf(pair.live, type)?.status === 'True');
      if (!isFresh(pair) || hasFailed) this.#note(pair, 'is not synced after a restart');
      else if (checksIds && pair.resource.verdict === 'ready') this.#checkId(pair);
    }
    this.forbidWrites('after a restart');
  }

  /** Restarts the controllers, and waits until they have dealt with every object, however that went. */
  async compareAgain(): Promise<void> {
    const before = Date.now();
    await sleep(1000 - (before % 1000));
    await this.cluster.restart();
    // After an update, some controllers keep the conditions of the pass before.
    const wasUpdated = ({ resource }: Pair): boolean =>
      this.cluster.logOf(resource).some(({ msg, ts }) => msg === 'updated resource' && Date.parse(String(ts)) > before);
    const isDone = (pair: Pair): boolean => wasReconciledSince(pair, before) || wasUpdated(pair);
    const pairs = await this.cluster.waitFor(this.applied, isDone);
    await this.quiet();
    for (const pair of pairs) if (!isDone(pair)) this.#note(pair, 'was not compared again');
  }

  async rollBack(): Promise<void> {
    await this.paste('Roll back');
    const pairs = await this.cluster.waitFor(this.applied, ({ live }) => !live);
    for (const pair of pairs.filter(({ live }) => live)) this.#note(pair, 'outlived the roll-back');
    this.forbidWrites('on rolling back');

    const { deployment, output } = this;
    const [settings = ''] = output.blocks('Terraform', 'hcl');
    this.problems.push(
      ...(await changesSince(this.#account, deployment.proxy)).map((change) => `AWS changed: ${change}`),
      ...(await deployment.newChanges(settings)).map((change) => `terraform plan now says that ${change}`),
    );
  }

  /** Runs the `sh` blocks of one step of the runbook. Returns whether they succeeded. */
  async paste(step: string, options: { mayFail?: boolean; edit?(commands: string): string } = {}): Promise<boolean> {
    const commands = this.output.blocks(step).join('\n');
    if (commands === '') throw new Error(`The report has no commands for the step "${step}".`);
    const { status, text } = await this.output.shell(options.edit?.(commands) ?? commands);
    if (status === 0) return true;
    this.problems.push(`The step "${step}" failed:\n${text}`);
    if (!options.mayFail) throw new Error([...this.problems, ...this.cluster.complaints()].join('\n\n'));
    return false;
  }

  /** Notes every write since the last check, with the logged differences, and every call that IAM would have denied. */
  forbidWrites(when: string, isAllowed: typeof isTagging = () => false): void {
    const { proxy } = this.deployment;
    const strays = new Set(
      proxy
        .writes()
        .filter((call) => !isAllowed(call))
        .map(describeCall),
    );
    const [policy = ''] = this.output.blocks('IAM', 'json');
    const denied = deniedActions([...proxy.reads(), ...proxy.writes()], policy);
    if (denied.length > 0)
      this.problems.push(`The controllers' IAM policy lacks ${denied.join(', ')}, needed ${when}.`);
    proxy.forget();
    if (strays.size === 0) return;

    const differences = this.output.objects.flatMap((resource) => {
      const lines = new Set(this.cluster.logOf(resource).flatMap(differenceLines));
      return lines.size > 0 ? [`  ${resource.kind} ${resource.address}`, ...lines] : [];
    });
    const calls = Array.from(strays, (call) => `  ${call}`);
    this.problems.push([`Stray writes ${when}:`, ...calls, 'The controllers logged:', ...differences].join('\n'));
  }

  /** Until the controllers have made no call for a moment. */
  async quiet(): Promise<void> {
    const { proxy } = this.deployment;
    const deadline = Date.now() + LONGEST_QUIET_WAIT_MS;
    let calls = -1;
    while (calls !== proxy.reads().length + proxy.writes().length && Date.now() < deadline) {
      calls = proxy.reads().length + proxy.writes().length;
      await sleep(QUIET_MS);
    }
  }

  /** Some Kinds keep the condition of the pass that adopted them, and only their log tells of the next. */
  #hasComparedAfterAdopting(pair: Pair): boolean {
    if (!pair.live?.metadata.finalizers?.length) return false;
    const hasUpdated = this.cluster.logOf(pair.resource).some(({ msg }) => msg === 'updated resource');
    return isSynced(pair) || hasUpdated;
  }

  #checkId(pair: Pair): void {
    const { ids, scenario } = this.deployment;
    const { address } = pair.resource;
    if (scenario.uncheckedIds?.[address]) return;
    const deployed = ids.get(address);
    if (!deployed) this.#note(pair, `has no deployed id; there are ids for ${[...ids.keys()].join(', ')}`);
    else if (!holdsId(pair, deployed)) this.#note(pair, `does not hold the deployed id ${deployed.join(' or ')}`);
  }

  #note({ resource, live }: Pair, problem: string): void {
    const errors = this.cluster.logOf(resource).flatMap(({ error }) => (error ? [`  error: ${error}`] : []));
    const status = live ? `  status: ${JSON.stringify(live.status)}` : '  It is not in the cluster.';
    const complaints = live?.status ? [] : this.cluster.complaints().map((line) => `  ${line}`);
    this.problems.push(
      [`${resource.kind} ${resource.address} ${problem}.`, status, ...new Set(errors), ...complaints].join('\n'),
    );
  }
}

/** A difference in ACK's own tags is expected, and shown only by its path. */
function differenceLines({ diff }: Record<string, unknown>): string[] {
  const differences = (diff ?? []) as { Path: { Parts: string[] }; A: unknown; B: unknown }[];
  return differences.map(({ Path, A, B }) => {
    const [manifest, live] = [A, B].map((value) => JSON.stringify(value ?? null).slice(0, LONGEST_LOG_LINE));
    const values = manifest?.includes('services.k8s.aws/namespace')
      ? " (ACK's tags)"
      : `\n      manifest: ${manifest}\n      AWS:      ${live}`;
    return `    ${Path.Parts.join('.')}${values}`;
  });
}
