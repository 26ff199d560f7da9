import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ackAdopt, filesIn } from '../support/cli.js';
import { scripts } from './scripts.js';
import { call, migration, queue, SVC, TRUSTED, WHERE } from './support.js';

const deployments = (...names) =>
  `deployments:\n${names.map((name) => `  ${name}: { root: app, vars: { env: ${name} } }\n`).join('')}`;
const APP = {
  'app/main.tf': `variable "env" {}\n${call('orders', { name: '${var.env}', source: '../svc' })}${queue('audit', { name: '${var.env}-audit' })}`,
  'svc/main.tf': SVC,
};
const estate = (...names) => migration({ ...APP, 'ack-adopt.yaml': deployments(...names) });
const listed = (folder, name) => parse(folder.text(`${name}/kustomization.yaml`)).resources;
const below = (folder, name) => filesIn(path.join(folder.out, name));
const audit = (folder) => ackAdopt(['audit', folder.out]);

const SCREEN = { columns: 120, rows: 45 };

/** With lines wrapped, and without what a browser hides: folds, comments and the targets of links. */
function rowsOnScreen(page: string): number {
  const shown = page.replace(/<\/summary>[\s\S]*?<\/details>|<!--.*|\]\([^)]*\)/g, '');
  return shown.split('\n').reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / SCREEN.columns)), 0);
}

describe('with deployments', () => {
  it('gives each a folder with its manifests, report and release steps, and shares the graphs', () => {
    const folder = estate('prod', 'staging');
    expect(folder.generate(...TRUSTED).audit.passed).toBe(true);

    expect(listed(folder, 'graphs')).toEqual(['rgd-svc.yaml']);
    expect(listed(folder, 'prod')).toEqual(['instance-prod-orders.yaml', 'sqs-queue-prod-audit.yaml']);
    expect(existsSync(path.join(folder.out, 'kustomization.yaml'))).toBe(false);
    expect(Object.keys(below(folder, 'prod/decommission'))).not.toEqual([]);
    expect(folder.text('prod/ADOPTION_REPORT.md')).not.toContain('staging-audit');
    expect(ackAdopt(['generate', folder.directory, ...TRUSTED, '--check']).status).toBe(0);

    const pages = Object.entries(filesIn(folder.out)).filter(([file]) => file.endsWith('.md'));
    const links = pages.flatMap(([file, text]) =>
      Array.from(text.matchAll(/\]\((?!http|#)([^)#]+)/g), ([, link]) => path.join(folder.out, file, '..', link)),
    );
    expect(links.length).toBeGreaterThan(4);
    expect(links.filter((link) => !existsSync(link))).toEqual([]);
  });

  it('leaves the folder of one that is out of scope, and removes that of one which is gone', () => {
    const folder = estate('prod', 'staging');
    folder.generate(...WHERE);
    const prod = below(folder, 'prod');
    expect(folder.generate(...WHERE, '--only', 'staging').audit.passed).toBe(true);
    expect(below(folder, 'prod')).toEqual(prod);
    expect(folder.text('ADOPTION_REPORT.md')).toContain('(prod/ADOPTION_REPORT.md)');

    folder.command('forget', '--only', 'prod');
    expect(listed(folder, 'prod')).toEqual([]);
    folder.edit('ack-adopt.yaml', deployments('staging'));
    expect(folder.generate(...WHERE).audit.passed).toBe(true);
    expect(Object.keys(filesIn(folder.out)).filter((file) => file.startsWith('prod'))).toEqual([]);
  });

  it('promotes, releases and tells the status of one, and touches no other', async () => {
    const folder = estate('prod', 'staging');
    folder.generate(...TRUSTED, '--gated');
    const prod = below(folder, 'prod');
    expect((await folder.promote('--only', 'staging')).changes.madeWritable).toHaveLength(3);
    expect(folder.command('release', '--only', 'staging').changes.released).toHaveLength(3);
    expect(below(folder, 'prod')).toEqual(prod);
    expect(folder.command('status').deployments.map(({ stages }) => stages.released)).toEqual([0, 3]);
    expect(audit(folder).status).toBe(0);
  });

  it.skipIf(process.platform === 'win32')(
    "keeps the steps of one off the other's objects, though a scope names both",
    async () => {
      const folder = estate('prod', 'staging');
      folder.generate(...TRUSTED, '--gated');
      folder.generate(...TRUSTED, '--only', 'module.orders');
      expect(folder.text('staging/ADOPTION_REPORT.md')).toMatch(/cluster.sh verify --only staging::module.orders\n/);
      const run = await scripts(folder);
      expect(run('staging/apply.sh promote --only module.orders').status).toBe(0);
      expect(folder.command('status').deployments.map(({ stages }) => stages.promoted)).toEqual([0, 2]);
    },
  );

  it('has the apply order and the way out of the IaC while everything needs discovery', () => {
    const folder = estate('prod');
    expect(folder.generate().totals).toMatchObject({ ready: 0, observe: 0, 'needs-discovery': 3 });
    expect(folder.text('prod/ADOPTION_REPORT.md')).toMatch(
      /^# .*\n\n\*\*Next step:[\s\S]*\*\*Wave 1[\s\S]*ignore_tags[\s\S]*## Inventory/,
    );
  });

  it('keeps live objects in their folder when their deployment is renamed', () => {
    const folder = estate('prod');
    folder.generate(...TRUSTED);
    const before = listed(folder, 'prod');
    folder.edit('ack-adopt.yaml', 'deployments:\n  live: { root: app, vars: { env: prod } }\n');
    expect(folder.generate(...TRUSTED).audit.passed).toBe(true);
    expect(listed(folder, 'prod')).toEqual(before);
    expect(folder.text('ADOPTION_REPORT.md')).toContain('[live](prod/ADOPTION_REPORT.md)');
  });

  it('gives none a folder that the layout uses itself', () => {
    const folder = estate('cluster', 'graphs');
    expect(folder.generate(...TRUSTED).audit.passed).toBe(true);
    expect(listed(folder, 'graphs')).toEqual(['rgd-svc.yaml']);
    expect(listed(folder, 'cluster-deployment')).toHaveLength(2);
  });

  it.each([
    ['prod/kustomization.yaml', 'is not listed'],
    ['graphs/kustomization.yaml', 'rgd-svc.yaml is not listed'],
    ['prod/ADOPTION_REPORT.md', 'The report is missing'],
  ])('fails the audit without %s', (file, message) => {
    const folder = estate('prod');
    folder.generate(...TRUSTED);
    rmSync(path.join(folder.out, file));
    expect(audit(folder)).toMatchObject({ status: 1, output: expect.stringContaining(message) });
  });

  it('has a top page of one screen, with a link to each of 40 deployments', () => {
    const folder = estate(...Array.from({ length: 40 }, (_, index) => `env${index}`));
    expect(folder.generate().audit.passed).toBe(true);
    const page = folder.text('ADOPTION_REPORT.md');
    expect(rowsOnScreen(page)).toBeLessThan(SCREEN.rows);
    expect(page.match(/\]\(env\d+\/ADOPTION_REPORT\.md\)/g)).toHaveLength(40);
  });

  it('keeps it to one screen with many blockers, and with long names and causes', () => {
    const long = 'very_'.repeat(400);
    const blocked = [
      `module "${long}" { source = "acme/x/aws" }`,
      '{',
      `variable "v" {}\n${queue('a', { name: '${var.v}' })}`,
      queue('a', { name: '${terraform.workspace}' }),
      `resource "random_id" "a" { byte_length = 4 }\n${queue('a', { name: '${random_id.a.hex}' })}`,
      queue('b'),
    ];
    const roots = [...blocked, ...blocked].map((code, index) => [
      `${'deep/'.repeat(30)}root${index}/main.tf`,
      `provider "aws" {}\n${code}`,
    ]);
    const folder = migration(Object.fromEntries(roots));
    ackAdopt(['generate', folder.directory, ...WHERE, '--layout', 'folders']);
    const page = folder.text('ADOPTION_REPORT.md');
    expect(page).toContain('Lesser blockers');
    expect(rowsOnScreen(page)).toBeLessThan(SCREEN.rows);
  });

  it('tells each what to do at its own stage', async () => {
    const folder = estate('prod', 'staging');
    folder.generate(...TRUSTED, '--gated');
    await folder.promote('--only', 'staging');
    folder.generate(...TRUSTED);
    const next = (name) => /Next step:.*/.exec(folder.text(`${name}/ADOPTION_REPORT.md`))?.[0];
    expect(next('staging')).toContain('follow Decommission the IaC');
    expect(next('prod')).toContain('Verify and roll back');
  });
});

describe('a flat folder', () => {
  const flat = (...flags) => {
    const folder = estate('prod', 'staging');
    folder.generate(...flags, '--layout', 'flat');
    return folder;
  };

  it('names the deployment in each row', () => {
    expect(flat(...TRUSTED).text('ADOPTION_REPORT.md')).toContain('| `staging`: `aws_sqs_queue.audit` |');
  });

  it('stays flat', () => {
    const folder = flat(...TRUSTED);
    expect(folder.generate(...TRUSTED).changes.changed).toEqual([]);
    expect(existsSync(path.join(folder.out, 'prod'))).toBe(false);
  });

  it.each([
    ['has been writable', TRUSTED, [], 'have been writable'],
    ['is partly out of scope', [...TRUSTED, '--gated'], ['--only', 'prod'], 'leaves some of its files alone'],
  ])('is not moved if it %s', (_, first, second, message) => {
    const folder = flat(...first);
    const before = filesIn(folder.out);
    const run = ackAdopt(['generate', folder.directory, ...TRUSTED, ...second, '--layout', 'folders']);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(filesIn(folder.out)).toEqual(before);
  });

  it('moves on request while it is read-only, says so, and leaves nothing behind', () => {
    const folder = flat(...TRUSTED, '--gated');
    const { diagnostics } = folder.generate(...TRUSTED, '--gated', '--layout', 'folders');
    expect(diagnostics.map(({ code }) => code)).toContain('layout-changed');
    const fresh = estate('prod', 'staging');
    fresh.generate(...TRUSTED, '--gated');
    expect(Object.keys(filesIn(folder.out))).toEqual(Object.keys(filesIn(fresh.out)));
  });
});

it('refuses a layout that does not exist', () => {
  const run = ackAdopt(['generate', estate('prod').directory, '--layout', 'tree']);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('flat or folders') });
});

it("names on a deployment's page what stays in another and refers to it", async () => {
  const exporter =
    'Resources:\n  Q: { Type: AWS::SQS::Queue, Properties: { QueueName: q } }\nOutputs:\n  Arn: { Value: !GetAtt Q.Arn, Export: { Name: q-arn } }\n';
  const job = (name: string, role: string) =>
    `Resources:\n  ${name}: { Type: AWS::Glue::Job, Properties: { Role: ${role} } }\n`;
  const folder = migration({
    'a.yaml': exporter,
    'b.yaml': job('Reader', '!ImportValue q-arn'),
    'c.yaml': job('Stranger', 'other'),
    'ack-adopt.yaml': `deployments:\n${['a', 'b', 'c'].map((name) => `  ${name}: { root: ${name}.yaml, stack: ${name} }\n`).join('')}`,
  });
  folder.generate(...TRUSTED);
  const [, staying] = folder.text('a/ADOPTION_REPORT.md').split('### What stays and refers to something released');
  expect(staying).toContain('`Reader`');
  expect(staying).not.toContain('Stranger');
});
