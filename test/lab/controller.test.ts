import { expect, onTestFinished, test } from 'vitest';
import { aws, kubectl, resetMoto, startController, startProxy, whyNotRunnable } from './support/index.js';

function queueManifest(queueURL: string) {
  return JSON.stringify({
    apiVersion: 'sqs.services.k8s.aws/v1alpha1',
    kind: 'Queue',
    metadata: {
      name: 'smoke',
      annotations: {
        'services.k8s.aws/adoption-policy': 'adopt-or-create',
        'services.k8s.aws/adoption-fields': JSON.stringify({ queueURL }),
        'services.k8s.aws/deletion-policy': 'retain',
        'services.k8s.aws/read-only': 'true',
      },
    },
    spec: { queueName: 'smoke' },
  });
}

test('a real controller only reads a read-only queue, and tags it once promoted', async ({ skip }) => {
  const reason = whyNotRunnable('sqs');
  if (reason) skip(reason);
  await resetMoto();
  const { QueueUrl } = await aws<{ QueueUrl: string }>('sqs', 'create-queue', '--queue-name', 'smoke');
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  const sqs = await startController('sqs', proxy);
  onTestFinished(sqs.stop);

  await kubectl(['apply', '-f', '-'], queueManifest(QueueUrl));
  await kubectl(['wait', '--for=condition=ACK.ResourceSynced', '--timeout=90s', 'queue/smoke']);
  expect(proxy.reads()).toContainEqual(expect.objectContaining({ service: 'sqs', operation: 'GetQueueAttributes' }));
  expect(proxy.writes()).toEqual([]);
  expect(sqs.log()).toContainEqual(expect.objectContaining({ kind: 'Queue', name: 'smoke' }));

  await kubectl(['annotate', 'queue/smoke', 'services.k8s.aws/read-only-']);
  await sqs.restart();
  const tags = expect.objectContaining({ 'services.k8s.aws/namespace': 'default' });
  await expect
    .poll(proxy.writes)
    .toContainEqual(expect.objectContaining({ operation: 'TagQueue', body: { QueueUrl, Tags: tags } }));
  await kubectl(['delete', 'queue/smoke']);
});

test('kro starts and logs JSON', async ({ skip }) => {
  const reason = whyNotRunnable('kro');
  if (reason) skip(reason);
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  const kro = await startController('kro', proxy);
  onTestFinished(kro.stop);
  expect(kro.log()).toContainEqual(expect.objectContaining({ controllerKind: 'ResourceGraphDefinition' }));
});
