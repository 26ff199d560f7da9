import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { upjetType } from '../../src/frontends/crossplane/provider/table.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { queue as liveQueue } from '../without-code/support.js';
import { ACCOUNT, adopt, exported, managed, manifests, stored } from './support.js';

const TRUST = { trustSource: true };
const URL = `https://sqs.eu-west-1.amazonaws.com/${ACCOUNT}/jobs`;
const ASSUME = '{"Version":"2012-10-17","Statement":[]}';
const queue = (extra = {}, rest = {}) => managed('sqs/Queue', 'jobs', { name: 'jobs', ...extra }, rest);
const named = (name: string) => ({ metadata: { annotations: { 'crossplane.io/external-name': name } } });
const QUEUE_STATE = {
  arn: `arn:aws:sqs:eu-west-1:${ACCOUNT}:jobs`,
  contentBasedDeduplication: false,
  deduplicationScope: '',
  delaySeconds: 9,
  fifoQueue: false,
  fifoThroughputLimit: '',
  kmsDataKeyReusePeriodSeconds: 300,
  kmsMasterKeyId: '',
  maxMessageSize: 2048,
  messageRetentionSeconds: 345600,
  name: 'jobs',
  policy: '',
  receiveWaitTimeSeconds: 0,
  redriveAllowPolicy: '',
  redrivePolicy: '',
  sqsManagedSseEnabled: true,
  tagsAll: { 'crossplane-name': 'jobs' },
  url: URL,
  visibilityTimeoutSeconds: 30,
};

describe('managed resources in git', () => {
  it('give the spec that the same Terraform gives, with the tags that the provider adds', async () => {
    const { plan } = await adopt(
      {
        'k8s/queue.yaml': manifests(queue({ maxMessageSize: 2048, tags: { Team: 'a' } })),
        'tf/main.tf': `resource "aws_sqs_queue" "q" {\n name = "jobs"\n max_message_size = 2048\n}`,
      },
      TRUST,
    );
    const [crossplane, terraform] = ['k8s', 'tf'].map((folder) =>
      plan.objects.find(({ resource }) => resource.at.file.startsWith(folder)),
    );
    expect(crossplane).toMatchObject({ verdict: 'ready', region: 'eu-west-1', adoptionFields: { queueURL: URL } });
    expect(crossplane.spec).toEqual({
      ...terraform.spec,
      tags: {
        Team: 'a',
        'crossplane-kind': 'queue.sqs.aws.upbound.io',
        'crossplane-name': 'jobs',
        'crossplane-providerconfig': 'default',
      },
    });
  });

  it.each([
    ['s3/Bucket', {}, {}, 'name', 'thing'],
    ['s3/Bucket', {}, named('acme-logs'), 'name', 'acme-logs'],
    ['s3/Bucket', {}, { metadata: { namespace: 'team' } }, 'name', 'thing'],
    ['iam/Role', { assumeRolePolicy: ASSUME }, named('Web'), 'name', 'Web'],
    ['kms/Alias', { targetKeyId: 'k' }, {}, 'name', 'alias/thing'],
    ['kms/Alias', { targetKeyId: 'k' }, named('alias/a'), 'name', 'alias/a'],
    ['rds/Instance/v1beta3', { identifier: 'db' }, named(`db-${'A'.repeat(26)}`), 'dbInstanceIdentifier', 'db'],
  ])('name a %s', async (kind, parameters, rest, field, name) => {
    const { spec } = await adopt({ 'a.yaml': manifests(managed(kind, 'thing', parameters, rest)) });
    expect(spec('/thing')[field]).toBe(name);
  });

  it('take an id from the external name, unless it cannot be one', async () => {
    const vpc = (name: string, id: string) => managed('ec2/VPC', name, { cidrBlock: '10.0.0.0/16' }, named(id));
    const { entry } = await adopt({
      'a.yaml': manifests(vpc('a', 'vpc-0123456789abcdef0'), vpc('b', 'main'), queue({}, named('jobs'))),
    });
    expect(entry('/a').object.adoptionFields).toEqual({ vpcID: 'vpc-0123456789abcdef0' });
    expect(entry('/b').verdict).toBe('needs-discovery');
    expect(entry('/jobs').object.adoptionFields).toEqual({ queueURL: URL });
  });

  it.each([
    ['apigateway/RestAPI', 'a1b2c3d4e5'],
    ['apigatewayv2/VPCLink', 'a1b2c3'],
    ['backup/Plan', '73d922fb-9312-3a70-99c3-e69367f9fdad'],
    ['cloudfront/CachePolicy', '658327ea-f89d-4fab-a63d-7e88639e58f6'],
    ['cloudfront/OriginAccessControl', 'E327GJI25M56DG'],
    ['cloudfront/VPCOrigin', 'vo_JQEa410sssUFoY6wMkx69j'],
    ['cognitoidp/UserPool', 'eu-west-1_abc123'],
    ['lambda/CodeSigningConfig', `arn:aws:lambda:eu-west-1:${ACCOUNT}:code-signing-config:csc-0f6c334abcdea4d8b`],
    ['route53resolver/Endpoint', 'rslvr-in-abcdef01234567890'],
    ['route53resolver/QueryLogConfig', 'rqlc-92edc3b1838248bf'],
    ['route53resolver/QueryLogConfigAssociation', 'rqlca-b320624fef3c4d70'],
    ['route53resolver/RuleAssociation', 'rslvr-rrassoc-97242eaf88abcdef0'],
    ['ssm/PatchBaseline', 'pb-0123456789abcdef0'],
  ])('take %s for identified by %s, and not by a plain name', async (kind, id) => {
    const one = (name: string, external: string) => managed(kind, name, { name }, named(external));
    const { entry } = await adopt({ 'a.yaml': manifests(one('a', id), one('b', 'main')) }, TRUST);
    expect(Object.values(entry('/a').object.adoptionFields)).toContain(id);
    expect([entry('/b').verdict, entry('/b').object.adoptionFields]).toEqual(['needs-discovery', undefined]);
  });

  it.each([
    ['v1beta1', [{ status: 'Enabled' }]],
    ['v1beta2', { status: 'Enabled' }],
  ])('fold a child by reference, with a single block as %s writes it', async (version, versioningConfiguration) => {
    const versioning = managed(`s3/BucketVersioning/${version}`, 'v', {
      bucketRef: { name: 'logs' },
      versioningConfiguration,
    });
    const { spec, entry } = await adopt({
      'a/bucket.yaml': manifests(managed('s3/Bucket', 'logs', {}, named('acme-logs'))),
      'b/versioning.yaml': manifests(versioning),
    });
    expect(entry('/v').verdict).toBe('folded');
    expect(spec('/logs').versioning).toEqual({ status: 'Enabled' });
  });

  it('resolve selectors, and trust none that could have chosen otherwise', async () => {
    const subnet = (name: string, id: string, tier: string) =>
      managed('ec2/Subnet', name, { vpcId: 'vpc-11111111' }, { metadata: { ...named(id).metadata, labels: { tier } } });
    const selector = { matchLabels: { tier: 'db' } };
    const { spec, entry, reasons } = await adopt(
      {
        'a.yaml': manifests(
          subnet('a', 'subnet-aaaaaaaa', 'db'),
          subnet('b', 'subnet-bbbbbbbb', 'db'),
          subnet('c', 'subnet-cccccccc', 'web'),
          managed('rds/SubnetGroup', 'selected', { subnetIdSelector: selector }),
          managed('rds/SubnetGroup', 'listed', { subnetIdRefs: [{ name: 'c' }, { name: 'a' }] }),
          managed('rds/SubnetGroup', 'stray', { subnetIdRefs: [{ name: 'a' }, { name: 'elsewhere' }] }),
          managed('ec2/NATGateway', 'nat', { subnetIdSelector: selector }, named('nat-11111111')),
        ),
      },
      TRUST,
    );
    expect(spec('/selected').subnetIDs).toEqual(['subnet-aaaaaaaa', 'subnet-bbbbbbbb']);
    expect(reasons('/selected')).toContain('may have had others to choose from');
    expect(spec('/listed').subnetIDs).toEqual(['subnet-cccccccc', 'subnet-aaaaaaaa']);
    expect(spec('/stray').subnetIDs).toBeUndefined();
    expect(spec('/nat').subnetID).toBeUndefined();
    expect(['/selected', '/stray'].map((one) => entry(one).verdict)).not.toContain('ready');
  });

  it('resolve a reference only within its namespace', async () => {
    const role = (namespace: string) =>
      managed(
        'iam/Role',
        'web',
        { assumeRolePolicy: ASSUME },
        { metadata: { ...named(namespace).metadata, namespace } },
      );
    const policyArn = 'arn:aws:iam::aws:policy/ReadOnlyAccess';
    const parameters = { roleRef: { name: 'web' }, policyArn };
    const attachment = managed('iam/RolePolicyAttachment', 'read', parameters, { metadata: { namespace: 'b' } });
    const { spec } = await adopt({ 'a.yaml': manifests(role('a'), role('b'), attachment) });
    expect([spec('/a/web').policies, spec('/b/web').policies]).toEqual([undefined, [policyArn]]);
  });

  it('take the account from the last role that their ProviderConfig assumes', async () => {
    const chain = ['111111111111', '222222222222'].map((id) => ({ roleARN: `arn:aws:iam::${id}:role/x` }));
    const config = { apiVersion: 'aws.upbound.io/v1beta1', kind: 'ProviderConfig', metadata: { name: 'prod' } };
    const { entry } = await adopt({
      'config/prod.yaml': manifests({ ...config, spec: { assumeRoleChain: chain } }),
      'a.yaml': manifests(queue({}, { providerConfigRef: { name: 'prod' } }), managed('s3/Bucket', 'logs')),
    });
    expect([entry('/jobs').object.account, entry('/logs').object.account]).toEqual(['222222222222', ACCOUNT]);
  });

  it('do not let --account speak for two ProviderConfigs', async () => {
    const other = managed('s3/Bucket', 'logs', {}, { providerConfigRef: { name: 'other' } });
    const { entry } = await adopt({ 'a.yaml': manifests(queue(), other) }, TRUST);
    expect(entry('/jobs').verdict).toBe('needs-discovery');
    // A bucket's identifier needs no account.
    expect(entry('/logs')).toMatchObject({ verdict: 'observe', reasons: [expect.stringContaining('ProviderConfigs')] });
  });

  it('take no account from a ProviderConfig that an overlay may patch', async () => {
    const spec = { assumeRoleChain: [{ roleARN: 'arn:aws:iam::111111111111:role/x' }] };
    const config = {
      apiVersion: 'aws.upbound.io/v1beta1',
      kind: 'ProviderConfig',
      metadata: { name: 'default' },
      spec,
    };
    const { entry } = await adopt({
      'config/a.yaml': manifests(config),
      'config/kustomization.yaml': 'resources: [a.yaml]\npatches: [{ patch: x }]\n',
      'a.yaml': manifests(queue()),
    });
    expect(entry('/jobs').resource.environment.account.is).toBe('unknown');
  });

  it('leave what initProvider sets to other writers', async () => {
    const initProvider = { delaySeconds: 5, visibilityTimeoutSeconds: 1 };
    const files = { 'a.yaml': manifests(queue({ visibilityTimeoutSeconds: 60 }, { initProvider })) };
    const { entry, reasons, spec } = await adopt(files, TRUST);
    expect(entry('/jobs').verdict).toBe('observe');
    expect(reasons('/jobs')).toContain('lets others change delaySeconds, and');
    expect(spec('/jobs')).toMatchObject({ delaySeconds: '5', visibilityTimeout: '60' });
  });

  it('are one root for each folder that declares the same objects', async () => {
    const { plan } = await adopt({
      'envs/prod/q.yaml': manifests(queue({ name: 'prod' })),
      'envs/stage/q.yaml': manifests(queue({ name: 'stage' })),
    });
    expect(plan.objects.map(({ resource, spec }) => [resource.deployment, spec.queueName]).sort()).toEqual([
      ['envs/prod', 'prod'],
      ['envs/stage', 'stage'],
    ]);
  });

  it.each([
    ['a Kustomize overlay', { 'prod/kustomization.yaml': 'resources: [../base]\nnamePrefix: prod-\n' }],
    ['a template', { 'base/q.yaml': manifests(queue({ name: '{{ values.name }}' })) }],
    ['a bare variable', { 'base/q.yaml': manifests(queue({ name: '$QUEUE' })) }],
    ['a variable', { 'base/q.yaml': manifests(queue({ name: 'jobs-${env}' })) }],
  ])('are not identified under %s', async (_, files) => {
    const base = { 'base/q.yaml': manifests(queue()), 'base/kustomization.yaml': 'resources: [q.yaml]\n' };
    expect((await adopt(base, TRUST)).entry('/jobs').verdict).toBe('ready');
    expect((await adopt({ ...base, ...files }, TRUST)).entry('/jobs').verdict).toBe('needs-discovery');
  });

  it.each([
    ['may make them observe-only', 'resources: [q.yaml]\npatches: [{ path: observe.yaml }]\n', 'observe'],
    ['cannot be read', 'resources: [q.yaml\n', 'observe'],
    ['only lists them', 'resources: [q.yaml]\n', 'ready'],
  ])('are judged, even after discovery, by a kustomization that %s', async (_, kustomization, verdict) => {
    const files = { 'a/q.yaml': manifests(queue()), 'a/kustomization.yaml': kustomization };
    expect((await adopt(files, { discovered: discovered(liveQueue('jobs')) })).entry('/jobs').verdict).toBe(verdict);
  });

  it('give way to the export where an overlay renames them', async () => {
    const renamed = stored(managed('sqs/Queue', 'prod-jobs', { name: 'jobs' }), URL, QUEUE_STATE);
    const files = {
      'a/q.yaml': manifests(queue()),
      'a/kustomization.yaml': 'resources: [q.yaml]\nnamePrefix: prod-\n',
      'managed.yaml': exported(renamed),
      'ack-adopt.yaml': { roots: { '.': { state: 'managed.yaml' } } },
    };
    const { entry } = await adopt(files, { discovered: discovered(liveQueue('jobs')) });
    expect([entry('/jobs').verdict, entry('/prod-jobs').verdict]).toEqual(['skipped', 'ready']);
  });

  it('are not taken on trust beside a chart, which may hold a part of them', async () => {
    const policy = managed('s3/BucketPolicy', 'p', { bucket: 'logs', policy: '{}' });
    const files = { 'b.yaml': manifests(managed('s3/Bucket', 'logs')) };
    const chart = { 'c/Chart.yaml': 'name: c\n', 'c/templates/p.yaml': manifests(policy) };
    expect((await adopt(files, TRUST)).entry('/logs').verdict).toBe('ready');
    expect((await adopt({ ...files, ...chart }, TRUST)).entry('/logs').verdict).toBe('observe');
  });

  it("are not read from a Helm chart's templates", async () => {
    const files = { 'c/Chart.yaml': 'name: c\n', 'c/templates/q.yaml': manifests(queue({ name: '{{ .Values.a }}' })) };
    expect(await adopt(files)).toMatchObject({ verdicts: {}, codes: ['helm-not-rendered'] });
  });

  it.each([{ compositionRef: { name: 'db' } }, { crossplane: { compositionSelector: { matchLabels: { a: 'b' } } } }])(
    'are not all there is, beside a claim with %j whose XRD is elsewhere',
    async (spec) => {
      const claim = { apiVersion: 'example.org/v1', kind: 'Database', metadata: { name: 'orders' }, spec };
      const { codes } = await adopt({ 'a.yaml': manifests(managed('s3/Bucket', 'logs')), 'b.yaml': manifests(claim) });
      expect(codes).toEqual(['composite-not-rendered']);
    },
  );

  it('each get a verdict, whatever their kind', async () => {
    const release = { apiVersion: 'helm.crossplane.io/v1beta1', kind: 'Release', metadata: { name: 'r' } };
    const { verdicts } = await adopt({
      'a.yaml': manifests(managed('sqs/Newer', 'n'), managed('amplify/App', 'a'), {
        ...release,
        spec: { forProvider: {} },
      }),
    });
    expect(Object.values(verdicts)).toEqual(['skipped', 'skipped', 'skipped']);
  });
});

describe('an export', () => {
  const saved = exported(stored(queue({ delaySeconds: 9 }), URL, QUEUE_STATE));

  it('is code and state at once', async () => {
    const { entry, spec } = await adopt({ 'managed.yaml': saved }, { account: undefined });
    expect(entry('/jobs').object).toMatchObject({ verdict: 'ready', account: ACCOUNT, region: 'eu-west-1' });
    expect(spec('/jobs')).toMatchObject({ maximumMessageSize: '2048', tags: { 'crossplane-name': 'jobs' } });
  });

  it.each(['managed.yaml', 'managed.json'])('is taken as --state %s beside other flavours', async (name) => {
    const content = name.endsWith('json')
      ? { apiVersion: 'v1', items: [stored(queue(), URL, QUEUE_STATE)], kind: 'List' }
      : saved;
    const state = [path.join(project({ [name]: content }), name)];
    const files = { 'q.yaml': manifests(queue({ delaySeconds: 1 })), 'main.tf': 'resource "aws_s3_bucket" "b" {}' };
    const { plan, spec, codes } = await adopt(files, { state });
    expect(codes).toEqual([]);
    expect(plan.estate.deployments.map(({ id }) => id)).toEqual(['.', 'q.yaml']);
    expect(spec('/jobs').delaySeconds).toBe('9');
  });

  it('is paired with the code beside it, and shows what is not deployed', async () => {
    const files = { 'q.yaml': manifests(queue(), managed('s3/Bucket', 'new')), 'saved/managed.yaml': saved };
    expect((await adopt(files)).verdicts).toEqual({
      'queue.sqs.aws.upbound.io/jobs': 'ready',
      'bucket.s3.aws.upbound.io/new': 'needs-discovery',
    });
  });

  it('vouches for nothing that it does not show, or once it is stale', async () => {
    const { delaySeconds, ...partial } = QUEUE_STATE;
    const lacking = await adopt({ 'm.yaml': exported(stored(queue(), URL, partial)) });
    expect(lacking.reasons('/jobs')).toContain('No evidence shows the deployed value of: delaySeconds');
    const stale = await adopt({ 'm.yaml': exported(stored(queue(), URL, QUEUE_STATE, 'False')) }, TRUST);
    expect(stale.entry('/jobs')).toMatchObject({
      verdict: 'observe',
      reasons: [expect.stringContaining('not Synced')],
    });
  });

  it('is refused if it holds only manifests', async () => {
    const state = [path.join(project({ 'm.yaml': manifests(queue()) }), 'm.yaml')];
    const { codes, entry } = await adopt({ 'q.yaml': manifests(queue()) }, { state, ...TRUST });
    expect(codes).toEqual(['invalid-state']);
    expect(entry('/jobs').verdict).not.toBe('ready');
  });
});

describe('what Crossplane only observes', () => {
  const replies = {
    [`sqs get-queue-attributes --queue-url ${URL} --attribute-names All`]: {
      Attributes: { QueueArn: QUEUE_STATE.arn },
    },
    [`sqs list-queue-tags --queue-url ${URL}`]: { Tags: {} },
  };
  const options = () => ({ ...TRUST, ignoreDrift: true, discovered: discovered(replies) });

  it.each([
    [['*'], 'ready'],
    [['Observe', 'Update'], 'ready'],
    [['Observe'], 'observe'],
    [['Observe', 'LateInitialize'], 'observe'],
    [['Observe', 'Delete'], 'observe'],
    [[], 'observe'],
    ['${POLICIES}', 'observe'],
  ])('%j is %s with the best evidence', async (managementPolicies, verdict) => {
    const { entry } = await adopt({ 'q.yaml': manifests(queue({}, { managementPolicies })) }, options());
    expect(entry('/jobs').verdict).toBe(verdict);
  });

  it('stays so if only the cluster says it', async () => {
    const saved = exported(stored(queue({}, { managementPolicies: ['Observe'] }), URL, QUEUE_STATE));
    const { reasons } = await adopt({ 'q.yaml': manifests(queue()), 'm.yaml': saved }, options());
    expect(reasons('/jobs')).toContain('Crossplane only observes it');
  });

  it('holds the object that it is folded into', async () => {
    const child = managed(
      'sqs/QueuePolicy',
      'p',
      { queueUrlRef: { name: 'jobs' } },
      { managementPolicies: ['Observe'] },
    );
    const { entry } = await adopt({ 'q.yaml': manifests(queue(), child) }, options());
    expect(entry('/jobs').verdict).toBe('observe');
  });

  it("identifies the community provider's resources by external name, and leaves the rest to discovery", async () => {
    const files = {
      'q.yaml': manifests({ ...queue({ delaySeconds: 3 }), apiVersion: 'sqs.aws.crossplane.io/v1beta1' }),
    };
    const { object } = (await adopt(files, TRUST)).entry('/jobs');
    expect(object).toMatchObject({ verdict: 'observe', adoptionFields: { queueURL: URL } });
    expect((await adopt(files, options())).entry('/jobs').verdict).toBe('ready');
  });
});

it('has a table that knows the irregular kinds', () => {
  const typeOf = (group: string, kind: string) => upjetType({ group, version: 'v1beta1', kind })?.name;
  expect(typeOf('rds.aws.upbound.io', 'Instance')).toBe('aws_db_instance');
  expect(typeOf('cloudwatchlogs.aws.m.upbound.io', 'Group')).toBe('aws_cloudwatch_log_group');
  expect(typeOf('rds.gcp.upbound.io', 'Instance')).toBeUndefined();
});
