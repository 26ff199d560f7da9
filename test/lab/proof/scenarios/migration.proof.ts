import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ackAdopt, terraform, terraformPlan } from '../../support/index.js';
import { annotationOf, Cluster } from '../harness/cluster.js';
import { deploy } from '../harness/deployment.js';
import { Output } from '../harness/output.js';
import { skipUnlessRunnable } from '../harness/prove.js';
import { Walk } from '../harness/walk.js';

const CONTROLLERS = ['sqs', 'iam', 'kro'];

test('two modules go from discovery to a Terraform release, one after the other, in one folder', async (context) => {
  skipUnlessRunnable(context, ...CONTROLLERS);
  const deployment = await deploy({
    name: 'two waves',
    folder: 'test/lab/proof/fixtures/modules',
    flavour: 'terraform',
    runs: [],
  });
  context.onTestFinished(deployment.proxy.stop);
  const output = new Output(deployment, { evidence: 'discovery', kro: true, flags: ['--gated'] });
  const cluster = await Cluster.start(CONTROLLERS, deployment.proxy, 0);
  context.onTestFinished(() => cluster.stop(output.objects));
  const walk = new Walk(deployment, output, cluster);
  const [deployed, source] = [join(deployment.folder, 'deployed'), join(output.folder, '..')];

  async function succeeds(commands: string): Promise<void> {
    const { status, text } = await output.shell(commands);
    expect(status, text).toBe(0);
  }

  async function observe(module: string): Promise<void> {
    await output.startWave(module);
    await output.discover();
    await walk.observe();
    await walk.verify();
  }

  /** Follows the decommission steps, in the code that Terraform runs and in the copy that is scanned. */
  async function letGo(module: string): Promise<void> {
    const name = module.replace('module.', '');
    const main = readFileSync(join(source, 'main.tf'), 'utf8').replace(new RegExp(`module "${name}" {[^}]*}\\n`), '');
    for (const folder of [deployed, source]) {
      writeFileSync(join(folder, 'main.tf'), main);
      writeFileSync(join(folder, `released_${name}.tf`), output.read('decommission/root.tf.txt'));
    }
    writeFileSync(join(deployed, 'plan.json'), await terraformPlan(deployed));
    const check = await ackAdopt(['check-plan', output.folder, '--plan', join(deployed, 'plan.json')]);
    expect(check.status, check.stdout + check.stderr).toBe(0);
    await terraform(deployed, 'apply', 'lab.tfplan');
  }

  // The first wave follows the runbook, and is released by command.
  await observe('module.orders');
  await walk.paste('Promote');
  await walk.expectAdopted(walk.applied);
  expect(await deployment.newChanges(output.blocks('Terraform', 'hcl')[0] ?? '')).toEqual([]);
  // Against moto this queue has a planned update from the start, which would fail the check of any plan.
  const ignoring = 'resource "aws_sqs_queue" "queue" {\n  lifecycle { ignore_changes = all }\n}\n';
  writeFileSync(join(deployed, 'modules/queue-with-dlq/moto_override.tf'), ignoring);
  await letGo('module.orders');
  await succeeds('ack-adopt release . --only module.orders && ack-adopt audit .');
  const firstWave = { file: output.read('instance-orders.yaml'), pairs: await cluster.pairs(walk.applied) };

  // The second goes as under GitOps, with no object deleted, and is released by its removed block.
  await observe('module.emails');
  await succeeds('./cluster.sh promote --only module.emails && kubectl apply --kustomize .');
  await cluster.waitFor(walk.applied, (pair) => annotationOf(pair, 'read-only') !== 'true');
  await cluster.restart();
  await walk.expectAdopted(walk.applied);
  await letGo('module.emails');
  await output.startWave('module.emails');
  await succeeds('kubectl apply --kustomize .');
  await walk.restart();

  expect(walk.problems).toEqual([]);
  expect(await terraform(deployed, 'state', 'list')).toBe('');
  expect(output.objects.map(({ stage }) => stage)).toEqual(Array(7).fill('released'));
  expect(output.read('instance-orders.yaml')).toBe(firstWave.file);
  const now = await cluster.pairs(firstWave.pairs.map(({ resource }) => resource));
  expect(now.map(({ live }) => live?.metadata.uid)).toEqual(firstWave.pairs.map(({ live }) => live?.metadata.uid));
});
