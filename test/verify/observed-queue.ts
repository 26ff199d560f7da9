import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { verifyAdoption } from '../../src/verify/index.js';
import { project } from '../support/project.js';
import { CONTROLS, edited, generated, recording } from './support.js';

/** The recorded queue, which its controller read and found to match AWS, with the files as the runbook saves them. */
export async function observedQueue(options = {}, stage: 'observing' | 'promoted' = 'observing') {
  const saved = recording(stage);
  const queue = saved.item('jobs');
  const { folder } = await generated(CONTROLS, { trustSource: true, ...options });
  const file = path.join(folder, 'sqs-queue-jobs.yaml');
  const readAt = Date.parse(condition(queue, 'ACK.ResourceSynced').lastTransitionTime);
  const after = (milliseconds: number) => new Date(readAt + milliseconds).toISOString();
  const scene = {
    queue,
    file,
    after,
    // Its controller has logged nothing since it started.
    log: edited(saved.log, (lines) => lines.replace(/.*"mail".*\n/g, '')),
    deployments: undefined,
    editManifest(edit) {
      const manifest = parse(readFileSync(file, 'utf8'));
      edit(manifest);
      writeFileSync(file, stringify(manifest));
    },
    append(fields, savedAt = undefined) {
      scene.log = edited(
        scene.log,
        (lines) => `${lines}[pod/ack-sqs-sqs-chart-0/controller] ${JSON.stringify(fields)}`,
        savedAt,
      );
    },
    differs: (field: string, at = 0) => ({
      level: 'info',
      ts: after(at),
      msg: 'desired resource state has changed, but resource is read-only - skipping update',
      kind: 'Queue',
      namespace: 'proof',
      name: 'jobs',
      generation: 1,
      diff: [{ Path: { Parts: ['Spec', field] }, A: '0', B: '15' }],
    }),
    request() {
      const deployments = scene.deployments && { 'deployments.json': { items: scene.deployments } };
      const files = project({ 'objects.json': { items: [queue] }, 'controllers.log': scene.log, ...deployments });
      return {
        directory: folder,
        objects: path.join(files, 'objects.json'),
        logs: [path.join(files, 'controllers.log')],
      };
    },
    verdict: (more = {}) =>
      verifyAdoption({ ...scene.request(), before: 'promote', ...more }).objects.find(({ name }) => name === 'jobs'),
  };
  return scene;
}

export type Scene = Awaited<ReturnType<typeof observedQueue>>;

export function condition(object, type: string) {
  return object.status.conditions.find((one) => one.type === type);
}
