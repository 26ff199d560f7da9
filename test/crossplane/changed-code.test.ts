import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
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
  stored,
} from './support.js';

const TRUST = { trustSource: true };
const URL = `https://sqs.eu-west-1.amazonaws.com/${ACCOUNT}/jobs`;
const ARN = `arn:aws:sqs:eu-west-1:${ACCOUNT}:jobs`;
const queue = (extra = {}) => managed('sqs/Queue', 'jobs', { name: 'jobs', ...extra });

describe('an export beside the code', () => {
  const APPLIED = { delaySeconds: 9, maxMessageSize: 2048, tags: { Team: 'shop', 'crossplane-name': 'jobs' } };
  const saved = stored(queue(APPLIED), URL, { arn: ARN, name: 'jobs', ...APPLIED });
  const files = (declared: object, object = saved) => ({
    'q.yaml': manifests(queue(declared)),
    'm.yaml': exported(object),
  });

  it.each([
    [{ delaySeconds: 9, tags: { Team: 'shop' } }, 'ready'],
    [{ delaySeconds: '${DELAY}' }, 'ready'],
    [{ delaySeconds: 1 }, 'observe'],
    [{ visibilityTimeoutSeconds: 90 }, 'observe'],
    [{ tags: { Team: 'shop', Env: 'prod' } }, 'observe'],
  ])('that says %j is %s', async (declared, verdict) => {
    const { entry, reasons } = await adopt(files(declared), TRUST);
    expect([entry('/jobs').verdict, reasons('/jobs').includes('export may be old')]).toEqual([
      verdict,
      verdict !== 'ready',
    ]);
  });

  it('is settled by discovery', async () => {
    const replies = {
      [`sqs get-queue-attributes --queue-url ${URL} --attribute-names All`]: {
        Attributes: { QueueArn: ARN, DelaySeconds: '1' },
      },
      [`sqs list-queue-tags --queue-url ${URL}`]: { Tags: {} },
    };
    const { entry, spec } = await adopt(files({ delaySeconds: 1 }), { discovered: discovered(replies) });
    expect([entry('/jobs').verdict, spec('/jobs').delaySeconds]).toEqual(['ready', '1']);
  });

  it('may differ from a base that a kustomization patches', async () => {
    const overlay = { 'kustomization.yaml': 'resources: [q.yaml]\npatches: [{ patch: x }]\n' };
    expect((await adopt({ ...files({ delaySeconds: 1 }), ...overlay }, TRUST)).entry('/jobs').verdict).toBe('ready');
  });

  it('may hold a block as an object where the code has a list of one', async () => {
    const versioning = (version: string, versioningConfiguration: object) =>
      managed(`s3/BucketVersioning/${version}`, 'v', { bucket: 'data', versioningConfiguration });
    async function isDoubted(status: string) {
      const code = manifests(versioning('v1beta1', [{ status }]));
      const { entry } = await adopt({
        'v.yaml': code,
        'm.yaml': exported(stored(versioning('v1beta2', { status: 'Enabled' }), 'data')),
      });
      return entry('/v').resource.doubts.length > 0;
    }
    expect([await isDoubted('Enabled'), await isDoubted('Suspended')]).toEqual([false, true]);
  });

  it('vouches for nothing while the resource is not Ready', async () => {
    const conditions = [...saved.status.conditions, { type: 'Ready', status: 'False' }];
    const { reasons } = await adopt(files({}, { ...saved, status: { ...saved.status, conditions } }), TRUST);
    expect(reasons('/jobs')).toContain('it is not Ready');
  });
});

it.each([
  ['${data.aws_account_id}', false],
  ['${Rand.RFC1123Subdomain}', false],
  ['${env:-a.b}', false],
  ['${stageVariables.table}', true],
  ['${aws:username}', true],
  ['${cognito-identity.amazonaws.com:sub}', true],
])('%s in a manifest is a value: %s', async (text, isValue) => {
  const { entry } = await adopt({ 'q.yaml': manifests(queue({ tags: { Note: `a-${text}` } })) });
  const note = entry('/jobs').resource.attributes.entries.get('tags').entries.get('Note');
  expect(note.is).toBe(isValue ? 'string' : 'unknown');
});

it('a Composition that is code holds its resources back until there is an export', async () => {
  const pipeline = [{ step: 'a', functionRef: { name: 'function-kcl' }, input: {} }];
  const code = {
    'a.yaml': manifests(
      definition('App', {}),
      composition('App', { mode: 'Pipeline', pipeline }),
      instance('App', 'app'),
    ),
  };
  expect((await adopt(code)).plan.unread.inScope).toMatchObject([
    { kind: 'state', remedy: expect.stringContaining('kubectl get managed') },
  ]);
  const composed = managed('sqs/Queue', 'jobs', {}, { metadata: composedBy('XApp', 'app-x7k2p', 'jobs', 'app') });
  const { plan } = await adopt({ ...code, 'm.yaml': exported(stored(composed, URL, { arn: ARN })) });
  expect(plan.unread.inScope).toEqual([]);
});
