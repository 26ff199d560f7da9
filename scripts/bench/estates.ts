import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export type Files = Readonly<Record<string, string>>;

export const WHERE = { region: 'us-east-1', account: '123456789012' };

/** An estate repeats one service, most often a bucket, a queue with its dead-letter queue, a role and its policy. */
const RESOURCES_PER_SERVICE = 5;
const SERVICES_PER_FILE = 80;
export const TRUST =
  '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"lambda.amazonaws.com"}}]}';

export function writeFiles(folder: string, files: Files): string {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), text);
  }
  return folder;
}

export function services(resources: number): number[] {
  return Array.from({ length: resources / RESOURCES_PER_SERVICE }, (_, index) => index);
}

function inFiles(resources: number, nameOf: (file: number) => string, textOf: (services: number[]) => string): Files {
  const all = services(resources);
  const count = Math.ceil(all.length / SERVICES_PER_FILE);
  const slice = (file: number): number[] => all.slice(file * SERVICES_PER_FILE, (file + 1) * SERVICES_PER_FILE);
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [nameOf(file), textOf(slice(file))]));
}

const terraformService = (id: string, name: string): string => `
resource "aws_s3_bucket" "data${id}" {
  bucket = "${name}-data"
  tags   = { Service = "${name}" }
}
resource "aws_sqs_queue" "dead${id}" {
  name = "${name}-dead"
}
resource "aws_sqs_queue" "work${id}" {
  name           = "${name}-work"
  redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead${id}.arn, maxReceiveCount = 5 })
}
resource "aws_iam_role" "app${id}" {
  name               = "${name}"
  assume_role_policy = ${JSON.stringify(TRUST)}
}
resource "aws_iam_role_policy" "read${id}" {
  name   = "read"
  role   = aws_iam_role.app${id}.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "\${aws_s3_bucket.data${id}.arn}/*" }]
  })
}
`;

export function terraform(resources: number): Files {
  const text = (some: number[]): string => some.map((n) => terraformService(String(n), `service-${n}`)).join('');
  return inFiles(resources, (file) => `part${file}.tf`, text);
}

const terraformNetwork = (n: number): string => `
resource "aws_vpc" "main${n}" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "network-${n}" }
}
resource "aws_subnet" "app${n}" {
  vpc_id     = aws_vpc.main${n}.id
  cidr_block = "10.0.1.0/24"
}
resource "aws_route_table" "app${n}" {
  vpc_id = aws_vpc.main${n}.id
}
resource "aws_security_group" "app${n}" {
  name   = "app"
  vpc_id = aws_vpc.main${n}.id
}
resource "aws_vpc_security_group_ingress_rule" "https${n}" {
  security_group_id = aws_security_group.app${n}.id
  cidr_ipv4         = aws_subnet.app${n}.cidr_block
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}
`;

/** AWS chose all these ids, so every object needs discovery. */
export function terraformNetworks(resources: number): Files {
  const text = (some: number[]): string => some.map(terraformNetwork).join('');
  return inFiles(resources, (file) => `part${file}.tf`, text);
}

export function terraformModules(resources: number): Files {
  const call = (n: number): string => `module "service${n}" {\n  source = "./service"\n  name   = "service-${n}"\n}\n`;
  return {
    ...inFiles(
      resources,
      (file) => `part${file}.tf`,
      (some) => some.map(call).join(''),
    ),
    'service/main.tf': `variable "name" { type = string }\n${terraformService('', '${var.name}')}`,
  };
}

/** Each parameter takes one item of a splat over all the queues. */
export function terraformSplats(resources: number): Files {
  const text = `
resource "aws_sqs_queue" "work" {
  count = ${resources / 2}
  name  = "work-\${count.index}"
}
resource "aws_ssm_parameter" "arn" {
  count = ${resources / 2}
  name  = "/work/\${count.index}"
  type  = "String"
  value = element(aws_sqs_queue.work[*].arn, count.index)
}
`;
  return { 'main.tf': text };
}

/** Each instance of the second call reads one instance of the first, and depends on them all. */
export function terraformChainedModules(resources: number): Files {
  const calls = `
module "first" {
  source   = "./service"
  for_each = toset(flatten([for i in range(${resources / 200}) : [for j in range(50) : "\${i}-\${j}"]]))
  name     = "first-\${each.key}"
}
module "second" {
  source     = "./service"
  for_each   = module.first
  name       = "second-\${each.key}"
  upstream   = module.first[each.key].arn
  depends_on = [module.first]
}
`;
  const service = `
variable "name" {}
variable "upstream" { default = "none" }
resource "aws_sqs_queue" "this" {
  name = var.name
  tags = { Upstream = var.upstream }
}
resource "aws_ecr_repository" "this" { name = var.name }
output "arn" { value = aws_sqs_queue.this.arn }
`;
  return { 'main.tf': calls, 'service/main.tf': service };
}

export const RESOURCES_PER_DEPLOYMENT = 50;

/** One root, deployed once for each name, with its state in `NAME.tfstate`. */
export function terraformDeployments(names: readonly string[]): Files {
  const code = services(RESOURCES_PER_DEPLOYMENT).map((n) => terraformService(String(n), `\${var.prefix}-${n}`));
  const entries = names.map((name) => `  ${name}: { root: app, vars: { prefix: ${name} }, state: ${name}.tfstate }\n`);
  return {
    'app/main.tf': `variable "prefix" {}\n${code.join('')}`,
    'ack-adopt.yaml': `deployments:\n${entries.join('')}`,
  };
}

const cloudFormationService = (n: number): string => `
  Data${n}:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: service-${n}-data
      Tags: [{ Key: Service, Value: service-${n} }]
  Dead${n}:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: service-${n}-dead
  Work${n}:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: service-${n}-work
      RedrivePolicy: { deadLetterTargetArn: !GetAtt Dead${n}.Arn, maxReceiveCount: 5 }
  App${n}:
    Type: AWS::IAM::Role
    Properties:
      RoleName: service-${n}
      AssumeRolePolicyDocument: ${TRUST}
  Read${n}:
    Type: AWS::IAM::RolePolicy
    Properties:
      PolicyName: read
      RoleName: !Ref App${n}
      PolicyDocument:
        Statement: [{ Effect: Allow, Action: "s3:GetObject", Resource: !Sub "\${Data${n}.Arn}/*" }]`;

export function cloudFormation(resources: number): Files {
  const text = (some: number[]): string => `Resources:${some.map(cloudFormationService).join('')}\n`;
  return inFiles(resources, (file) => `stack${file}.yaml`, text);
}

export function pulumi(resources: number): Files {
  const program = `
import * as aws from '@pulumi/aws';
import * as pulumi from '@pulumi/pulumi';

for (let n = 0; n < ${services(resources).length}; n++) {
  const name = \`service-\${n}\`;
  const data = new aws.s3.Bucket(\`data\${n}\`, { bucket: \`\${name}-data\`, tags: { Service: name } });
  const dead = new aws.sqs.Queue(\`dead\${n}\`, { name: \`\${name}-dead\` });
  new aws.sqs.Queue(\`work\${n}\`, {
    name: \`\${name}-work\`,
    redrivePolicy: pulumi.jsonStringify({ deadLetterTargetArn: dead.arn, maxReceiveCount: 5 }),
  });
  const app = new aws.iam.Role(\`app\${n}\`, { name, assumeRolePolicy: ${JSON.stringify(TRUST)} });
  new aws.iam.RolePolicy(\`read\${n}\`, {
    name: 'read',
    role: app.id,
    policy: pulumi.jsonStringify({
      Statement: [{ Effect: 'Allow', Action: 's3:GetObject', Resource: pulumi.interpolate\`\${data.arn}/*\` }],
    }),
  });
}
`;
  return { 'Pulumi.yaml': 'name: bench\nruntime: nodejs\n', 'Pulumi.dev.yaml': 'config: {}\n', 'index.ts': program };
}

/** terraform-aws-modules' vpc, copied to ./vpc, with three zones and NAT. */
export const VPC_CALL: Files = {
  'main.tf': `
module "vpc" {
  source             = "./vpc"
  name               = "bench"
  cidr               = "10.0.0.0/16"
  azs                = ["us-east-1a", "us-east-1b", "us-east-1c"]
  private_subnets    = ["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"]
  public_subnets     = ["10.0.101.0/24", "10.0.102.0/24", "10.0.103.0/24"]
  enable_nat_gateway = true
}
`,
};
