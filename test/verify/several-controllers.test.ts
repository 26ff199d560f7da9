import { describe, expect, test } from 'vitest';
import { clusterObjectsIn } from '../../src/evidence/cluster-objects.js';
import { ControllerLog } from '../../src/evidence/controller-log.js';
import { readObservations } from '../../src/evidence/observations.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { project } from '../support/project.js';
import { controller } from './controller.js';
import { observedQueue } from './observed-queue.js';
import { edited } from './support.js';

describe('two controllers of one service', () => {
  async function outcomeWith(otherStartedAt?: number) {
    const scene = await observedQueue();
    scene.deployments = ['proof', 'staging'].map((namespace) =>
      controller('sqs', { namespace, env: { ACK_WATCH_NAMESPACE: namespace } }),
    );
    if (otherStartedAt !== undefined) {
      const line = JSON.stringify({ ...scene.differs('Tags', otherStartedAt), name: 'other' });
      scene.log = edited(scene.log, (lines) => `${lines}[pod/ack-sqs-sqs-chart-1/controller] ${line}`);
    }
    const { outcome, fails } = scene.verdict();
    return { outcome, fails };
  }

  test("the silence of one does not stand in for the other's missing or rotated log", async () => {
    expect(await outcomeWith()).toEqual({ outcome: 'difference-unknown', fails: true });
    expect(await outcomeWith(8000)).toEqual({ outcome: 'difference-unknown', fails: true });
  });

  test('the silence of both passes', async () => {
    expect(await outcomeWith(-60_000)).toEqual({ outcome: 'no-difference', fails: false });
  });
});

describe('services that share the name of a Kind', () => {
  const READ_AT = Date.parse('2026-01-31T09:00:00Z');
  const after = (seconds: number) => new Date(READ_AT + seconds * 1000).toISOString();
  const cluster = (service: string) => ({
    apiVersion: `${service}.services.k8s.aws/v1alpha1`,
    kind: 'Cluster',
    metadata: { name: 'main', namespace: 'proof', annotations: { 'services.k8s.aws/read-only': 'true' } },
    status: { conditions: [{ type: 'ACK.ResourceSynced', status: 'True', lastTransitionTime: after(0) }] },
  });
  const differs = (field: string, seconds: number, name = 'main') => ({
    level: 'info',
    ts: after(seconds),
    msg: 'desired resource state has changed, but resource is read-only - skipping update',
    ...{ kind: 'Cluster', namespace: 'proof', name, generation: 1 },
    diff: [{ Path: { Parts: ['Spec', field] }, A: 'a', B: 'b' }],
  });
  const closed = (rows: string[]) => edited('', () => rows.join('\n'), after(600));
  const vended = (...lines) =>
    closed(
      [{ level: 'error', ts: after(-60), msg: 'Reconciler error', name: 'ack-adopt-probe' }, ...lines].map(
        ({ ts, msg, ...fields }) => JSON.stringify({ timestamp: ts, message: msg, ...fields }),
      ),
    );
  const ofPod = (service: string, line: object) => `[pod/ack-${service}-chart-0/controller] ${JSON.stringify(line)}`;
  const fieldsOf = (service: string, log: string) =>
    new ControllerLog([log], new Map())
      .lastDifferences(clusterObjectsIn(cluster(service), 'objects.json')[0])
      ?.map(({ path }) => path.join('.'));

  test("a namesake's later line does not hide a difference", () => {
    expect(fieldsOf('eks', vended(differs('Version', 0), differs('Tags', 1)))).toContain('Version');
  });

  test("the rotated log of one service says nothing of another's silence", () => {
    const log = closed([ofPod('ecs', differs('Tags', -60, 'other'))]);
    expect(fieldsOf('eks', log)).toBeUndefined();
    expect(fieldsOf('ecs', log)).toEqual([]);
  });

  test("nor does its line stand in for another's reading", () => {
    const log = closed([ofPod('ecs', differs('Tags', 0))]);
    expect(fieldsOf('eks', log)).toBeUndefined();
    expect(fieldsOf('ecs', log)).toEqual(['Tags']);
  });

  test("a line that may be a namesake's is no evidence", () => {
    const servicesSeen = (...services: string[]) => {
      const files = { 'objects.json': { items: services.map(cluster) }, 'ack.log': vended(differs('Tags', 0)) };
      return readObservations(new Workspace(project(files)), '.').observations.map(({ service }) => service);
    };
    expect(servicesSeen('ecs', 'eks')).toEqual([]);
    expect(servicesSeen('eks')).toEqual(['eks']);
  });
});
