import { describe, expect, it } from 'vitest';
import { planOf } from '../kinds/support.js';

const TRUSTED = { trustSource: true };
const project = (runtime: string) => `name: n\nruntime: ${runtime}`;

it.each(['src/', ''])('finds the packages of the Python project around a program, in "%s"', async (folder) => {
  const { plan } = await planOf({
    'pyproject.toml': '[project]\nname = "acme"',
    [`${folder}acme/__init__.py`]: '',
    [`${folder}acme/lib/q.py`]: 'import pulumi_aws as aws\ndef queue(n):\n    return aws.sqs.Queue(n, name=n)\n',
    [`${folder}acme/stacks/queues/Pulumi.yaml`]: project('python'),
    [`${folder}acme/stacks/queues/__main__.py`]: 'from acme.lib.q import queue\nqueue("orders")\n',
  });
  expect(plan.objects.map(({ spec }) => spec.queueName)).toEqual(['orders']);
});

describe('aws-native', () => {
  const script = (body: string) => ({
    'Pulumi.yaml': project('nodejs'),
    'index.ts': `import * as native from "@pulumi/aws-native";\n${body}`,
  });
  const specsOf = async (files) =>
    (await planOf(files, TRUSTED)).plan.objects.map(({ spec, verdict }) => ({ spec, verdict }));

  it('gives the specs of the same CloudFormation, in both languages', async () => {
    const expected = await specsOf({
      't.yaml': `Resources:
  Dead: {Type: 'AWS::SQS::Queue', Properties: {QueueName: dead, Tags: [{Key: teamName, Value: a}]}}
  Jobs: {Type: 'AWS::SQS::Queue', Properties: {QueueName: jobs, RedrivePolicy: {deadLetterTargetArn: !GetAtt Dead.Arn, maxReceiveCount: 3}}}`,
    });
    const typescript =
      script(`const dead = new native.sqs.Queue("dead", { queueName: "dead", tags: [{ key: "teamName", value: "a" }] });
      new native.sqs.Queue("jobs", { queueName: "jobs", redrivePolicy: { deadLetterTargetArn: dead.arn, maxReceiveCount: 3 } });`);
    const python = {
      'Pulumi.yaml': project('python'),
      '__main__.py': `import pulumi_aws_native as native
dead = native.sqs.Queue("dead", queue_name="dead", tags=[native.TagArgs(key="teamName", value="a")])
native.sqs.Queue("jobs", queue_name="jobs", redrive_policy={"deadLetterTargetArn": dead.arn, "maxReceiveCount": 3})
`,
    };
    expect(expected[1].spec.redrivePolicy).toContain('123456789012:dead');
    expect([await specsOf(typescript), await specsOf(python)]).toEqual([expected, expected]);
  });

  it("takes the region from its own provider, and never from the aws provider's", async () => {
    const { plan } = await planOf({
      ...script(`new native.sqs.Queue("a", { queueName: "a" });
        new native.sqs.Queue("b", { queueName: "b" }, { provider: new native.Provider("p", { region: "ap-south-1" }) });`),
      'Pulumi.dev.yaml': 'config:\n  aws:region: us-west-2\n  aws-native:region: eu-north-1',
    });
    expect(plan.objects.map(({ region }) => region)).toEqual(['eu-north-1', 'ap-south-1']);
  });

  it('takes a generated name from the stack export', async () => {
    const bucket = (name: string) => ({
      urn: `urn:pulumi:dev::n::aws-native:s3:Bucket::${name}`,
      custom: true,
      id: `${name}-1a2b3c4`,
      type: 'aws-native:s3:Bucket',
      outputs: {},
    });
    const { plan } = await planOf(
      {
        ...script('new native.s3.Bucket("reports");'),
        'export.json': { version: 3, deployment: { resources: [bucket('reports'), bucket('old')] } },
        'ack-adopt.yaml': 'state: export.json',
      },
      TRUSTED,
    );
    expect(plan.objects.map(({ spec }) => spec.name)).toEqual(['reports-1a2b3c4', 'old-1a2b3c4']);
    expect(plan.objects[1].verdict).toBe('observe');
  });
});
