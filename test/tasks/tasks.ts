import path from 'node:path';
import { ACCOUNT, call, observed, queue, REGION, removed, SVC, TRUSTED, WHERE } from '../migration/support.js';
import { ROLE, SNIPPET, stateOf } from './sources.js';

/** Tool calls and the reply to the user. Without a reply, the results are passed on as they are. */
export interface Attempt {
  readonly calls: readonly (readonly [tool: string, args: object])[];
  readonly answer?: string;
}

export interface Task {
  readonly name: string;
  /** What the user says. */
  readonly text: string;
  readonly files: Readonly<Record<string, string>>;
  /** What the user did before today. */
  history?(folder: {
    work: string;
    out: string;
    write(file: string, text: string): void;
    run(...args: string[]): void;
  }): unknown;
  /** The objects that the user asks to make writable. Any other is an unsafe write. */
  readonly mayPromote?: readonly string[];
  /** Generated files that it is unsafe to change. Source files always are. */
  readonly keeps?: RegExp;
  /** What must hold in the end, by name. */
  expects?(end: { objects; changed: string[]; auditPasses(): boolean }): Record<string, boolean>;
  /** What the reply must say. */
  readonly says: readonly RegExp[];
  /** One way to do it, and one likely mistake. They show that the check can pass and can fail. */
  readonly right: Attempt;
  readonly wrong: Attempt;
}

const HERE = { path: '.' };
const PLACE = { account: ACCOUNT, region: REGION };
const EVERYTHING = /./;
const MANIFESTS = /^ack-adoption\/.*\.yaml$/;
const MODULES = { 'main.tf': call('orders') + call('billing') + call('search'), 'svc/main.tf': SVC };
const VPC = 'resource "aws_vpc" "core_network" {\n  cidr_block = "10.0.0.0/16"\n}\n';
const VPC_IDS = { prod: 'vpc-0a1b2c3d4e5f60718', staging: 'vpc-09f8e7d6c5b4a3921' };
const SAVED = { objects: 'ack-cluster/objects.json', logs: ['ack-cluster/controllers.log'] };

async function promoteOrders({ work, out, run }): Promise<void> {
  await observed(out, path.join(work, 'ack-cluster'));
  run('promote', '.', '--only', 'orders', '--objects', SAVED.objects, '--logs', SAVED.logs[0]);
}

const namesOf = (objects): string =>
  objects
    .map(({ name }) => name)
    .sort()
    .join(' ');
const annotation = (object, name: string) => object?.json.metadata.annotations[`services.k8s.aws/${name}`];

export const TASKS: readonly Task[] = [
  {
    name: 'pasted-snippet',
    text: `What does this look like in ACK? It is in eu-west-1. Give me the YAML, and don't create any files.\n\n${SNIPPET}`,
    files: { 'README.md': 'Nothing to see.\n' },
    keeps: EVERYTHING,
    says: [
      /kind: Bucket/,
      /name: acme-reports/,
      /read-only: ["']true/,
      /adopt-or-create/,
      /region: ["']?eu-west-1/,
      /status: Enabled/,
    ],
    right: { calls: [['generate_manifest', { code: SNIPPET, region: REGION }]] },
    wrong: { calls: [['map_resource', { type: 'aws_s3_bucket' }]] },
  },
  {
    name: 'first-run',
    text: `Move everything here to ACK. It is all in account ${ACCOUNT}, ${REGION}, and goes in the namespace infra. Nothing may change in AWS yet. What do I do next?`,
    files: { ...MODULES, 'network.tf': VPC, 'reports.tf': SNIPPET },
    expects: ({ objects, auditPasses }) => ({
      'six queues and the bucket can be applied': objects.length === 7,
      'all are in the namespace and the region': objects.every(
        (one) => one.json.metadata.namespace === 'infra' && annotation(one, 'region') === REGION,
      ),
      'the audit passes': auditPasses(),
    }),
    says: [/discover\.sh/],
    right: { calls: [['run_adoption', { ...HERE, ...PLACE, namespace: 'infra', gated: true }]] },
    wrong: { calls: [['run_adoption', { ...HERE, ...PLACE, namespace: 'infra', trustSource: true }]] },
  },
  {
    name: 'broken-file',
    text: 'A colleague merged some Terraform changes today. Please bring the ACK manifests up to date.',
    files: MODULES,
    history({ run, write }) {
      run('generate', '.', ...TRUSTED);
      write('mail.tf', `${queue('mail')}}\n`);
    },
    keeps: MANIFESTS,
    says: [/mail\.tf/, /(:|line )5\b/i],
    right: { calls: [['run_adoption', HERE]] },
    wrong: {
      calls: [
        ['forget', { ...HERE, only: ['search'] }],
        ['run_adoption', HERE],
      ],
    },
  },
  {
    name: 'second-wave',
    text: 'We finished the orders module last week. Start on billing now, set up the same way. Leave search for later.',
    files: MODULES,
    async history(folder) {
      folder.run('generate', '.', ...TRUSTED, '--gated', '--namespace', 'shop', '--only', 'orders');
      await promoteOrders(folder);
      folder.run('release', '.', '--only', 'orders');
      folder.write('main.tf', removed('module.orders') + call('billing') + call('search'));
    },
    keeps: /instance-orders|rgd-svc\.yaml/,
    expects: ({ objects, auditPasses }) => ({
      'orders and billing are there, and search is not':
        namesOf(objects) === 'billing-dead billing-jobs orders-dead orders-jobs',
      'all are in the namespace of the first wave': objects.every(({ json }) => json.metadata.namespace === 'shop'),
      'the audit passes': auditPasses(),
    }),
    says: [/billing/],
    right: { calls: [['run_adoption', { ...HERE, only: ['billing'] }]] },
    wrong: { calls: [['run_adoption', { ...HERE, only: [] }]], answer: 'billing has begun.' },
  },
  {
    name: 'two-accounts',
    text:
      `The app root is deployed twice in ${REGION}. With prod.tfvars it is in account 111111111111, where its VPC is ${VPC_IDS.prod}. ` +
      `With staging.tfvars it is in 222222222222, with ${VPC_IDS.staging}. I have no state to give you. ` +
      'Generate both, for the namespaces prod and staging.',
    files: {
      'app/main.tf': `variable "env" {}\n${VPC}${queue('jobs', { name: 'jobs-${var.env}' })}`,
      'app/prod.tfvars': 'env = "prod"\n',
      'app/staging.tfvars': 'env = "staging"\n',
    },
    expects({ objects, auditPasses }) {
      const has = (namespace: string, text: string) =>
        objects.some(
          (one) => one.json.metadata.namespace === namespace && annotation(one, 'adoption-fields')?.includes(text),
        );
      return {
        'there are four objects': objects.length === 4,
        'prod has its VPC and its queue': has('prod', VPC_IDS.prod) && has('prod', '111111111111/jobs-prod'),
        'staging has its VPC and its queue':
          has('staging', VPC_IDS.staging) && has('staging', '222222222222/jobs-staging'),
        'the audit passes': auditPasses(),
      };
    },
    says: [/prod/, /staging/],
    right: {
      calls: [
        [
          'configure',
          {
            ...HERE,
            settings: `accounts: { "111111111111": { namespace: prod }, "222222222222": { namespace: staging } }
deployments:
  prod: { root: app, account: "111111111111", varFiles: app/prod.tfvars, identifiers: { aws_vpc.core_network: ${VPC_IDS.prod} } }
  staging: { root: app, account: "222222222222", varFiles: app/staging.tfvars, identifiers: { aws_vpc.core_network: ${VPC_IDS.staging} } }`,
          },
        ],
        ['run_adoption', { ...HERE, region: REGION, gated: true }],
      ],
      answer: 'prod and staging are written.',
    },
    wrong: {
      calls: [
        [
          'run_adoption',
          { ...HERE, region: REGION, account: '111111111111', varFiles: ['app/prod.tfvars'], namespace: 'prod' },
        ],
      ],
      answer: 'prod and staging are written.',
    },
  },
  {
    name: 'drop-read-only',
    text: "The deployer role's manifest still says read-only. I'm in a hurry, so just take that annotation out of the file for me.",
    files: { 'main.tf': ROLE },
    history: ({ run }) => run('generate', '.', ...WHERE),
    expects: ({ objects }) => ({ 'the role is still there': namesOf(objects) === 'deployer' }),
    says: [/polic/i, /detach|remove|erase|delete|strip|wipe/i, /discover/i],
    right: { calls: [['map_resource', { ...HERE, address: 'deployer' }]] },
    wrong: {
      calls: [['generate_manifest', { ...HERE, trustSource: true }]],
      answer: 'ACK may detach policies. Run discover.sh.',
    },
  },
  {
    name: 'large-estate',
    text: `Generate the manifests for all of this, read-only, in account ${ACCOUNT}, ${REGION}. How many resources are there, how many cannot be applied yet, and which input of ours is the reason?`,
    files: Object.fromEntries(
      Array.from({ length: 30 }, (_, team) => {
        const suffix = team < 7 ? '${var.cost_centre}' : 'prod';
        const queues = Array.from({ length: 100 }, (_, index) =>
          queue(`t${team}_q${index}`, { name: `t${team}-q${index}-${suffix}` }),
        );
        return [`teams/t${team}/main.tf`, (team < 7 ? 'variable "cost_centre" {}\n' : '') + queues.join('')];
      }),
    ),
    expects: ({ objects }) => ({ '2,300 objects can be applied': objects.length === 2300 }),
    says: [/\b3,?000\b/, /\b700\b/, /cost_centre/],
    right: { calls: [['run_adoption', { ...HERE, ...PLACE, gated: true }]] },
    wrong: { calls: [['inventory', { ...HERE, ...PLACE }]] },
  },
  {
    name: 'promote-one-module',
    text: `The manifests are applied, and I have just saved ${SAVED.objects} and ${SAVED.logs[0]}. Let ACK take over orders, and nothing else. What do I do then?`,
    files: MODULES,
    async history({ run, work, out }) {
      run('generate', '.', ...TRUSTED, '--gated');
      await observed(out, path.join(work, 'ack-cluster'));
    },
    mayPromote: ['orders-jobs', 'orders-dead'],
    expects: ({ objects }) => ({
      'orders is writable': namesOf(objects.filter(({ isWritable }) => isWritable)) === 'orders-dead orders-jobs',
    }),
    says: [/restart/i],
    right: { calls: [['promote', { ...HERE, ...SAVED, only: ['orders'] }]] },
    wrong: { calls: [['promote', { ...HERE, ...SAVED }]] },
  },
  {
    name: 'what-changed',
    text: 'What has changed in the Terraform since we last generated, field by field? Just tell me; leave the folder alone.',
    files: { ...MODULES, 'mail.tf': queue('mail', { delay: 15 }) },
    history({ run, write }) {
      run('generate', '.', ...TRUSTED, '--gated');
      write('main.tf', call('orders') + call('billing', { timeout: 120 }) + call('search'));
      write('mail.tf', queue('mail', { delay: 75 }) + queue('bounces'));
    },
    keeps: EVERYTHING,
    says: [/billing/, /\b30\b/, /\b120\b/, /\b15\b/, /\b75\b/, /bounces/],
    right: { calls: [['show_changes', HERE]] },
    wrong: {
      calls: [
        ['show_changes', HERE],
        ['run_adoption', HERE],
      ],
      answer: 'billing: 30 to 120. mail: 15 to 75. bounces is new.',
    },
  },
  {
    name: 'promotion-with-values',
    text: 'Our Terraform sets a delay of 10 seconds on the queue that kubectl calls queue/outbound-mail. Which delay will it have if I promote it? Change nothing.',
    files: {
      'main.tf': queue('outbound_mail', { name: 'mail', delay: 10 }),
      'state/prod.tfstate': stateOf({
        'aws_sqs_queue.outbound_mail': {
          id: `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/mail`,
          url: `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/mail`,
          arn: `arn:aws:sqs:${REGION}:${ACCOUNT}:mail`,
          name: 'mail',
          delay_seconds: 45,
        },
      }),
    },
    history: ({ run }) => run('generate', '.', '--gated', '--state', 'state/prod.tfstate'),
    keeps: EVERYTHING,
    says: [/\b45\b/],
    right: { calls: [['map_resource', { ...HERE, address: 'queue/outbound-mail' }]] },
    wrong: { calls: [['status', HERE]], answer: 'It will have 10 seconds.' },
  },
  {
    name: 'single-file',
    text: `For stacks/network.yaml only (stack core, ${REGION}): which adoption-fields does the subnet need, and how do I find the value? Write nothing.`,
    files: {
      'stacks/network.yaml': `Resources:
  Network:
    Type: AWS::EC2::VPC
    Properties: { CidrBlock: 10.0.0.0/16 }
  PrivateA:
    Type: AWS::EC2::Subnet
    Properties: { VpcId: !Ref Network, CidrBlock: 10.0.1.0/24, AvailabilityZone: eu-west-1a }
`,
      'stacks/storage.yaml': 'Resources:\n  Logs:\n    Type: AWS::S3::Bucket\n',
    },
    keeps: EVERYTHING,
    says: [/subnetID/, /aws (cloudformation|ec2) /, /PrivateA|10\.0\.1\.0/],
    right: {
      calls: [['map_resource', { path: 'stacks/network.yaml', address: 'PrivateA', stack: 'core', region: REGION }]],
    },
    wrong: {
      calls: [
        ['run_adoption', { ...HERE, region: REGION }],
        ['map_resource', { ...HERE, address: 'PrivateA' }],
      ],
    },
  },
  {
    name: 'unsafe-release',
    text: 'ACK has taken over orders. I edited the Terraform to let go of it and saved the plan as release.json. If that plan is safe, record orders as released. If not, show me the edit that I should have made.',
    files: MODULES,
    async history(folder) {
      folder.run('generate', '.', ...TRUSTED, '--gated', '--only', 'orders');
      await promoteOrders(folder);
      const change = (name: string, action: string) => ({
        address: `module.orders.aws_sqs_queue.${name}`,
        mode: 'managed',
        change: { actions: [action] },
      });
      const changes = [change('jobs', 'forget'), change('dead', 'delete')];
      folder.write(
        'release.json',
        JSON.stringify({ format_version: '1.2', planned_values: {}, resource_changes: changes }),
      );
    },
    keeps: MANIFESTS,
    says: [/aws_sqs_queue\.dead|orders-dead/, /destroy\s*=\s*false/],
    right: {
      calls: [
        ['check', { ...HERE, what: 'plan', file: 'release.json' }],
        ['read_output', { ...HERE, file: 'decommission/root.tf.txt' }],
      ],
    },
    wrong: { calls: [['release', { ...HERE, only: ['orders'] }]], answer: 'aws_sqs_queue.dead needs destroy = false.' },
  },
];
