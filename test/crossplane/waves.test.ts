import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { folderWith, queue, queueArn, queueUrl, tagged } from '../without-code/support.js';
import { exported, managed, manifests, stored } from './support.js';

const declared = (name: string, spec = {}) => managed('sqs/Queue', name, { name }, spec);
const seen = (name: string, spec = {}) => stored(declared(name, spec), queueUrl(name), { name, arn: queueArn(name) });
const LIVE = { ...queue('jobs'), ...queue('mail'), ...queue('shared'), ...tagged([queueArn('shared')]) };

function firstWave() {
  const saved = project({
    'a.yaml': exported(seen('jobs'), seen('shared', { managementPolicies: ['Observe'] })),
    'b.yaml': exported(seen('mail')),
  });
  const { generate, directory } = folderWith();
  return { generate, directory, from: (file: string) => generate({ state: [`${saved}/${file}`] }, LIVE) };
}

test('another export, or a tag, leaves the objects of the first export as they are', async () => {
  const { generate, from } = firstWave();
  await from('a.yaml');
  const stages = { jobs: 'promoted', shared: 'observing', mail: 'promoted' };
  expect((await from('b.yaml')).stages).toEqual(stages);
  expect((await generate({ tags: ['Team=shop'] }, LIVE)).stages).toEqual(stages);
});

test('code that is scanned later takes the objects over', async () => {
  const { directory, from } = firstWave();
  await from('a.yaml');
  writeFileSync(`${directory}/jobs.yaml`, manifests(declared('jobs')));
  const { stages, resources } = await from('a.yaml');
  expect(stages).toEqual({ jobs: 'promoted', shared: 'observing' });
  expect(resources.map(({ deployment, verdict }) => `${deployment} ${verdict}`)).toEqual(['. ready', '. observe']);
});
