import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, type TestContext, test } from 'vitest';
import { LONGEST_GAP } from '../../../../src/evidence/controller-log.js';
import { KINDS } from '../../../../src/kinds/index.js';
import type { InventoryRow } from '../../../../src/record/record.js';
import { whyNotRunnable } from '../../support/index.js';
import { Cluster } from './cluster.js';
import { type Deployment, deploy } from './deployment.js';
import { Output } from './output.js';
import { deniedActions } from './permissions.js';
import type { Run, Scenario } from './scenario.js';
import { recordPass } from './table.js';
import { Walk } from './walk.js';
import { aWeekLater } from './week-later.js';

const TAGS_FIRST = "Add ACK's tags first";

/** Declares one test for each of the scenario's runs. */
export function prove(scenario: Scenario): void {
  describe(`${scenario.name}, ${scenario.flavour}`, () => {
    let deployment: Deployment | undefined;
    let earlierRuns = 0;
    async function discard(): Promise<void> {
      await deployment?.proxy.stop();
      [deployment, earlierRuns] = [undefined, 0];
    }
    afterAll(discard);

    for (const [index, run] of scenario.runs.entries()) {
      test([run.evidence, run.kro ? 'kro' : 'flat', run.writers].filter(Boolean).join(', '), async (context) => {
        skipUnlessRunnable(context);
        // A flat object would remove the tags that ACK gave a member of a graph.
        if (!run.kro && scenario.runs[index - 1]?.kro) await discard();
        deployment ??= await deploy(scenario);
        // A run that fails may have harmed what was deployed.
        context.onTestFailed(discard);
        const walk = await begin(deployment, run, context, earlierRuns++);
        await walkRunbook(walk, deployment, run);
        recordPass(walk.output.objects, scenario.flavour, run.evidence);
        if (scenario.aWeekLater || walk.output.objects.some(needsTagsFirst)) await discard();
      });
    }
  });
}

/** Such a Kind cannot take the one more tag that a later run would add. */
function needsTagsFirst({ service, kind }: InventoryRow): boolean {
  return KINDS.some(({ id, needsAckTagsFirst }) => needsAckTagsFirst && id === `${service}/${kind}`);
}

export function skipUnlessRunnable({ skip }: TestContext, ...executables: string[]): void {
  const reason = whyNotRunnable(...executables);
  if (reason) skip(reason);
}

/** Generates as a user with that evidence would, and starts the controllers that the output needs. */
export async function begin(deployment: Deployment, run: Run, context: TestContext, earlierRuns = 0): Promise<Walk> {
  const output = new Output(deployment, run);
  await output.generateFirst();
  const names = [...new Set(output.objects.flatMap(({ service }) => service ?? [])), ...(run.kro ? ['kro'] : [])];
  skipUnlessRunnable(context, ...names);

  context.onTestFinished(() => {
    if (process.env.ACK_PROOF_KEEP) output.keepIn(process.env.ACK_PROOF_KEEP);
  });
  if (run.evidence.endsWith('discovery')) await discover(deployment, output, names);
  await output.answerWriters();

  const cluster = await Cluster.start(names, deployment.proxy, earlierRuns, run.writers === 'ignore-drift');
  context.onTestFinished(() => cluster.stop(output.objects));
  return new Walk(deployment, output, cluster);
}

async function discover({ proxy }: Deployment, output: Output, services: readonly string[]): Promise<void> {
  const [policy] = output.blocks('Requires Discovery', 'json');
  proxy.forget();
  await output.discover();
  if (policy) expect(deniedActions(proxy.reads(), policy), "discover.sh keeps to the report's policy").toEqual([]);
  expect(proxy.writes(), 'discover.sh only reads').toEqual([]);

  const commands = output.blocks(TAGS_FIRST).join('\n');
  if (commands === '') return;
  // An executable that was built outside a release calls its version "unknown".
  const versions = services.map((service) => [`ACK_${service.toUpperCase()}_VERSION`, 'unknown']);
  const { status, text } = await output.shell(commands, {
    ...Object.fromEntries(versions),
    AWS_ENDPOINT_URL: proxy.url,
  });
  if (status !== 0) throw new Error(`The step "${TAGS_FIRST}" failed:\n${text}`);
  await output.discover();
}

async function walkRunbook(walk: Walk, deployment: Deployment, run: Run): Promise<void> {
  const { output, problems } = walk;
  if (walk.applied.length === 0) {
    throw new Error(['Nothing can be applied.', ...verdictProblems(output.objects, {})].join('\n'));
  }
  await walk.observe();
  if (run.evidence === 'logs') await learnFromLogs(walk);
  await walk.verify();
  problems.push(...verdictProblems(output.objects, run.notReady ?? {}));
  if (run.kro && !output.objects.some(({ slot }) => slot)) problems.push('No object is in a graph.');
  await walk.promote();
  await walk.verify();
  await walk.restart();
  await (deployment.scenario.aWeekLater ? aWeekLater(walk, deployment, run) : walk.rollBack());
  // The reporter prints a message twice, and a cause once.
  if (problems.length > 0) throw new Error(problems[0]?.split('\n')[0], { cause: new Error(problems.join('\n\n')) });
}

/** What the first observation finds is no fault yet: it is the evidence for the manifests that are observed next. */
async function learnFromLogs(walk: Walk): Promise<void> {
  const earlier = walk.problems.length;
  await walk.verify();
  walk.problems.length = earlier;
  await walk.output.useLogs();
  await walk.paste('Roll back');
  // Any sooner, and verify could not tell the deleted objects' differences from the new ones'.
  await sleep(LONGEST_GAP);
  await walk.observe();
}

function verdictProblems(objects: readonly InventoryRow[], notReady: NonNullable<Run['notReady']>): string[] {
  const strays = Object.keys(notReady).filter((address) => !objects.some((object) => object.address === address));
  return [
    ...strays.map((address) => `${address} is listed under notReady, but is no object.`),
    ...objects.flatMap(({ address, verdict, reasons }) => {
      const expected = notReady[address];
      if (verdict === 'ready') return expected ? `${address} is ready, but is listed under notReady.` : [];
      return expected?.test(reasons.join(' ')) ? [] : `${address} is ${verdict}: ${reasons.join(' ')}`;
    }),
  ];
}
