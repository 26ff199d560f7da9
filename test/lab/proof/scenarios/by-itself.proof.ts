// What AWS does by itself, and what the proxy therefore does for it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { deploy } from '../harness/deployment.js';
import { begin, prove, skipUnlessRunnable } from '../harness/prove.js';
import type { Run, Scenario } from '../harness/scenario.js';
import type { Walk } from '../harness/walk.js';

function scenario(name: string, fixture: string, runs: Scenario['runs'] = []): Scenario {
  return { name, folder: `test/lab/proof/fixtures/${fixture}`, flavour: 'terraform', deploysThroughProxy: true, runs };
}

const STORED = scenario('policies that AWS stores in its own form', 'stored-policies', [
  {
    evidence: 'trust-source',
    notReady: {
      'module.grants["bare-account"].aws_sqs_queue.q': /root ARN/,
      'module.grants["bare-account"].aws_iam_role.r': /root ARN/,
      'aws_sqs_queue.boolean': /as a string/,
    },
  },
  { evidence: 'state+discovery' },
  { evidence: 'discovery', kro: true },
]);

const SIDE_EFFECTS = scenario('policies that AWS adds, and a bucket older than the defaults', 'side-effects', [
  {
    evidence: 'trust-source',
    notReady: {
      'aws_s3_bucket.flow': /statements for log delivery/,
      'aws_ecr_repository.api': /statement for Lambda/,
      'aws_s3_bucket.site': /grants access to anyone/,
      'aws_lambda_function.api': /image/,
    },
  },
  { evidence: 'state+discovery' },
]);

prove(STORED);
prove(SIDE_EFFECTS);

/** A refresh would copy what AWS added into the state. */
const SOURCE_ALONE: Run = { evidence: 'none', flags: ['--trust-source'] };

async function start(one: Scenario, run: Run, context: TestContext): Promise<Walk> {
  skipUnlessRunnable(context);
  const deployment = await deploy(one);
  context.onTestFinished(deployment.proxy.stop);
  return begin(deployment, run, context);
}

/** The writes that follow if the objects that are held are made writable all the same. */
async function writesWithoutHolds(walk: Walk): Promise<string> {
  const { output } = walk;
  await walk.observe();
  await walk.verify();
  for (const { file } of output.objects.filter(({ verdict }) => verdict === 'observe')) {
    const manifest = parse(output.read(String(file)));
    delete manifest.metadata.annotations['services.k8s.aws/read-only'];
    writeFileSync(join(output.folder, String(file)), stringify(manifest));
  }
  await walk.promote();
  await walk.restart();
  return walk.problems.join('\n');
}

test('without its hold, a policy in another form is put again', async (context) => {
  const writes = await writesWithoutHolds(await start(STORED, SOURCE_ALONE, context));
  expect(writes).toMatch(/sqs:SetQueueAttributes.*bare-account/);
  expect(writes).toMatch(/sqs:SetQueueAttributes.*boolean/);
  expect(writes).toMatch(/iam:UpdateAssumeRolePolicy.*bare-account/);
  expect(writes).not.toMatch(/(SetQueueAttributes|UpdateAssumeRolePolicy).*as-stored/);
});

test('without its hold, the policy that AWS added is deleted', async (context) => {
  const writes = await writesWithoutHolds(await start(SIDE_EFFECTS, SOURCE_ALONE, context));
  expect(writes).toMatch(/s3:DeleteBucketPolicy.*proof-flow/);
  expect(writes).toContain('ecr:DeleteRepositoryPolicy');
});

test('a subnet that names the main table is held, and the controller does panic on it', async (context) => {
  const walk = await start(scenario('a subnet on the main table', 'main-table'), { evidence: 'state' }, context);
  expect(walk.output.objects.find(({ kind }) => kind === 'Subnet')).toMatchObject({
    verdict: 'observe',
    reasons: [expect.stringContaining('panics')],
  });
  await walk.paste('Check');
  await walk.paste('Observe');
  await expect
    .poll(() => walk.cluster.logText(), { timeout: 60_000 })
    .toMatch(/nil pointer.*getRouteTableAssociations/s);
});
