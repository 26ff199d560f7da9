import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { aws } from '../../support/index.js';
import { annotationOf, Cluster, isSynced } from '../harness/cluster.js';
import { deploy } from '../harness/deployment.js';
import { fluxSettings, GitOps } from '../harness/gitops.js';
import { Output } from '../harness/output.js';
import { skipUnlessRunnable } from '../harness/prove.js';
import { Walk } from '../harness/walk.js';

const CONTROLLERS = ['sqs', 'iam', 'kro'];
const POLICY = 'arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess';

test.for([
  ['folders', true],
  ['flat', false],
] as const)('%s, kro: %s; observing, promoting and undoing are commits', async ([layout, kro], context) => {
  skipUnlessRunnable(context, ...CONTROLLERS);
  const folder = `test/lab/proof/fixtures/${kro ? 'modules' : 'basics'}`;
  const deployment = await deploy({ name: 'gitops', folder, flavour: 'terraform', runs: [] });
  context.onTestFinished(deployment.proxy.stop);
  const output = new Output(deployment, { evidence: 'discovery', kro });
  const repository = join(output.folder, '..');
  writeFileSync(join(repository, 'ack-adopt.yaml'), stringify({ layout, gitops: fluxSettings() }));
  await output.generateFirst();
  await output.discover();
  // They have no gate but the default ones, resync every 10 hours, and are not restarted.
  const cluster = await Cluster.start(kro ? CONTROLLERS : ['sqs', 'iam'], deployment.proxy, 0);
  context.onTestFinished(() => cluster.stop(output.objects));
  const walk = new Walk(deployment, output, cluster);
  const gitops = await GitOps.watch(repository);
  const role = `--role-name=${output.objects.find(({ kind }) => kind === 'Role')?.identifiers?.name}`;

  async function observe(message: string): Promise<void> {
    deployment.proxy.forget();
    await gitops.merge(message);
    const pairs = await cluster.waitFor(walk.applied, isSynced);
    await walk.quiet();
    expect(pairs.map((pair) => [isSynced(pair), annotationOf(pair, 'read-only')])).toEqual(
      pairs.map(() => [true, 'true']),
    );
    walk.forbidWrites(`on "${message}"`);
    await walk.offerLogs();
  }

  await observe('Observe');
  await walk.paste('Promote');
  expect(await output.shell('./cluster.sh gate')).toMatchObject({ status: 0 });

  // While the promotion waits for its review, someone attaches a policy, and the objects are read again.
  await gitops.git('checkout', '--', '.');
  await aws('iam', 'attach-role-policy', role, '--policy-arn', POLICY);
  await walk.paste('Read again');
  await observe('Read again');
  expect((await output.shell('./cluster.sh promote --preview')).text).toMatch(/would overwrite policies/);

  await output.discover();
  await observe('Observe the policy too');
  await walk.paste('Promote');
  expect(await output.shell('./cluster.sh gate')).toMatchObject({ status: 0 });
  expect(await output.shell('./cluster.sh adopted')).toMatchObject({ status: 1 });
  deployment.proxy.forget();
  await gitops.merge('Promote');
  await walk.expectAdopted(walk.applied);
  expect(await output.shell('./cluster.sh adopted')).toMatchObject({ status: 0 });
  expect(output.objects.map(({ stage }) => stage)).toEqual(output.objects.map(() => 'promoted'));
  await walk.verify();
  expect(JSON.stringify(await aws('iam', 'list-attached-role-policies', role))).toContain(POLICY);

  await walk.paste('Roll back');
  expect((await output.shell('./cluster.sh verify')).text).toContain('The cluster still has it writable');
  await observe('Undo');
  await walk.verify();

  // Had any object stayed writable, it would now attach the policy again.
  await aws('iam', 'detach-role-policy', role, '--policy-arn', POLICY);
  await walk.restart({ checksIds: false });
  expect(walk.problems).toEqual([]);
});
