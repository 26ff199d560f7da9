import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { terraform } from '../../support/index.js';
import { Cluster, isSynced } from '../harness/cluster.js';
import { GitOps } from '../harness/gitops.js';
import { Output } from '../harness/output.js';
import { applyRoots, plannedChanges, ROOTS, servicePlatform } from '../harness/platform.js';
import { skipUnlessRunnable } from '../harness/prove.js';
import { Walk } from '../harness/walk.js';

const CONTROLLERS = ['ec2', 'iam', 's3', 'sqs', 'kro'];
const CHECKOUTS = process.env.ACK_LAB_PUBLIC_MODULES ?? '';
const MOST_COMMANDS = 10;
const COMMIT = 'git add --all && git commit';
const WAVES = [
  { WAVE: 'envs/staging', NEXT: 'envs/prod' },
  { WAVE: 'envs/prod', NEXT: '.' },
];

/** The lines of the `sh` block under a heading of the walk-through. */
function commandsOf(heading: string): string[] {
  const section = readFileSync('docs/walk-through.md', 'utf8').split(`\n## ${heading}\n`)[1] ?? '';
  return /```sh\n([^`]*)\n```/.exec(section)?.[1]?.split('\n') ?? [];
}

test('the walk-through takes four roots from nothing to released, by commits alone', {
  timeout: 7_200_000,
}, async (context) => {
  skipUnlessRunnable(context, ...CONTROLLERS);
  if (CHECKOUTS === '') context.skip('ACK_LAB_PUBLIC_MODULES names no folder that holds the public modules.');
  const platform = await servicePlatform(CHECKOUTS, context);
  const { proxy } = platform;
  const output = new Output(platform, { evidence: 'discovery', kro: true });
  context.onTestFinished(() => {
    if (process.env.ACK_PROOF_KEEP) output.keepIn(process.env.ACK_PROOF_KEEP);
  });
  const repository = join(output.folder, '..');
  await applyRoots(repository);
  const gitops = await GitOps.watch(repository);
  await gitops.git('config', 'user.name', 'proof');
  await gitops.git('config', 'user.email', 'proof@example.com');
  mkdirSync(output.folder);

  /** Runs a section's commands, which alone change the repository, and has each commit applied. Gives their number. */
  async function follow(heading: string, wave = {}): Promise<number> {
    const commands = commandsOf(heading);
    expect(commands).not.toEqual([]);
    for (const command of commands) {
      expect(command.replace(COMMIT, ''), 'one command a line').not.toMatch(/[&;|]|kubectl/);
      // Discovery must see what the controllers will.
      const discovers = command.includes('discover.sh');
      const endpoint = discovers ? { AWS_ENDPOINT_URL: proxy.url, AWS_MAX_ATTEMPTS: '1' } : {};
      const { status, text } = await output.shell(`cd ..\n${command}`, { ...wave, ...endpoint });
      expect(status, text).toBe(0);
      if (discovers) {
        expect.soft(proxy.writes(), 'discover.sh only reads').toEqual([]);
        proxy.forget();
      }
      if (command.startsWith(COMMIT)) await gitops.sync();
    }
    return commands.length;
  }

  await follow('Once');
  const cluster = await Cluster.start(CONTROLLERS, proxy, 0);
  context.onTestFinished(() => cluster.stop(output.objects));
  const walk = new Walk(platform, output, cluster);

  /** A run takes long, so it carries on after a fault, and shows them all. */
  async function expectNoHarm(step: string): Promise<void> {
    expect.soft(walk.problems.splice(0), step).toEqual([]);
    expect.soft(await plannedChanges(repository), step).toEqual([]);
  }

  for (const wave of WAVES) {
    const own = () => output.objects.filter(({ root }) => root.startsWith(wave.WAVE));
    const stages = () =>
      new Set(own().map(({ stage, verdict }) => (stage === 'released' ? stage : `${stage} ${verdict}`)));
    const uids = async () => (await cluster.pairs(own())).map(({ live }) => live?.metadata.uid);

    let commands = await follow('Observe', wave);
    expect.soft(stages()).toEqual(new Set(['observing ready']));
    expect.soft((await cluster.waitFor(own(), isSynced)).filter((pair) => !isSynced(pair))).toEqual([]);
    await walk.quiet();
    walk.forbidWrites('while observing');
    await expectNoHarm(`observing ${wave.WAVE}`);

    await walk.offerLogs();
    commands += await follow('Promote', wave);
    expect.soft(stages()).toEqual(new Set(['promoted ready']));
    await walk.expectAdopted(own());
    await walk.offerLogs();
    const verified = await output.shell(`./cluster.sh verify --only ${wave.WAVE}`);
    expect.soft(verified.status, verified.text).toBe(0);
    await expectNoHarm(`promoting ${wave.WAVE}`);

    const adopted = await uids();
    commands += await follow('Release', wave);
    expect.soft(stages()).toEqual(new Set(['released']));
    walk.forbidWrites('on release');
    await expectNoHarm(`releasing ${wave.WAVE}`);
    expect.soft(await uids()).toEqual(adopted);
    expect(commands).toBeLessThanOrEqual(MOST_COMMANDS);
  }

  await gitops.merge('Record the release');
  await walk.restart({ checksIds: false });
  expect(walk.problems).toEqual([]);
  expect(new Set(output.objects.map(({ stage }) => stage))).toEqual(new Set(['released']));
  const graphs = readdirSync(join(output.folder, 'graphs')).filter((file) => file.startsWith('rgd-'));
  expect(graphs, 'both waves share them').toEqual(['rgd-network.yaml', 'rgd-service.yaml']);
  const listed = await Promise.all(ROOTS.map((root) => terraform(join(repository, root), 'state', 'list')));
  expect(
    listed
      .join('')
      .split('\n')
      .filter((address) => /(?<!data\.)\baws_/.test(address)),
  ).toEqual([]);
});
