import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { git } from '../decommission/git.js';
import { project } from '../support/project.js';
import { ackAdopt, aws, resetMoto, run } from './support/index.js';

const WHERE = ['--account', '123456789012', '--region', 'us-east-1'];
const CDK = process.env.ACK_LAB_CDK;

beforeEach(resetMoto);

// moto cannot be trusted to update a stack, so it is created once without the patch and once with it.
test('the check fails the stack whose deletion takes the bucket, and passes the patched one', async () => {
  const template = 'Resources:\n  Files:\n    Type: AWS::S3::Bucket\n    Properties:\n      BucketName: !Sub files\n';
  const folder = project({ 'shop.yaml': template });
  await ackAdopt(['generate', folder, ...WHERE, '--stack', 'shop']);
  const steps = path.join(folder, 'ack-adoption/decommission/shop');

  async function checkAndDelete() {
    await aws(
      'cloudformation',
      'create-stack',
      '--stack-name',
      'shop',
      '--template-body',
      `file://${folder}/shop.yaml`,
    );
    writeFileSync(`${folder}/stack.json`, (await run('bash', [`${steps}.save.sh`])).stdout);
    const { status, stdout } = await ackAdopt(['check-stack', folder, '--saved', `${folder}/stack.json`, '--json']);
    await aws('cloudformation', 'delete-stack', '--stack-name', 'shop');
    const { Buckets } = await aws('s3api', 'list-buckets');
    return [status, JSON.parse(stdout).problems.map(({ code }) => code), Buckets.map(({ Name }) => Name)];
  }

  expect(await checkAndDelete()).toEqual([1, ['deleted'], []]);
  await resetMoto();
  git(folder, ['apply', `${steps}.patch`]);
  expect(await checkAndDelete()).toEqual([0, [], ['files']]);
});

test('a script that fails leaves nothing that passes', async () => {
  const folder = project({
    'shop.yaml': 'Resources: { Files: { Type: AWS::S3::Bucket, Properties: { BucketName: f } } }',
  });
  await ackAdopt(['generate', folder, ...WHERE, '--stack', 'shop']);
  const saved = await run('bash', [path.join(folder, 'ack-adoption/decommission/shop.save.sh')]);
  writeFileSync(`${folder}/stack.json`, saved.stdout);
  expect(saved.status).not.toBe(0);
  expect((await ackAdopt(['check-stack', folder, '--saved', `${folder}/stack.json`])).status).toBe(2);
});

test.skipIf(!CDK)("the report's Aspect synthesises, and changes nothing but the policies", async () => {
  const app = (aspect: string, outdir: string) => `
    const cdk = require(${JSON.stringify(path.resolve(CDK, 'node_modules/aws-cdk-lib'))});
    const app = new cdk.App({ outdir: __dirname + '/${outdir}' });
    const stack = new cdk.Stack(new cdk.Stage(app, 'Prod'), 'Data');
    const settings = { bucketName: 'files', removalPolicy: cdk.RemovalPolicy.DESTROY, autoDeleteObjects: true };
    new cdk.aws_s3.Bucket(stack, 'Files', settings);
    new cdk.aws_sqs.Queue(new cdk.NestedStack(stack, 'Inner'), 'Jobs');
    ${aspect}
    app.synth();`;
  const folder = project({});
  async function synthesise(aspect: string, outdir: string) {
    writeFileSync(`${folder}/app.cjs`, app(aspect, outdir));
    expect(await run('node', [`${folder}/app.cjs`])).toMatchObject({ status: 0 });
    const assembly = `${folder}/${outdir}/assembly-Prod`;
    const templates = readdirSync(assembly).filter((file) => file.endsWith('.template.json'));
    return templates.flatMap((file) =>
      Object.values<object>(JSON.parse(readFileSync(`${assembly}/${file}`, 'utf8')).Resources),
    );
  }

  const before = await synthesise('', 'cdk.out');
  await ackAdopt(['generate', folder, ...WHERE]);
  const [, aspect] = /```ts\n(.*?)```/s.exec(readFileSync(`${folder}/ack-adoption/ADOPTION_REPORT.md`, 'utf8'));
  const retained = before.map((resource) => ({ ...resource, DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' }));
  // A nested template's file is named after its content.
  const withoutDigests = (resources: object[]) => JSON.parse(JSON.stringify(resources).replace(/\w{64}\.json/g, ''));
  expect(before).toContainEqual(expect.objectContaining({ Type: 'Custom::S3AutoDeleteObjects' }));
  expect(withoutDigests(await synthesise(aspect, 'after'))).toEqual(withoutDigests(retained));
});
