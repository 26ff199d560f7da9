import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { applied, call, migration, SVC, TRUSTED, TWO_MODULES } from './support.js';

const ORDERS = ['module.orders.aws_sqs_queue.dead', 'module.orders.aws_sqs_queue.jobs'];
const BILLING = ['module.billing.aws_sqs_queue.dead', 'module.billing.aws_sqs_queue.jobs'];
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe('a graph', () => {
  it('keeps its Kind when another module of the same name is added', async () => {
    const { generate, edit, out } = migration(TWO_MODULES);
    generate(...TRUSTED);
    edit('aaa/svc/main.tf', SVC);
    edit('first.tf', call('audit', { source: './aaa/svc' }));
    generate(...TRUSTED);
    const kinds = Object.fromEntries((await applied(out)).map(({ name, graphKind }) => [name, graphKind]));
    expect(kinds).toMatchObject({ 'orders-jobs': 'Svc', 'billing-jobs': 'Svc', 'audit-jobs': 'AaaSvc' });
  });

  it('is not rewritten under an instance that is out of scope', async () => {
    const { generate, edit, text, out, writable } = migration(TWO_MODULES);
    generate(...TRUSTED);
    const before = text('rgd-svc.yaml');
    edit('svc/main.tf', SVC.replace('{ name =', '{\n delay_seconds = 9\n name =').replace('-dead" }', '-dead"\n}'));
    expect(codesOf(generate(...TRUSTED, '--only', 'module.billing'))).toContain('graph-outdated');
    expect(await writable()).toMatchObject({ 'orders-dead': true, 'billing-jobs': true, 'billing-dead': false });
    generate(...TRUSTED, '--only', 'module.billing', '--move', 'module.billing');

    expect(text('rgd-svc.yaml')).toBe(before);
    const delays = Object.fromEntries((await applied(out)).map(({ name, json }) => [name, json.spec.delaySeconds]));
    expect(delays).toMatchObject({ 'orders-dead': '0', 'billing-dead': '9' });
  });

  it('keeps a member that left the module, and makes read-only those that it can no longer update', async () => {
    const { generate, edit, writable, command } = migration(TWO_MODULES);
    generate(...TRUSTED);
    edit('svc/main.tf', SVC.replace(/resource "aws_sqs_queue" "dead".*/, ''));
    edit('main.tf', call('orders', { timeout: 60 }) + call('billing'));
    expect(codesOf(generate(...TRUSTED))).toContain('kept-behind-source');
    expect(await writable()).toEqual({
      'orders-jobs': false,
      'orders-dead': false,
      'billing-jobs': true,
      'billing-dead': false,
    });

    command('forget', '--only', ORDERS[0], '--only', BILLING[0]);
    expect(generate(...TRUSTED).status).toBe(0);
    expect(await writable()).toEqual({ 'orders-jobs': true, 'billing-jobs': true });
  });

  it('does not take a live instance back to needs-discovery/ for a new member', async () => {
    const { generate, edit, writable } = migration(TWO_MODULES);
    generate(...TRUSTED);
    edit('svc/main.tf', `${SVC}resource "aws_sqs_queue" "unnamed" {}`);
    const run = generate(...TRUSTED);
    expect(Object.values(await writable())).toEqual([true, true, true, true]);
    expect(run.changes.added.map(({ file }) => path.dirname(file))).toEqual(['needs-discovery', 'needs-discovery']);
  });
});
