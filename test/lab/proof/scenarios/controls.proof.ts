import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { parse, stringify } from 'yaml';
import type { Verification } from '../../../../src/verify/index.js';
import { aws } from '../../support/index.js';
import { conditionOf, isSynced, type Pair } from '../harness/cluster.js';
import { deploy } from '../harness/deployment.js';
import { begin, skipUnlessRunnable } from '../harness/prove.js';
import type { Evidence } from '../harness/scenario.js';
import type { Walk } from '../harness/walk.js';
import { changesSince, readAccount } from '../harness/writes.js';

const ADOPTION_FIELDS = 'services.k8s.aws/adoption-fields';
const PUBLIC_ACCESS_BLOCK = '--public-access-block-configuration=BlockPublicAcls=true';

async function start(evidence: Evidence, context: TestContext): Promise<Walk> {
  skipUnlessRunnable(context);
  const deployment = await deploy({
    name: 'controls',
    folder: 'test/lab/proof/fixtures/controls',
    flavour: 'cloudformation',
    setUp: () => aws('s3api', 'put-public-access-block', '--bucket=proof-reports', PUBLIC_ACCESS_BLOCK),
    runs: [],
  });
  context.onTestFinished(deployment.proxy.stop);
  return begin(deployment, { evidence }, context);
}

function spoil({ output }: Walk, file: string, edit: (manifest) => void): void {
  const manifest = parse(output.read(file));
  edit(manifest);
  writeFileSync(join(output.folder, file), stringify(manifest));
}

/** Each object's outcome, by name. What was saved is kept under the stage's name, as material for verify's tests. */
async function outcomes(walk: Walk, stage: string): Promise<Record<string, string>> {
  const { output } = walk;
  await walk.verify();
  cpSync(join(output.folder, 'ack-cluster'), join(output.folder, '../..', stage), { recursive: true });
  await output.shell(
    'ack-adopt verify . --objects ack-cluster/objects.json --logs ack-cluster/*.log --json > verified.json',
  );
  const { objects }: Verification = JSON.parse(output.read('verified.json'));
  return Object.fromEntries(objects.map(({ name, outcome, fails }) => [name, fails ? `${outcome}, fails` : outcome]));
}

test('the proof and verify each catch manifests that do harm', async (context) => {
  const walk = await start('trust-source', context);
  const { output, cluster, problems } = walk;
  spoil(walk, 's3-bucket-reports.yaml', (bucket) => {
    bucket.spec = { name: bucket.spec.name };
  });
  spoil(walk, 'iam-role-worker.yaml', (role) => delete role.spec.inlinePolicies);
  spoil(walk, 'ec2-vpc-main.yaml', ({ metadata: { annotations } }) => {
    annotations[ADOPTION_FIELDS] = annotations[ADOPTION_FIELDS].replace('vpcID', 'vpcId');
  });
  spoil(walk, 'sqs-queue-mail.yaml', ({ metadata, spec }) => {
    delete metadata.annotations[ADOPTION_FIELDS];
    spec.visibilityTimeout = '99';
  });
  spoil(walk, 'ecr-repository-web.yaml', ({ spec }) => {
    spec.encryptionConfiguration = { encryptionType: 'KMS' };
  });

  await walk.observe();
  expect(problems.join('\n')).toContain('VPC Main was not read while observing');
  expect(problems.join('\n')).not.toContain('Stray writes');
  expect.soft(await outcomes(walk, 'observing')).toEqual({
    reports: 'differs, fails',
    worker: 'differs, fails',
    main: 'not-found',
    mail: 'not-found',
    jobs: 'no-difference',
    web: 'differs',
    orders: 'no-difference',
  });

  await output.shell('kubectl annotate -f sqs-queue-jobs.yaml services.k8s.aws/read-only-');
  expect.soft(await outcomes(walk, 'annotated')).toMatchObject({ jobs: 'awaiting-restart' });

  problems.length = 0;
  await walk.promote();
  const [refusal, ...others] = problems;
  expect.soft(refusal).toContain('The check before you promote failed.');
  for (const call of ['s3:DeletePublicAccessBlock', 'iam:DeleteRolePolicy', 'ec2:CreateVpc']) {
    expect.soft(others.join('\n')).toContain(call);
  }
  expect.soft(await outcomes(walk, 'promoted')).toEqual({
    reports: 'adopted, fails',
    worker: 'adopted, fails',
    main: 'created, fails',
    mail: 'failed, fails',
    jobs: 'adopted',
    web: 'adopted',
    orders: 'awaiting-restart',
  });

  await output.shell('kubectl annotate -f sqs-queue-jobs.yaml services.k8s.aws/deletion-policy-');
  expect(await walk.paste('Roll back', { mayFail: true })).toBe(false);
  expect((await cluster.pairs(walk.applied)).filter(({ live }) => !live)).toEqual([]);
});

test('applying needs-discovery by mistake creates nothing', async (context) => {
  const walk = await start('none', context);
  const { output, cluster } = walk;
  const heldBack = output.objects.filter(({ verdict }) => verdict === 'needs-discovery');
  expect(heldBack.map(({ kind }) => kind)).toEqual(['VPC']);
  const vpcs = await aws('ec2', 'describe-vpcs');

  expect(await output.shell('kubectl apply -f needs-discovery/')).toMatchObject({ status: 0 });
  const wasTried = (pair: Pair): boolean =>
    conditionOf(pair.live, 'ResourceSynced') !== undefined || cluster.logOf(pair.resource).some(({ error }) => error);
  const pairs = await cluster.waitFor(heldBack, wasTried);
  await walk.quiet();

  expect(pairs.map((pair) => [wasTried(pair), isSynced(pair)])).toEqual(heldBack.map(() => [true, false]));
  walk.forbidWrites('after applying needs-discovery');
  expect(walk.problems).toEqual([]);
  expect(await aws('ec2', 'describe-vpcs')).toEqual(vpcs);
});

test("a changed tag is noticed, by the repeated reads and by Terraform's plan", async (context) => {
  const folder = 'test/lab/proof/fixtures/basics';
  const { proxy, newChanges } = await deploy({ name: 'controls', folder, flavour: 'terraform', runs: [] });
  context.onTestFinished(proxy.stop);
  await aws('iam', 'list-role-tags', '--role-name=worker', `--endpoint-url=${proxy.url}`);
  const account = await readAccount(proxy, proxy.reads());

  await aws('iam', 'tag-role', '--role-name=worker', '--tags', 'Key=Team,Value=other');
  expect(await changesSince(account, proxy)).toEqual([
    expect.stringContaining('lost the tag Team=platform'),
    expect.stringContaining('gained the tag Team=other'),
  ]);
  expect(await newChanges('')).toContainEqual(expect.stringMatching(/aws_iam_role\.worker .*"other" -> "platform"/));
});
