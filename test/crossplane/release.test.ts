import { describe, expect, it } from 'vitest';
import { checkExport } from '../../src/decommission/crossplane/check-export.js';
import { prepare } from '../../src/generate.js';
import { ackAdopt, generate } from '../support/cli.js';
import { project } from '../support/project.js';
import {
  ACCOUNT,
  composedBy,
  composition,
  definition,
  exported,
  instance,
  managed,
  manifests,
  stored,
} from './support.js';

const OBSERVE = { managementPolicies: ['Observe'] };
const list = (...items: object[]) => ({ apiVersion: 'v1', items, kind: 'List' });

function queue(name: string, spec = {}, metadata = {}, account = ACCOUNT) {
  const url = `https://sqs.eu-west-1.amazonaws.com/${account}/${name}`;
  const arn = `arn:aws:sqs:eu-west-1:${account}:${name}`;
  return stored(managed('sqs/Queue', name, { name }, { ...spec, metadata }), url, { name, arn });
}

async function checker(files, options = {}) {
  const { record, handovers } = await prepare({ directory: project(files), trustSource: true, ...options });
  return {
    handovers,
    check(items: object[], only = []) {
      const { passed, problems, warnings } = checkExport(record, list(...items), { only });
      return { passed, problems: problems.map(({ code }) => code), warnings: warnings.map(({ code }) => code) };
    },
  };
}

describe('check-export', () => {
  const FILES = { 'managed.yaml': exported(queue('a')) };

  // The outcomes are those of ShouldDelete in crossplane-runtime's policies.go.
  it.each([
    [OBSERVE, []],
    [{ ...OBSERVE, deletionPolicy: 'Orphan' }, []],
    [{ deletionPolicy: 'Orphan' }, []],
    [{ managementPolicies: ['Observe', 'Create', 'Update'] }, []],
    [{}, ['destroyed']],
    [{ deletionPolicy: undefined, managementPolicies: undefined }, ['destroyed']],
    [{ deletionPolicy: 'Orphan', managementPolicies: ['Observe', 'Delete'] }, ['destroyed']],
    [{ deletionPolicy: 'orphan' }, ['destroyed']],
    [{ managementPolicies: [] }, ['destroyed']],
  ])('judges %j', async (spec, problems) => {
    const { check } = await checker(FILES);
    expect(check([queue('a', spec)])).toMatchObject({ passed: problems.length === 0, problems });
  });

  it('fails on a paused resource, a missing one, and the same name in another account', async () => {
    const { check } = await checker(FILES);
    expect(check([queue('a', OBSERVE, { annotations: { 'crossplane.io/paused': 'true' } })]).problems).toEqual([
      'paused',
    ]);
    expect(check([queue('b', OBSERVE)]).problems).toEqual(['not-in-export']);
    expect(check([queue('a', OBSERVE, {}, '999999999999')]).problems).toEqual(['other-resource']);
  });

  it('does not rely on policies that the provider may have refused', async () => {
    const { check } = await checker(FILES);
    const failing = (spec: object) => ({
      ...queue('a', spec),
      status: { conditions: [{ type: 'Synced', status: 'False' }] },
    });
    expect(check([failing(OBSERVE)]).problems).toEqual(['not-synced']);
    expect(check([failing({ ...OBSERVE, deletionPolicy: 'Orphan' })]).passed).toBe(true);
  });

  it('asks for the root where the cluster holds two, of which only the larger is safe', async () => {
    const { check } = await checker({ 'one.yaml': exported(queue('a'), queue('b')), 'two.yaml': exported(queue('c')) });
    expect(() => check([queue('a', OBSERVE), queue('b', OBSERVE), queue('c')])).toThrow('--root');
  });

  it('passes nothing that is not promoted, and one wave at a time', async () => {
    expect((await checker(FILES, { observe: true })).check([queue('a', OBSERVE)]).problems).toEqual([
      'nothing-promoted',
    ]);
    const { check } = await checker({ 'managed.yaml': exported(queue('a'), queue('b')) });
    const items = [queue('a', OBSERVE), queue('b')];
    expect(check(items).problems).toEqual(['destroyed']);
    expect(check(items, ['queue.sqs.aws.upbound.io/a'])).toEqual({
      passed: true,
      problems: [],
      warnings: ['others-unprotected'],
    });
    expect(check(items, ['typo']).passed).toBe(false);
  });

  it('catches Orphan beside Delete on the command line, and refuses what is no export', () => {
    const directory = project(FILES);
    const { out, text } = generate(directory, '--trust-source');
    expect(text('decommission/managed.managed.txt')).toContain('queue.sqs.aws.upbound.io/a');
    const saved = project({
      'right.json': list(queue('a', OBSERVE)),
      'wrong.json': list(queue('a', { deletionPolicy: 'Orphan', managementPolicies: ['Observe', 'Delete'] })),
      'git.json': list(managed('sqs/Queue', 'a', {}, OBSERVE)),
      'cut.json': JSON.stringify(list(queue('a', OBSERVE))).slice(0, -30),
    });
    const run = (file: string) => ackAdopt(['check-export', out, '--export', `${saved}/${file}`]);
    expect(run('wrong.json')).toMatchObject({ status: 1, stdout: expect.stringContaining('DESTROYED, in spite of') });
    expect(['right.json', 'git.json', 'cut.json'].map((file) => run(file).status)).toEqual([0, 2, 2]);
    expect(ackAdopt(['check-plan', out, '--plan', `${saved}/right.json`]).status).toBe(2);
  });
});

describe('check-export, on a composite', () => {
  const setBy = (manager: string) => [{ manager, fieldsV1: { 'f:spec': { 'f:managementPolicies': {} } } }];
  const owned = (template: string, manager = 'apiextensions.crossplane.io/composed/1a2b') => ({
    ...composedBy('XShop', 'shop-1', template, 'shop'),
    managedFields: manager ? setBy(manager) : undefined,
  });
  const main = (spec: object = OBSERVE, manager?: string) => queue('shop-1-a', spec, owned('main', manager));
  const site = (spec: object = OBSERVE) =>
    stored(managed('amplify/App', 'shop-1-b', {}, { ...spec, metadata: owned('site') }), 'd1');
  const resourceRefs = [main(), site()].map(({ apiVersion, kind, metadata: { name } }) => ({ apiVersion, kind, name }));
  const composite = { ...instance('XShop', '', { resourceRefs }), metadata: { name: 'shop-1', uid: 'uid-shop-1' } };
  const resources = [
    { name: 'main', base: managed('sqs/Queue', undefined) },
    { name: 'site', base: managed('amplify/App', undefined) },
  ];
  const FILES = {
    'a.yaml': manifests(definition('Shop', {}), composition('Shop', { resources }), instance('Shop', 'shop')),
    'managed.yaml': exported(main({}), site({})),
  };

  it('passes once the Composition protects everything that goes with it', async () => {
    const { check, handovers } = await checker(FILES);
    expect(handovers[0].files[0].content).toMatch(
      /queue.sqs.aws.upbound.io\/shop-1-a .*shop.example.org\/team\/shop\/main/,
    );
    expect(check([composite, main(), site()])).toEqual({ passed: true, problems: [], warnings: ['unmanaged'] });
  });

  it.each([
    ['a sibling that is not adopted would be deleted', [composite, main(), site({})], 'destroyed'],
    [
      'a sibling with no forProvider would be deleted',
      [composite, main(), { ...site(), spec: { deletionPolicy: 'Delete' } }],
      'destroyed',
    ],
    ['the policy was patched by hand', [composite, main(OBSERVE, 'kubectl-patch'), site()], 'not-from-composition'],
    ['the export does not say who set it', [composite, main(OBSERVE, ''), site()], 'not-from-composition'],
    ['the export lacks the composite', [main(), site()], 'incomplete-export'],
    ['the export lacks a sibling', [composite, main()], 'incomplete-export'],
  ])('fails if %s', async (_, items, code) => {
    expect((await checker(FILES)).check(items).problems).toEqual([code]);
  });
});
