import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ackAdopt } from '../support/cli.js';
import { scripts } from './scripts.js';
import { migration, queue, removed, save, TRUSTED, TWO_MODULES } from './support.js';

function gated(files = TWO_MODULES, ...flags) {
  const folder = migration(files);
  folder.generate(...TRUSTED, '--gated', ...flags);
  return { ...folder, promoted: () => folder.command('status').deployments[0].stages.promoted };
}

const without = (name: string) => (object) => (object.metadata.name === name ? [] : object);

function adopted(object) {
  const { 'services.k8s.aws/read-only': _, ...annotations } = object.metadata.annotations;
  const metadata = {
    annotations: { ...annotations, 'services.k8s.aws/adopted': 'true' },
    finalizers: ['finalizers.sqs.services.k8s.aws/Queue'],
  };
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}

describe.skipIf(process.platform === 'win32')('apply.sh', () => {
  it('promotes what it applies, and no more', async () => {
    const folder = gated();
    const run = await scripts(folder);
    for (const args of ['-f instance-orders.yaml', '--only module.orders.aws_sqs_queue.dead', '--only typo']) {
      expect(run(`apply.sh promote ${args}`)).toMatchObject({ status: 2, writes: [] });
    }
    expect(run('apply.sh promote --only module.orders')).toMatchObject({
      status: 0,
      writes: ['delete --ignore-not-found -f instance-orders.yaml', 'apply -f instance-orders.yaml'],
    });
    expect(folder.promoted()).toBe(2);
  });

  it('promotes nothing if one object fails, and judges again what was promoted earlier', async () => {
    const folder = gated();
    const run = await scripts(folder, without('billing-dead'));
    expect(run('apply.sh promote')).toMatchObject({ status: 1, writes: [] });
    expect(folder.promoted()).toBe(0);
    await folder.promote();
    expect(run('apply.sh promote')).toMatchObject({ status: 1, writes: [] });
  });

  it('gets a fresh reading without applying a promotion that the gate has not seen again', async () => {
    const folder = gated();
    await folder.promote();
    expect((await scripts(folder))('apply.sh read-again').writes.at(-1)).toBe('apply -f -');
  });

  it('rolls back no other wave, no graph that is in use, and no file that was added by hand', async () => {
    const folder = gated({ ...TWO_MODULES, 'a.tf': queue('a') }, '--only', 'orders');
    folder.generate(...TRUSTED, '--only', 'billing', '--only', 'aws_sqs_queue.a');
    const run = await scripts(folder);
    save(path.join(folder.out, 'sqs-queue-ours.yaml'), folder.text('sqs-queue-a.yaml'));
    expect(run('apply.sh roll-back').writes).toEqual([
      'delete --ignore-not-found -f instance-billing.yaml -f sqs-queue-a.yaml',
    ]);
    expect(run('apply.sh roll-back --only orders')).toMatchObject({ status: 2, writes: [] });
  });

  it('leaves the graph to the other instances when it rolls back one', async () => {
    const run = await scripts(gated());
    expect(run('apply.sh roll-back --only orders').writes).toEqual([
      'delete --ignore-not-found -f instance-orders.yaml',
    ]);
  });
});

describe.skipIf(process.platform === 'win32')('between a promotion and its release', () => {
  const VERIFY = 'cluster.sh save-objects && ack-adopt verify . --objects ack-cluster/objects.json';
  const SOURCE = { 'main.tf': queue('a') + queue('b') };

  async function promoted() {
    const folder = gated(SOURCE);
    await folder.promote('--only', 'aws_sqs_queue.a');
    folder.generate(...TRUSTED);
    return { ...folder, isPatched: () => !folder.text('../main.tf').includes('"a"') };
  }

  it.each([
    ['still observes it', (object) => object],
    ['lacks it', without('a')],
  ])('nothing goes on while the cluster %s', async (_, edit) => {
    const folder = await promoted();
    const run = await scripts(folder, edit);
    for (const command of [VERIFY, 'decommission/release.sh plan', 'decommission/release.sh apply']) {
      const output = expect.stringContaining('ACK does not manage it yet');
      expect(run(command)).toEqual({ status: 1, output, writes: [] });
    }
    expect(folder.isPatched()).toBe(false);
    expect(run('decommission/release.sh --without-cluster plan').writes).toEqual(['terraform init']);
  });

  it('the release starts once it is adopted, though its twin lingers and its neighbour is read-only', async () => {
    const folder = await promoted();
    const twin = (object) => ({ ...object, metadata: { ...object.metadata, name: 'twin1-a' } });
    const run = await scripts(folder, (one) => (one.metadata.name === 'a' ? [adopted(one), twin(one)] : one));
    expect(run(VERIFY).status).toBe(0);
    expect(run('decommission/release.sh plan').writes).toEqual(['terraform init']);
    expect(folder.isPatched()).toBe(true);
    expect(run('cluster.sh adopted --only aws_sqs_queue.b').status).toBe(1);
  });

  it('an ungated folder, which is writable from the start, still verifies while it is observed', async () => {
    const folder = migration(SOURCE);
    folder.generate(...TRUSTED);
    const run = await scripts(folder);
    expect([run(VERIFY).status, run('cluster.sh adopted').status]).toEqual([0, 1]);
  });
});

it('counts what is released as that, though a state still has it', () => {
  const url = 'https://sqs.eu-west-1.amazonaws.com/123456789012/a';
  const attributes = { id: url, url, name: 'a', arn: 'arn:aws:sqs:eu-west-1:123456789012:a', delay_seconds: 0 };
  const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
  const resources = [{ mode: 'managed', type: 'aws_sqs_queue', name: 'a', provider, instances: [{ attributes }] }];
  const folder = migration({ 'main.tf': queue('a'), 'saved.json': { version: 4, serial: 1, resources } });
  const flags = [...TRUSTED, '--state', path.join(folder.directory, 'saved.json')];
  folder.generate(...flags);
  folder.edit('main.tf', removed('aws_sqs_queue.a'));
  expect(ackAdopt(['generate', folder.directory, ...flags]).stdout).toContain('1 resource: 1 released\n');
});
