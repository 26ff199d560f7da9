import { describe, expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { flatDocument } from '../../src/plan/ack-document.js';
import { graphOf } from '../graphs/support.js';
import { heldFor, planOf, READY, WHERE } from '../kinds/support.js';
import { generate } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { role, roleInAws, roleInState, sharedFieldsOf, state } from './support.js';

const ANNOTATION = 'services.k8s.aws/ignore-field-drift';
const WEB = 'aws_iam_role.web';
const ignoring = (attributes: string) => `lifecycle { ignore_changes = ${attributes} }`;
const annotationOf = (object) => flatDocument(object).metadata.annotations[ANNOTATION];

describe('a field that the source lets others change', () => {
  const source = { 'main.tf': role('web', ignoring('[description]')) };
  const stored = { ...source, 'terraform.tfstate': state({ [WEB]: roleInState('web') }) };
  const live = () => ({ discovered: discovered(roleInAws('web', { Description: 'set by hand' })) });
  const takeOver = (entries: object) => ({ 'ack-adopt.yaml': JSON.stringify({ takeOver: entries }) });

  it('holds its object whatever the evidence, and the reason names both ways on', async () => {
    const { entry, object } = await planOf(stored, { ...live(), trustSource: true });
    expect(entry(WEB)).toMatchObject(heldFor('The source lets others change description'));
    expect(entry(WEB).reasons[0]).toMatch(/--ignore-drift.*takeOver: \{ aws_iam_role.web: \[description\] \}/);
    expect(annotationOf(object(WEB))).toBeUndefined();
  });

  it('is left to them with --ignore-drift', async () => {
    const { object } = await planOf(source, { ...live(), ignoreDrift: true });
    expect(object(WEB)).toMatchObject(READY);
    expect(annotationOf(object(WEB))).toBe('spec.description');
  });

  it('stays held with --ignore-drift where the runtime would pass over the annotation', async () => {
    const main = `resource "aws_sns_topic" "news" {\n name = "news"\n policy = "{}"\n ${ignoring('[display_name]')}\n}`;
    const { entry, object } = await planOf({ 'main.tf': main }, { trustSource: true, ignoreDrift: true });
    expect(entry('aws_sns_topic.news')).toMatchObject(heldFor('the sns controller 1.6.0 has no IgnoreFieldDrift gate'));
    expect(annotationOf(object('aws_sns_topic.news'))).toBeUndefined();
  });

  it.each(['description', 'spec.description'])('is owned by git with takeOver of %s', async (field) => {
    const { object, plan } = await planOf(
      { ...source, ...takeOver({ [WEB]: [field] }) },
      { ...live(), ignoreDrift: true },
    );
    expect(object(WEB)).toMatchObject({ ...READY, spec: { description: 'set by hand' } });
    expect(annotationOf(object(WEB))).toBeUndefined();
    expect(plan.diagnostics).toEqual([]);
  });

  it('is not settled by state once it is taken over, since state may be behind', async () => {
    const { object } = await planOf({ ...stored, ...takeOver({ [WEB]: ['description'] }) });
    expect(object(WEB).findings.flatMap(({ fields }) => fields)).toContain('description');
  });

  it('is taken over alone', async () => {
    const files = {
      'main.tf': role('web', ignoring('[description, max_session_duration, tags]')),
      ...takeOver({ [WEB]: ['max_session_duration'] }),
    };
    expect(sharedFieldsOf((await planOf(files, live())).object(WEB))).toEqual(['description', 'tags']);
    expect(annotationOf((await planOf(files, { ...live(), ignoreDrift: true })).object(WEB))).toBe(
      'spec.description,spec.tags',
    );
  });

  it('is taken over by the entry that its reason prints, or for all instances at once', async () => {
    const files = { 'main.tf': role('web', `for_each = toset(["it's.a"])\n${ignoring('[description]')}`) };
    const address = `${WEB}["it's.a"]`;
    const [printed] = /takeOver: \{.*\}/.exec((await planOf(files, live())).entry(address).reasons[0]);
    for (const config of [printed, `takeOver: { ${WEB}: [description] }`]) {
      expect((await planOf({ ...files, 'ack-adopt.yaml': config }, live())).entry(address)).toMatchObject(READY);
    }
  });

  it.each([
    [{ 'aws_iam_role.wbe': ['description'] }, 'no resource with a Kind has that address'],
    [{ [WEB]: ['descriptoin'] }, 'a Role has no such field'],
    [{ [WEB]: [''] }, 'a Role has no such field'],
  ])('stays held, with a warning, by the mistyped %j', async (entries, message) => {
    const { entry, plan } = await planOf({ ...source, ...takeOver(entries) }, live());
    expect(entry(WEB).verdict).toBe('observe');
    expect(plan.diagnostics).toMatchObject([{ code: 'unused-take-over', message: expect.stringContaining(message) }]);
  });

  it('refuses a takeOver that is no list', async () => {
    const directory = project({ ...source, 'ack-adopt.yaml': `takeOver:\n  ${WEB}: true` });
    await expect(compile({ directory })).rejects.toThrow(/ack-adopt.yaml:2: takeOver.*expected a list of fields/);
  });
});

describe('ignore_changes', () => {
  const CLUSTER = 'name = "a"\naccess_config { authentication_mode = "API" }';
  const NODES = 'scaling_config {\n min_size = 1\n max_size = 3\n desired_size = 1\n}';

  it.each([
    ['aws_lb_listener', '', '[default_action]', 'spec.defaultActions'],
    ['aws_lb_listener', '', '[default_action[0].target_group_arn]', 'spec.defaultActions'],
    ['aws_lb_listener', '', '["default_action.0.target_group_arn"]', 'spec.defaultActions'],
    ['aws_subnet', '', '[tags]', 'spec.tags'],
    ['aws_subnet', '', '[tags_all["kubernetes.io/cluster/prod"]]', 'spec.tags'],
    ['aws_s3_bucket', '', '[tags.owner, lifecycle_rule]', 'spec.lifecycle,spec.tagging'],
    ['aws_route53_record', '', '[records, weighted_routing_policy[0].weight]', 'spec.resourceRecords,spec.weight'],
    ['aws_eks_node_group', NODES, '[scaling_config[0].max_size]', 'spec.scalingConfig.maxSize'],
    ['aws_eks_node_group', NODES, '[scaling_config[0].max_size, scaling_config]', 'spec.scalingConfig'],
    // The manifest has no such struct, so a path into it would clear its other members.
    ['aws_eks_node_group', '', '[scaling_config[0].max_size]', 'spec.scalingConfig'],
    ['aws_iam_instance_profile', '', 'all', 'spec.path,spec.role,spec.tags'],
    // Any update would erase what ACK cannot express.
    ['aws_route_table', '', '[propagating_vgws]', 'spec.routes,spec.tags'],
    // ACK writes none of these.
    ['aws_subnet', '', '[tags["services.k8s.aws/namespace"]]', undefined],
    ['aws_eks_node_group', NODES, '[scaling_config[0].desired_size, version, ami_type]', undefined],
    ['aws_eks_cluster', CLUSTER, '[access_config[0].bootstrap_cluster_creator_admin_permissions]', undefined],
    ['aws_db_instance', '', '[password, snapshot_identifier, username, latest_restorable_time]', undefined],
    ['aws_instance', '', '[ami, user_data]', undefined],
    ['aws_security_group', '', '[description]', undefined],
    ['aws_kms_key', '', '[policy]', undefined],
  ])('of %s { %s }: %s gives %s', async (type, body, ignored, expected) => {
    const main = `resource "${type}" "it" {\n${body}\n${ignoring(ignored)}\n}`;
    const { object } = await planOf({ 'main.tf': main }, { ignoreDrift: true });
    expect(annotationOf(object(`${type}.it`))).toBe(expected);
  });

  it.each([
    ['package_type = "Image"\nimage_uri = "api:v1"', '[image_uri]', ['code']],
    ['filename = "a.zip"', '[filename, source_code_hash, s3_key, image_uri]', []],
  ])("of a function with %s holds only an image's code", async (body, ignored, fields) => {
    const main = `resource "aws_lambda_function" "it" {\nfunction_name = "it"\n${body}\n${ignoring(ignored)}\n}`;
    const { object, entry } = await planOf({ 'main.tf': main });
    expect(sharedFieldsOf(object('aws_lambda_function.it'))).toEqual(fields);
    const note = fields.length > 0 ? 'names the image' : 'names no zip archive';
    expect(entry('aws_lambda_function.it').leftovers).toMatchObject([{ reason: expect.stringContaining(note) }]);
  });

  it.each([
    ['aws_route_table.it.id', '[network_interface_id]', ['routes']],
    ['aws_route_table.it.id', 'all', ['routes']],
    ['var.table', '[network_interface_id]', ['routes']],
    ['"rtb-another"', 'all', []],
  ])('of a child of %s: %s', async (parent, ignored, fields) => {
    const main = `variable "table" {}\nresource "aws_route_table" "it" {}
      resource "aws_route" "nat" {\nroute_table_id = ${parent}\n${ignoring(ignored)}\n}`;
    expect(sharedFieldsOf((await planOf({ 'main.tf': main })).object('aws_route_table.it'))).toEqual(fields);
  });

  it("of the name keeps the source's word from identifying the resource", async () => {
    const files = { 'main.tf': role('web', ignoring('[name]')) };
    expect((await planOf(files, { trustSource: true })).entry(WEB)).toMatchObject(heldFor('create a second resource'));
    expect((await planOf(files, { discovered: discovered(roleInAws('web')) })).entry(WEB)).toMatchObject(READY);
  });
});

it.each([
  ['["scalingConfig.desiredSize"]', undefined],
  ['["scalingConfig.minSize", "taints[*].value"]', 'spec.scalingConfig.minSize,spec.taints'],
  [`['tags["services.k8s.aws/namespace"]']`, undefined],
  [`['tags["karpenter.sh/discovery"]']`, 'spec.tags'],
])("Pulumi's ignoreChanges: %s gives %s", async (paths, expected) => {
  const { plan } = await planOf(
    {
      'Pulumi.yaml': 'name: shop\nruntime: nodejs',
      'index.ts': `import * as aws from "@pulumi/aws";
        new aws.eks.NodeGroup("it", { scalingConfig: { minSize: 1, maxSize: 3, desiredSize: 1 } }, { ignoreChanges: ${paths} });`,
    },
    { ignoreDrift: true },
  );
  expect(plan.objects.map(annotationOf)).toEqual([expected]);
});

it.each([
  ['keys = ["owner"]', ['tags']],
  ['key_prefixes = ["kubernetes.io/"]', ['tags']],
  ['key_prefixes = ["services.k8s.aws/", "kro.run/"]', []],
])('ignore_tags { %s } shares the tags of the Kinds whose tags ACK writes', async (setting, fields) => {
  const main = `provider "aws" {\n ignore_tags { ${setting} }\n}\n${role('web')}\nresource "aws_lb_listener" "it" {}`;
  const { object } = await planOf({ 'main.tf': main }, { discovered: discovered(roleInAws('web')) });
  expect(sharedFieldsOf(object(WEB))).toEqual(fields);
  expect(sharedFieldsOf(object('aws_lb_listener.it'))).toEqual([]);
});

it.each([
  [{ DeploymentPreference: { Type: 'Canary10Percent5Minutes' } }, ['functionVersion', 'routingConfig']],
  [{}, []],
])("a SAM function's alias with %j", async (more, fields) => {
  const Properties = {
    InlineCode: 'pass',
    Handler: 'index.main',
    Runtime: 'python3.13',
    AutoPublishAlias: 'live',
    ...more,
  };
  const Resources = { Api: { Type: 'AWS::Serverless::Function', Properties } };
  const { object } = await planOf({ 'template.json': { Transform: 'AWS::Serverless-2016-10-31', Resources } });
  expect(sharedFieldsOf(object('ApiAliaslive'))).toEqual(fields);
});

it("a secret's rotation writes only the value, which ACK never does", async () => {
  const main = `resource "aws_secretsmanager_secret" "db" { name = "db" }
    resource "aws_secretsmanager_secret_rotation" "db" { secret_id = aws_secretsmanager_secret.db.id }`;
  expect(
    (await planOf({ 'main.tf': main }, { trustSource: true })).entry('aws_secretsmanager_secret.db'),
  ).toMatchObject(READY);
});

it('a parameter whose value others set gets a manifest only once it is taken over', async () => {
  const files = {
    'main.tf': `resource "aws_ssm_parameter" "it" {\nname = "it"\ntype = "String"\nvalue = "a"\n${ignoring('[value]')}\n}`,
  };
  const verdict = async (more) =>
    (await planOf({ ...files, ...more }, { trustSource: true })).entry('aws_ssm_parameter.it').verdict;
  expect(await verdict({})).toBe('skipped');
  expect(await verdict({ 'ack-adopt.yaml': 'takeOver: { aws_ssm_parameter.it: [value] }' })).toBe('ready');
});

it("the report's one takeOver block can be pasted", () => {
  const queue = (name, more = '') =>
    `resource "aws_sqs_queue" "${name}" {\n ${more}\n name = "${name}"\n ${ignoring('[delay_seconds]')}\n}\n`;
  const policy = `resource "aws_sqs_queue_policy" "a" {\n queue_url = aws_sqs_queue.a.id\n policy = "{}"\n ${ignoring('all')}\n}`;
  const files = { 'main.tf': queue('a') + queue('b', 'for_each = toset(["x"])') + policy };
  const flags = ['--trust-source', '--account', '123456789012', '--region', 'eu-west-1'];
  const [, block] = /```yaml\n(takeOver:[^`]*)```/.exec(generate(project(files), ...flags).text('ADOPTION_REPORT.md'));
  expect(generate(project({ ...files, 'ack-adopt.yaml': block }), ...flags).verdicts).toMatchObject({
    'aws_sqs_queue.a': 'ready',
    'aws_sqs_queue.b["x"]': 'ready',
  });
});

it.each(['all', '[eventbridge]'])(
  "a child that ignores %s shares only its own fields of its parent's",
  async (ignored) => {
    const main = `resource "aws_s3_bucket" "b" { bucket = "b" }
    resource "aws_s3_bucket_notification" "b" {\n bucket = aws_s3_bucket.b.id\n ${ignoring(ignored)}\n}`;
    const { object } = await planOf({ 'main.tf': main }, { trustSource: true });
    expect(sharedFieldsOf(object('aws_s3_bucket.b'))).toEqual(['notification']);
  },
);

describe('in a graph', () => {
  const queue = (name, more = '') => `resource "aws_sqs_queue" "${name}" {\nname = "\${var.name}-${name}"\n${more}\n}`;
  const files = {
    'main.tf': ['a', 'b'].map((name) => `module "${name}" {\nsource = "./jobs"\nname = "${name}"\n}`).join('\n'),
    'jobs/main.tf': `variable "name" {}\n${queue('work', ignoring('[delay_seconds]'))}\n${queue('dead')}`,
  };
  const options = { ...WHERE, trustSource: true, ignoreDrift: true };

  it('the template names the fields', async () => {
    const { resources } = await graphOf(files, options);
    expect(resources.work.template.metadata.annotations[ANNOTATION]).toBe('spec.delaySeconds');
    expect(resources.dead.template.metadata.annotations).not.toHaveProperty([ANNOTATION]);
  });

  it('each instance does, where they differ', async () => {
    const config = 'takeOver: { module.b.aws_sqs_queue.work: [delaySeconds] }';
    const { resources, instances } = await graphOf({ ...files, 'ack-adopt.yaml': config }, options);
    expect(resources.work.template.metadata.annotations[ANNOTATION]).toContain('.?work.?ignoreDrift');
    expect(instances.map(({ spec }) => spec.adopt.work.ignoreDrift)).toEqual(['spec.delaySeconds', undefined]);
  });
});
