import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ackAdopt, filesIn } from '../support/cli.js';
import { ACCOUNT, migration, queue, REGION, removed, TRUSTED } from './support.js';

const ROOTS = { 'dev/main.tf': queue('a', { name: 'dev' }), 'prod/main.tf': queue('a', { name: 'prod' }) };
const FOLDERS = [...TRUSTED, '--layout', 'folders'];
const FLUX = 'namespace: shop\ngitops: { tool: flux, path: ack-adoption, source: infra }\n';

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const releaseFiles = (out) =>
  Object.keys(filesIn(out))
    .filter((file) => /\.patch$|release\.sh$/.test(file))
    .sort();

it("keeps the commands on the first deployment's page off those that join later", () => {
  const { generate, text } = migration({ ...ROOTS, 'ack-adopt.yaml': FLUX });
  generate(...FOLDERS, '--only', 'dev');
  generate(...FOLDERS, '--only', 'prod');
  expect(text('dev/ADOPTION_REPORT.md').match(/^(\.\/cluster\.sh promote|ack-adopt (promote|read-again)).*/gm)).toEqual(
    ['./cluster.sh promote --only dev', 'ack-adopt read-again . --only dev', 'ack-adopt promote . --undo --only dev'],
  );
});

describe('a release patch', () => {
  it.each([[['promote', '--undo']], [['forget']]])(
    'goes with %j, and that of another root stays',
    ([name, ...flags]) => {
      const { generate, command, out } = migration(ROOTS);
      generate(...FOLDERS);
      const all = releaseFiles(out);
      expect(all).toEqual(['decommission/release.sh', 'dev/decommission/dev.patch', 'prod/decommission/prod.patch']);
      command(name, ...flags, '--only', 'dev', '--preview');
      expect(releaseFiles(out)).toEqual(all);
      expect(command(name, ...flags, '--only', 'dev').notes.join()).toContain('revert it before Terraform applies it');
      expect(releaseFiles(out)).toEqual(['prod/decommission/prod.patch']);
    },
  );

  it('goes when another deployment that shares it is undone', () => {
    const deployments = 'deployments:\n  a: { root: ., workspace: a }\n  b: { root: ., workspace: b }\n';
    const { generate, command, out } = migration({
      'main.tf': queue('q', { name: '${terraform.workspace}' }),
      'ack-adopt.yaml': deployments,
    });
    generate(...TRUSTED);
    expect(releaseFiles(out)).toContain('a/decommission/a.patch');
    command('promote', '--undo', '--only', 'b');
    expect(releaseFiles(out)).toEqual([]);
  });

  it('stays with a release, and holds up no undo if it was edited', () => {
    const { generate, command, out } = migration(ROOTS);
    generate(...FOLDERS);
    command('release', '--only', 'prod');
    appendFileSync(path.join(out, 'dev/decommission/dev.patch'), '# mine\n');
    expect(command('promote', '--undo', '--only', 'dev').changes.madeReadOnly).toHaveLength(1);
    expect(releaseFiles(out)).toEqual(['dev/decommission/dev.patch', 'prod/decommission/prod.patch']);
  });

  it.each(['dev', 'prod'])('goes with the steps of its page, once a run on %s sees that all is released', (scope) => {
    const { generate, edit, text, out, directory } = migration(ROOTS);
    generate(...FOLDERS);
    edit('dev/main.tf', `provider "aws" {}\n${removed('aws_sqs_queue.a')}`);
    const flags = [...FOLDERS, '--only', scope];
    expect(generate(...flags).audit.passed).toBe(true);
    expect(releaseFiles(out)).not.toContain('dev/decommission/dev.patch');
    expect(existsSync(path.join(out, 'dev/apply.sh'))).toBe(false);
    expect(text('dev/ADOPTION_REPORT.md')).not.toMatch(/git apply|Meet the Prerequisites/);
    expect(ackAdopt(['generate', directory, ...flags, '--check']).status).toBe(0);
  });
});

describe('a release that is half done', () => {
  it('is named while the code declares the resource again', () => {
    const { generate, edit } = migration({ 'main.tf': queue('a') + queue('b') });
    generate(...TRUSTED);
    edit('main.tf', removed('aws_sqs_queue.a') + queue('b'));
    expect(codesOf(generate(...TRUSTED))).toEqual([]);
    edit('main.tf', queue('a') + queue('b'));
    expect(generate(...TRUSTED).diagnostics).toMatchObject([
      { code: 'released-still-declared', message: expect.stringContaining('released: aws_sqs_queue.a.') },
    ]);
  });

  it.each([[[]], [['--only', 'aws_sqs_queue.b']]])('is named if the state still has the resource: %j', (scope) => {
    const stored = (name) => ({
      mode: 'managed',
      type: 'aws_sqs_queue',
      name,
      provider: 'provider["registry.terraform.io/hashicorp/aws"]',
      instances: [{ attributes: { name, id: `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/${name}` } }],
    });
    const codesWith = (...names) => {
      const { generate, edit, directory } = migration({ 'main.tf': queue('a') + queue('b') });
      generate(...TRUSTED);
      edit('main.tf', removed('aws_sqs_queue.a') + queue('b'));
      edit('pulled.tfstate', JSON.stringify({ version: 4, resources: names.map(stored) }));
      return codesOf(generate(...TRUSTED, ...scope, '--state', path.join(directory, 'pulled.tfstate')));
    };
    expect([codesWith('a', 'b'), codesWith('b')]).toEqual([['released-still-in-state'], []]);
  });

  it.each(['block', 'command'])('stays in the status while a %s has left an object read-only', (by) => {
    const { generate, command, edit, text, out } = migration({ 'main.tf': queue('a') });
    generate(...TRUSTED, '--gated');
    if (by === 'command') command('release', '--only', '.', '--force');
    edit('main.tf', `provider "aws" {}\n${removed('aws_sqs_queue.a')}`);
    generate(...TRUSTED);
    const nothings = () => ackAdopt(['status', out]).stdout.match(/Nothing [^.]*/g);
    expect(nothings()).toEqual(['Nothing manages 1 released object']);
    edit('ack-adoption/sqs-queue-a.yaml', text('sqs-queue-a.yaml').replace(/.*\/read-only.*\n/, ''));
    expect(nothings()).toEqual(['Nothing is left to do']);
  });
});

describe('the gitops settings', () => {
  it.each([
    ['ack-adoption', ['gitops-path-differs']],
    ['infra/ack-adoption', []],
    ['./infra/ack-adoption/', []],
  ])('are held against the repository: %s', (given, codes) => {
    const { directory } = migration({
      '.git/HEAD': 'ref: refs/heads/main\n',
      'infra/main.tf': queue('a'),
      'infra/ack-adopt.yaml': FLUX.replace('ack-adoption', given),
    });
    const { stdout } = ackAdopt(['generate', path.join(directory, 'infra'), ...TRUSTED, '--json']);
    expect(codesOf(JSON.parse(stdout))).toEqual(codes);
  });

  it.each([
    ['none', /such as \{ tool: none \}/],
    ['{ tool: flux, paht: a }', /gitops.paht: no such option. The options here are tool, path, /],
  ])('say what they expect in place of %s', (value, message) => {
    const { directory } = migration({ 'main.tf': queue('a'), 'ack-adopt.yaml': `gitops: ${value}\n` });
    expect(ackAdopt(['generate', directory]).stderr).toMatch(message);
  });
});

it("says nothing of Terraform in a stack's steps", () => {
  const Resources = { Jobs: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'jobs' } } };
  const { generate, text } = migration({
    'template.json': { Resources, Outputs: { Url: { Value: { Ref: 'Jobs' } } } },
  });
  generate(...TRUSTED);
  const steps = text('ADOPTION_REPORT.md').split('## Decommission the IaC')[1];
  expect(steps).toContain('Outputs.Url');
  expect(steps).not.toMatch(/Terraform|`removed`/);
});
