import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../src/evidence/age.js';
import { controller } from './controller.js';
import { observedQueue, type Scene } from './observed-queue.js';
import { edited } from './support.js';

describe('a log of EKS Capabilities', () => {
  /** With the fields that AWS lists for EKS_CAPABILITY_ACK_LOGS. */
  const record = ({ ts, msg, ...fields }: Record<string, unknown>) => ({
    resource_arn: 'arn:aws:eks:eu-west-1:123456789012:capability/main/ack/ack/1',
    event_timestamp: Date.parse(String(ts)),
    timestamp: ts,
    message: msg,
    ...fields,
  });
  const probe = ({ after }: Scene, at = -MINUTE) => ({
    level: 'error',
    ts: after(at),
    msg: 'Reconciler error',
    controllerGroup: 'sns.services.k8s.aws',
    controllerKind: 'Topic',
    namespace: 'proof',
    name: 'ack-adopt-probe',
    error: 'read-only resource not found',
  });
  const asLines = (records) => records.map((one) => JSON.stringify(one)).join('\n');
  const asEvents = (records, more = {}) =>
    JSON.stringify(
      { events: records.map((one) => ({ timestamp: 1, message: JSON.stringify(one) })), ...more },
      null,
      4,
    );

  async function outcomeOf(
    linesOf: (scene: Scene) => object[],
    { form = asLines, waited = 6, deployments = undefined } = {},
  ) {
    const scene = await observedQueue();
    scene.log = edited('', () => form(linesOf(scene).map(record)), scene.after(waited * MINUTE));
    scene.deployments = deployments;
    const { outcome, fails } = scene.verdict();
    return fails ? `${outcome}, fails` : outcome;
  }

  test.each([asLines, asEvents])('is read, as %o', async (form) => {
    expect(await outcomeOf((scene) => [probe(scene)], { form })).toBe('no-difference');
    expect(await outcomeOf((scene) => [probe(scene), scene.differs('DelaySeconds')], { form })).toBe('differs, fails');
  });

  test('may have every field as a string', async () => {
    const asText = (line) => ({ ...line, generation: '1', diff: JSON.stringify(line.diff) });
    expect(await outcomeOf((scene) => [asText(scene.differs('DelaySeconds'))])).toBe('differs, fails');
  });

  test.each<[string, Parameters<typeof outcomeOf>]>([
    ['its delivery began after the reading', [(scene) => [probe(scene, 10_000)]]],
    [
      'it has no line of the controller, and no probe',
      [(scene) => [{ ...probe(scene), level: 'info', name: 'other' }]],
    ],
    ['lines may still be on their way', [(scene) => [probe(scene)], { waited: 4 }]],
    [
      'the delivery leaves out diff',
      [(scene) => [probe(scene), { ...scene.differs('DelaySeconds'), diff: undefined }]],
    ],
    [
      'the delivery leaves out name',
      [(scene) => [probe(scene), { ...scene.differs('DelaySeconds'), name: undefined }]],
    ],
    [
      'the delivery leaves out message',
      [(scene) => [probe(scene), scene.differs('Policy')].map((line) => ({ ...line, msg: undefined }))],
    ],
    ['it has another page', [(scene) => [probe(scene)], { form: (records) => asEvents(records, { NextToken: 'x' }) }]],
    ['the service has a controller in the cluster', [(scene) => [probe(scene)], { deployments: [controller('sqs')] }]],
  ])('proves nothing if %s', async (_, args) => {
    expect(await outcomeOf(...args)).toBe('difference-unknown, fails');
  });
});
