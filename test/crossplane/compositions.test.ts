import { describe, expect, it } from 'vitest';
import {
  ACCOUNT,
  adopt,
  composedBy,
  composition,
  definition,
  exported,
  instance,
  managed,
  manifests,
  pipeline,
  stored,
} from './support.js';

const TRUST = { trustSource: true };
const STRING = { type: 'string' };
const EXTERNAL_NAME = 'metadata.annotations[crossplane.io/external-name]';
const from = (fromFieldPath: string, toFieldPath: string, ...transforms: object[]) => ({
  fromFieldPath,
  toFieldPath,
  transforms,
});
const format = (fmt: string) => ({ type: 'string', string: { type: 'Format', fmt } });
const required = (patch: object) => ({ ...patch, policy: { fromFieldPath: 'Required' } });
const queue = (name: string, patches: object[], parameters = {}) => ({
  name,
  base: managed('sqs/Queue', undefined, parameters),
  patches,
});
const names = (suffix: string) => [
  from('spec.name', 'metadata.name', format(`%s${suffix}`)),
  from('spec.name', 'spec.forProvider.name', format(`%s${suffix}`)),
];

const WORKER = definition(
  'Worker',
  { name: STRING, delay: { type: 'integer', default: 3 }, timeout: { type: 'integer' } },
  ['name'],
);
// The main queue comes first, so it needs a second pass for the status that the other one writes.
const TEMPLATES = {
  patchSets: [{ name: 'delay', patches: [from('spec.delay', 'spec.forProvider.delaySeconds')] }],
  resources: [
    queue(
      'main',
      [
        ...names(''),
        { type: 'PatchSet', patchSetName: 'delay' },
        from('spec.timeout', 'spec.forProvider.visibilityTimeoutSeconds'),
        required(
          from(
            'status.dead',
            'spec.forProvider.redrivePolicy',
            format('{"deadLetterTargetArn":"%s","maxReceiveCount":5}'),
          ),
        ),
      ],
      { visibilityTimeoutSeconds: 45 },
    ),
    queue('dead', [
      ...names('-dead'),
      { type: 'ToCompositeFieldPath', ...from('status.atProvider.arn', 'status.dead') },
    ]),
  ],
};
const CLAIMS = manifests(
  instance('Worker', 'orders', { name: 'orders', timeout: 60 }),
  instance('Worker', 'mail', { name: 'mail', delay: 0 }),
);
const workers = (spec: object = TEMPLATES) => ({
  'apis/worker.yaml': manifests(WORKER, composition('Worker', spec)),
  'claims/all.yaml': CLAIMS,
});

describe.each([
  ['natively', TEMPLATES],
  ['in a pipeline', pipeline(TEMPLATES, { step: 'ready', functionRef: { name: 'function-auto-ready' } })],
])('a Composition that patches %s', (_, spec) => {
  it('gives each claim its resources', async () => {
    const { spec: specOf, verdicts } = await adopt(workers(spec), TRUST);
    expect(new Set(Object.values(verdicts))).toEqual(new Set(['ready']));
    expect(specOf('orders/main')).toMatchObject({ queueName: 'orders', delaySeconds: '3', visibilityTimeout: '60' });
    expect(specOf('mail/main')).toMatchObject({
      delaySeconds: '0',
      visibilityTimeout: '45',
      redrivePolicy: `{"deadLetterTargetArn":"arn:aws:sqs:eu-west-1:${ACCOUNT}:mail-dead","maxReceiveCount":5}`,
    });
  });

  it('becomes one graph, with the XRD as its schema and the claims as instances', async () => {
    const { graphs, codes } = await adopt(workers(spec), TRUST);
    expect(codes).toEqual([]);
    expect(graphs).toHaveLength(1);
    const [{ document, instances }] = graphs;
    expect(document.spec.schema).toMatchObject({
      kind: 'Worker',
      spec: { delay: expect.stringContaining('default=3') },
    });
    const text = JSON.stringify(document);
    expect(text).toContain('"queueName":"${schema.spec.name}-dead"');
    expect(text).toContain('dead.status.ackResourceMetadata.arn');
    expect(text).toMatch(/has\(schema.spec.timeout\) \?/);
    expect(instances.map((one) => [one.document.metadata.name, one.document.spec.name]).sort()).toEqual([
      ['mail', 'mail'],
      ['orders', 'orders'],
    ]);
  });
});

it("keeps the provider's tags with each member, so that a graph of one claim takes another", async () => {
  const claim = manifests(instance('Worker', 'orders', { name: 'orders', timeout: 60 }));
  const [{ document, instances }] = (await adopt({ ...workers(), 'claims/all.yaml': claim }, TRUST)).graphs;
  expect(instances[0].document.spec.context).toEqual({ region: 'eu-west-1', account: ACCOUNT });
  expect(document.spec.resources.map(({ template }) => template.spec.tags['crossplane-name']).sort()).toEqual([
    '${schema.spec.name}',
    '${schema.spec.name}-dead',
  ]);
  expect(document.spec.schema.spec.name).not.toContain('validation');
  expect(document.spec.schema.spec.create).toContain('validation="!self"');
});

describe('a claim', () => {
  const STORE = definition('Store', { id: STRING });
  const buckets = (...patches: object[]) => ({
    resources: ['data', 'logs'].map((name) => ({ name, base: managed('s3/Bucket', undefined), patches })),
  });
  const files = (spec: object, ...others: object[]) => ({
    'a.yaml': manifests(STORE, composition('Store', spec), instance('Store', 'shop', { id: 'x' }), ...others),
  });
  const bucket = (template: string, name: string, claim = 'shop') =>
    stored(
      managed('s3/Bucket', name, {}, { metadata: composedBy('XStore', `${claim}-x7k2p`, template, claim) }),
      name,
      { bucket: name },
    );

  it('leaves the names that Crossplane makes up to the export', async () => {
    const alone = await adopt(files(buckets()), TRUST);
    expect(Object.values(alone.verdicts)).toEqual(['needs-discovery', 'needs-discovery']);
    expect(alone.reasons('/data')).toContain('kubectl get managed');

    const saved = exported(
      bucket('logs', 'shop-x7k2p-b'),
      bucket('data', 'shop-x7k2p-a'),
      bucket('data', 'other-a', 'other'),
    );
    const { spec, verdicts, graphs } = await adopt({ ...files(buckets()), 'managed.yaml': saved });
    expect([spec('shop/data').name, spec('shop/logs').name]).toEqual(['shop-x7k2p-a', 'shop-x7k2p-b']);
    expect(Object.keys(verdicts)).toHaveLength(3);
    expect(graphs).toHaveLength(1);
  });

  it('is not needed where the export has the composite', async () => {
    const metadata = {
      name: 'shop-x7k2p',
      uid: 'uid-shop-x7k2p',
      labels: composedBy('', 'shop-x7k2p', '', 'shop').labels,
    };
    const composite = { ...instance('XStore', '', { id: 'x' }), metadata };
    const { graphs } = await adopt({
      'apis.yaml': manifests(STORE, composition('Store', buckets())),
      'managed.yaml': exported(composite, bucket('logs', 'b'), bucket('data', 'a')),
    });
    expect(graphs[0].instances.map(({ document }) => document.metadata.name)).toEqual(['shop']);
  });

  const KCL = { mode: 'Pipeline', pipeline: [{ step: 'a', functionRef: { name: 'function-kcl' }, input: {} }] };

  it('whose Composition runs code says so, and is read from the export', async () => {
    const { plan, verdicts } = await adopt(files(KCL));
    expect(verdicts).toEqual({});
    expect(plan.diagnostics[0]).toMatchObject({
      severity: 'warning',
      message: expect.stringContaining('function-kcl'),
    });
    const withExport = await adopt({ ...files(KCL), 'managed.yaml': exported(bucket('data', 'a')) });
    expect(withExport.spec('/a').name).toBe('a');
  });

  it('is read from the output of crossplane render, by external name', async () => {
    const composite = instance('XStore', 'shop');
    const metadata = composedBy('XStore', 'shop', 'data');
    metadata.annotations['crossplane.io/external-name'] = 'acme-data';
    const { spec, codes } = await adopt({
      'a.yaml': manifests(STORE, composition('Store', KCL), composite),
      'rendered.yaml': manifests(
        { ...composite, status: { conditions: [] } },
        managed('s3/Bucket', undefined, {}, { metadata }),
      ),
    });
    expect(spec('shop/data').name).toBe('acme-data');
    expect(codes).toEqual(['no-graph']);
  });

  it('is not rendered if several Compositions fit, until it selects one', async () => {
    const other = composition('Store', buckets(), { name: 'other', labels: { tier: 'gold' } });
    const { plan } = await adopt(files(buckets(), other));
    expect(plan.entries).toEqual([]);
    expect(plan.diagnostics[0].message).toContain('several Compositions fit it');
    const gold = instance('Store', 'gold', { compositionSelector: { matchLabels: { tier: 'gold' } } });
    expect(Object.keys((await adopt(files(buckets(), other, gold))).verdicts)).toHaveLength(2);
  });

  it('is not rendered if two XRDs are equally near, and both are named', async () => {
    const apis = manifests(STORE, composition('Store', buckets()));
    const claim = manifests(instance('Store', 'shop', { id: 'x' }));
    const { plan } = await adopt({ 'new/a.yaml': apis, 'old/a.yaml': apis, 'claims/a.yaml': claim });
    expect(plan.entries).toEqual([]);
    expect(plan.diagnostics[0].message).toMatch(/new\/a.yaml:\d+ and old\/a.yaml:\d+ both define Store/);
  });

  it('does not create what lacks a required field', async () => {
    const { entry } = await adopt(files(buckets(required(from('spec.absent', EXTERNAL_NAME)))));
    expect(entry('/data')).toMatchObject({
      verdict: 'skipped',
      reasons: [expect.stringContaining('requires spec.absent')],
    });
  });

  it('is not trusted where a patch fails', async () => {
    const patch = from('spec.id', 'spec.forProvider.tags.size', { type: 'map', map: { other: 'a' } });
    const { entry, reasons } = await adopt(files(buckets(from('spec.id', 'metadata.name'), patch)), TRUST);
    expect(entry('/data').verdict).toBe('observe');
    expect(reasons('/data')).toMatch(/the patch at a.yaml:\d+ fails: a map transform lacks the key/);
  });

  it('reads the EnvironmentConfig that it selects, and nothing in its place', async () => {
    const config = { apiVersion: 'apiextensions.crossplane.io/v1alpha1', kind: 'EnvironmentConfig' };
    const selector = { matchLabels: [{ key: 'id', valueFromFieldPath: 'spec.id' }] };
    const spec = {
      environment: { environmentConfigs: [{ type: 'Selector', selector }] },
      ...buckets({ type: 'FromEnvironmentFieldPath', ...from('bucket', EXTERNAL_NAME) }),
    };
    const labelled = (id: string) => ({
      ...config,
      metadata: { name: id, labels: { id } },
      data: { bucket: `of-${id}` },
    });
    expect((await adopt(files(spec, labelled('y'), labelled('x')))).spec('/data').name).toBe('of-x');
    expect((await adopt(files(spec, labelled('y')))).entry('/data').verdict).toBe('needs-discovery');
  });

  it("gets a base's name from the function, but not from Crossplane itself", async () => {
    const input = { resources: [{ name: 'data', base: managed('s3/Bucket', 'acme-data') }] };
    expect((await adopt(files(pipeline(input)), TRUST)).spec('/data').name).toBe('acme-data');
    expect((await adopt(files(input), TRUST)).entry('/data').verdict).toBe('needs-discovery');
  });

  it('is not trusted if it is pinned to a revision, or an overlay may patch its Composition', async () => {
    const resources = buckets(from('spec.id', EXTERNAL_NAME), from('spec.id', 'metadata.name')).resources.slice(0, 1);
    const apis = manifests(STORE, composition('Store', { resources }));
    async function verdict(spec: object, more = {}): Promise<string> {
      const claim = manifests(instance('Store', 'shop', { id: 'x', ...spec }));
      return (await adopt({ 'apis/a.yaml': apis, 'claim.yaml': claim, ...more }, TRUST)).entry('/data').verdict;
    }
    expect(await verdict({})).toBe('ready');
    expect(await verdict({ compositionUpdatePolicy: 'Manual' })).toBe('observe');
    const overlay = { 'apis/kustomization.yaml': 'resources: [a.yaml]\npatches: [{ patch: x }]\n' };
    expect(await verdict({}, overlay)).toBe('needs-discovery');
  });

  it('is named if it was saved alone from a cluster, or written into an export', async () => {
    const apis = manifests(STORE, composition('Store', buckets()));
    const claim = instance('Store', 'shop');
    const saved = { ...claim, metadata: { ...claim.metadata, uid: 'u' } };
    for (const text of [manifests(saved), manifests(claim, bucket('data', 'a', 'other'))]) {
      const { plan } = await adopt({ 'apis.yaml': apis, 'b.yaml': text });
      expect(plan.diagnostics[0]).toMatchObject({ code: 'composite-not-rendered', at: { file: 'b.yaml' } });
    }
  });

  it('says why it gives no graph', async () => {
    const { plan } = await adopt(files({ resources: buckets().resources.slice(1) }));
    expect(plan.diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('more than one ACK object'),
    ]);
  });
});

describe('a composite inside another', () => {
  const inner = (name: string) => ({
    name,
    base: { apiVersion: 'example.org/v1', kind: 'XWorker' },
    patches: [from('spec.app', 'spec.name', format(`%s-${name}`))],
  });
  const files = {
    'apis/worker.yaml': workers()['apis/worker.yaml'],
    'apis/app.yaml': manifests(
      definition('App', { app: STRING }),
      composition('App', { resources: [inner('a'), inner('b')] }),
    ),
    'app.yaml': manifests(instance('App', 'shop', { app: 'shop' })),
  };

  it("is part of the outer one's graph", async () => {
    const { graphs, spec } = await adopt(files, TRUST);
    expect(spec('shop/b/dead').queueName).toBe('shop-b-dead');
    expect(graphs.map(({ document }) => document.spec.schema.kind)).toEqual(['App']);
    expect(JSON.stringify(graphs[0].document)).toContain('${schema.spec.app}-b-dead');
  });

  it('is not paired with a namesake that the export cannot tell from it', async () => {
    const metadata = composedBy('XWorker', 'shop-1-q', 'dead', 'shop', 'shop-1');
    const dead = stored(
      managed('sqs/Queue', 'shop-b-dead', {}, { metadata }),
      `https://sqs.eu-west-1.amazonaws.com/${ACCOUNT}/shop-b-dead`,
    );
    const { entry } = await adopt({ ...files, 'managed.yaml': exported(dead) });
    expect(['a/dead', 'b/dead'].map((one) => entry(one).verdict)).toEqual(['skipped', 'skipped']);
    expect(entry('/shop-b-dead').object.spec.queueName).toBe('shop-b-dead');
  });
});
