import { expect, test } from 'vitest';
import { readDeployments } from '../../src/deployments/index.js';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { frontendInput, project } from '../support/project.js';
import { python, read, resolved, resultOf, shown, typescript } from './support.js';

const HCL = `
data "aws_iam_policy_document" "trust" {
  statement {
    actions = ["sts:AssumeRole"]
    principals {
      type = "Service"
      identifiers = ["lambda.amazonaws.com"]
    }
  }
}
resource "aws_iam_role" "a" { assume_role_policy = data.aws_iam_policy_document.trust.json }
resource "aws_iam_role_policy_attachment" "b" {
  role = aws_iam_role.a.id
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
resource "aws_sqs_queue" "c" { tags = { CostCenter = "x", snake_key = "y" } }
resource "aws_sqs_queue_policy" "d" {
  queue_url = aws_sqs_queue.c.url
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Resource = "\${aws_sqs_queue.c.arn}/*" }] })
}
resource "aws_dynamodb_table" "e" {
  attribute {
    name = "id"
    type = "S"
  }
  global_secondary_index { non_key_attributes = ["a"] }
  point_in_time_recovery { enabled = true }
}
resource "aws_lambda_function" "f" {
  function_name = "f"
  runtime = "python3.12"
  environment { variables = { logLevel = "info" } }
}
resource "aws_security_group" "g" {
  description = "Managed by Pulumi"
  ingress { ipv6_cidr_blocks = ["::/0"] }
}
resource "aws_s3_bucket_server_side_encryption_configuration" "h" {
  rule {
    apply_server_side_encryption_by_default { sse_algorithm = "AES256" }
  }
}
resource "aws_db_instance" "i" { instance_class = "db.t3.micro" }
resource "aws_sns_topic_subscription" "j" { topic_arn = "t" }
resource "aws_eks_cluster" "k" {
  vpc_config { subnet_ids = ["s"] }
}`;

const TYPESCRIPT = `
const trust = aws.iam.getPolicyDocumentOutput({ statements: [{ actions: ["sts:AssumeRole"], principals: [{ type: "Service", identifiers: ["lambda.amazonaws.com"] }] }] });
const a = new aws.iam.Role("a", { assumeRolePolicy: trust.json });
new aws.iam.RolePolicyAttachment("b", { role: a, policyArn: aws.iam.ManagedPolicy.ReadOnlyAccess });
const c = new aws.sqs.Queue("c", { tags: { CostCenter: "x", snake_key: "y", unset: undefined }, name: undefined });
new aws.sqs.QueuePolicy("d", { queueUrl: c.url, policy: { Version: "2012-10-17", Statement: [{ Resource: pulumi.interpolate\`\${c.arn}/*\` }] } });
new aws.dynamodb.Table("e", { attributes: [{ name: "id", type: "S" }], globalSecondaryIndexes: [{ nonKeyAttributes: ["a"] }], pointInTimeRecovery: { enabled: true } });
new aws.lambda.Function("f", { name: "f", runtime: aws.lambda.Runtime.Python3d12, environment: { variables: { logLevel: "info" } } });
new aws.ec2.SecurityGroup("g", { ingress: [{ ipv6CidrBlocks: ["::/0"] }] });
new aws.s3.BucketServerSideEncryptionConfigurationV2("h", { rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } }] });
new aws.rds.Instance("i", { instanceClass: aws.rds.InstanceType.T3_Micro });
new aws.sns.TopicSubscription("j", { topic: "t" });
new aws.eks.Cluster("k", { vpcConfig: { subnetIds: ["s"] } });`;

const PYTHON = `
trust = aws.iam.get_policy_document(statements=[aws.iam.GetPolicyDocumentStatementArgs(actions=["sts:AssumeRole"], principals=[{"type": "Service", "identifiers": ["lambda.amazonaws.com"]}])])
a = aws.iam.Role("a", assume_role_policy=trust.json)
aws.iam.RolePolicyAttachment("b", role=a.id, policy_arn=aws.iam.ManagedPolicy.READ_ONLY_ACCESS)
c = aws.sqs.Queue("c", tags={"CostCenter": "x", "snake_key": "y"}, name=None)
aws.sqs.QueuePolicy("d", queue_url=c.url, policy=c.arn.apply(lambda arn: json.dumps({"Version": "2012-10-17", "Statement": [{"Resource": f"{arn}/*"}]})))
aws.dynamodb.Table("e", attributes=[aws.dynamodb.TableAttributeArgs(name="id", type="S")], global_secondary_indexes=[{"nonKeyAttributes": ["a"]}], point_in_time_recovery={"enabled": True})
aws.lambda_.Function("f", name="f", runtime=aws.lambda_.Runtime.PYTHON3D12, environment={"variables": {"logLevel": "info"}})
aws.ec2.SecurityGroup("g", aws.ec2.SecurityGroupArgs(ingress=[{"ipv6_cidr_blocks": ["::/0"]}]))
aws.s3.BucketServerSideEncryptionConfiguration("h", rules=[{"apply_server_side_encryption_by_default": {"sse_algorithm": "AES256"}}])
aws.rds.Instance("i", instance_class=aws.rds.InstanceType.T3_MICRO)
aws.sns.TopicSubscription("j", topic="t")
aws.eks.Cluster("k", vpc_config=aws.eks.ClusterVpcConfigArgs(subnet_ids=["s"]))`;

test.each([
  ['TypeScript', typescript(TYPESCRIPT)],
  ['Python', python(PYTHON)],
])('%s gives the attributes that the same Terraform gives', async (_, files) => {
  const described = ({ resources }) =>
    Object.fromEntries(resources.map(({ name, type, attributes }) => [name, [type, resolved(attributes)]]));
  const expected = described(await readDeployments([loadTerraform], frontendInput(project({ 'main.tf': HCL }))));
  expect(Object.keys(expected)).toHaveLength(11);
  expect(described(await read(files))).toEqual(expected);
});

test('outputs are combined in every way, and finished once their references are known', async () => {
  const script = `const q = new aws.sqs.Queue("q", { name: "jobs" }); const c = new aws.eks.Cluster("c", {});
    const result = [q.name, pulumi.all([q.arn, q.url]).apply(([a, u]) => a + u), pulumi.concat(q.id, "/"), pulumi.jsonStringify({ b: q.arn, a: 1 }),
      q.arn.apply((arn) => arn.toUpperCase()), c.certificateAuthority.data, c.identities[0].oidcs[0].issuer];`;
  expect(await resultOf(typescript, script)).toEqual([
    'jobs',
    '(arn)(url)',
    '(id)/',
    '{"b":"(arn)","a":1}',
    '(ARN)',
    '(certificate_authority.0.data)',
    '(identity.0.oidc.0.issuer)',
  ]);
  const code = `from pulumi import Output
q = aws.sqs.Queue("q")
result = [Output.all(q.arn, 1).apply(lambda a: f"{a[0]}{a[1]}"), Output.all(u=q.url).apply(lambda a: a["u"]), Output.format("{0}/{x}", q.arn, x=q.id), Output.concat("a", q.id), Output.json_dumps([q.id])]`;
  expect(await resultOf(python, code)).toEqual(['(arn)1', '(url)', '(arn)/(id)', 'a(id)', '["(id)"]']);
});

test('the identity, region and partition come from the settings', async () => {
  const code = `const result = [aws.getCallerIdentityOutput().accountId, await aws.getRegion().then((r) => r.name), aws.getPartitionOutput().partition, aws.ec2.getAmiOutput({}).id]`;
  const settings = { region: 'cn-north-1', account: '012345678901' };
  expect(await resultOf(typescript, code, {}, { settings })).toEqual(['012345678901', 'cn-north-1', 'aws-cn', '?']);
  expect(await resultOf(typescript, code)).toEqual(['?', '?', '?', '?']);
});

test('.get() is a reference, not a resource', async () => {
  const { resources } = await read(
    typescript(
      'const v = aws.ec2.Vpc.get("v", "vpc-1"); new aws.ec2.Subnet("s", { vpcId: v.id, cidrBlock: v.cidrBlock })',
    ),
  );
  expect(resources.map(({ attributes }) => shown(attributes))).toEqual([{ vpc_id: 'vpc-1', cidr_block: '?' }]);
});

test('options, providers and positions', async () => {
  const code = `const us = new aws.Provider("us", { region: "us-east-1", assumeRoles: [{ roleArn: "arn:aws:iam::111122223333:role/r" }] });
const a = new aws.sqs.Queue("a", {
  delaySeconds: 1,
}, { provider: us });
new aws.lambda.Function("b", {}, { parent: a, import: "fn", ignoreChanges: ["name", "tags.x"], dependsOn: [a] });
new aws.sqs.Queue("c", { region: "eu-north-1" });`;
  const stack = {
    'Pulumi.dev.yaml': 'config:\n  aws:region: eu-west-1\n  aws:defaultTags:\n    tags:\n      Team: a\n',
  };
  const [a, b, c] = (await read(typescript(code, stack))).resources;
  expect(a).toMatchObject({
    address: 'aws:sqs/queue:Queue::a',
    deployment: 'Pulumi.yaml',
    at: { file: 'index.ts', line: 3 },
  });
  expect(a.attributes.entries.get('delay_seconds').at.line).toBe(4);
  expect(b).toMatchObject({
    physicalId: 'fn',
    ignoredChanges: ['function_name', 'tags.x'],
    dependsOn: [a.id],
    inheritedTags: undefined,
    environment: { region: { value: 'us-east-1' }, account: { value: '111122223333' } },
    urn: 'urn:pulumi:dev::shop::aws:sqs/queue:Queue$aws:lambda/function:Function::b',
  });
  expect([shown(c.environment.region), shown(c.inheritedTags)]).toEqual(['eu-north-1', { Team: 'a' }]);
});

test('a loop shares a declaration, and each call of a helper has its own', async () => {
  const { resources } = await read(
    typescript(`const make = (n) => new aws.sqs.Queue(n, { name: n });
      ["a", "b"].forEach((n) => make(n));
      make("c");`),
  );
  const [a, b, c] = resources;
  expect(resources.map(({ key }) => key)).toEqual(['a', 'b', undefined]);
  expect([a.declaration === b.declaration, a.declaration === c.declaration]).toEqual([true, false]);
  expect(a.attributes.entries.get('name').from).toEqual({ op: 'each' });
});

test.each([
  typescript(`interface Args { days?: number; alarm: boolean; key: aws.kms.Key }
    class Jobs extends pulumi.ComponentResource {
      constructor(name: string, args: Args, opts?: pulumi.ComponentResourceOptions) {
        super("acme:index:Jobs", name, {}, opts);
        this.queue = new aws.sqs.Queue(\`\${name}-dlq\`, { delaySeconds: args.days ?? 4, kmsMasterKeyId: args.key.arn }, { parent: this });
        if (!args.alarm) return;
        new aws.sns.Topic(\`\${name}-alarm\`, {}, { parent: this });
      }
    }
    const key = new aws.kms.Key("key");
    export const url = new Jobs("mail", { days: 1, alarm: true, key }).queue.url;
    new Jobs("bills", { alarm: false, key });`),
  python(`class Jobs(pulumi.ComponentResource):
  def __init__(self, name, key, alarm: bool, days: int = None, opts=None):
    super().__init__("acme:index:Jobs", name, None, opts)
    own = pulumi.ResourceOptions(parent=self)
    self.queue = aws.sqs.Queue(f"{name}-dlq", delay_seconds=4 if days is None else days, kms_master_key_id=key.arn, opts=own)
    if alarm:
      aws.sns.Topic(f"{name}-alarm", opts=own)
    self.register_outputs({})
key = aws.kms.Key("key")
pulumi.export("url", Jobs("mail", key, alarm=True, days=1).queue.url)
Jobs("bills", key, False)`),
])('a component is a unit whose arguments are inputs (%#)', async (files) => {
  const { units, resources, diagnostics } = await read(files);
  const [mail, bills] = units;
  const [key, queue, alarm, other] = resources;
  expect(diagnostics).toEqual([]);
  expect(units.map(({ name, definitionName }) => `${definitionName} ${name}`)).toEqual(['Jobs mail', 'Jobs bills']);
  expect(Object.fromEntries([...bills.inputs].map(([name, { type }]) => [name, type.is]))).toEqual({
    name: 'string',
    days: 'number',
    alarm: 'bool',
    keyArn: 'string',
  });
  expect([...mail.outputs.keys()]).toEqual(['queueUrl']);
  expect(resources.map(({ name, unit }) => [name, unit])).toEqual([
    ['key', undefined],
    ['dlq', mail.id],
    ['alarm', mail.id],
    ['dlq', bills.id],
  ]);
  expect(queue.declaration).toBe(other.declaration);
  expect([queue, other].map(({ attributes }) => shown(attributes).delay_seconds)).toEqual([1, 4]);
  expect(other.attributes.entries.get('delay_seconds').from.operator).toMatch(/coalesce|if/);
  expect(queue.attributes.entries.get('kms_master_key_id')).toMatchObject({
    from: { op: 'input', name: 'keyArn' },
    refersTo: { resource: key.id },
  });
  expect(alarm.exists).toMatchObject({ value: true, from: {} });
  expect(queue.exists.from).toBeUndefined();
});
