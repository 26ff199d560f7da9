import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { scripts } from './scripts.js';
import { call, migration, queue, SVC, TRUSTED } from './support.js';

const ESTATE = {
  'app/main.tf': `variable "env" {}\n${call('orders', { name: '${var.env}', source: '../svc' })}${queue('audit', { name: '${var.env}-audit' })}`,
  'svc/main.tf': SVC,
  'ack-adopt.yaml': `deployments:\n${['prod', 'staging'].map((env) => `  ${env}: { root: app, vars: { env: ${env} } }\n`).join('')}`,
};
const FILES = expect.stringMatching(/ -f prod\/instance-\S+ -f prod\/sqs-queue-\S+$/);

function generated(...flags) {
  const folder = migration(ESTATE);
  folder.generate(...TRUSTED, ...flags);
  return folder;
}

describe.skipIf(process.platform === 'win32')('the scripts of the folders layout', () => {
  it.each([[[]], [['--gated']]])('take one deployment through every step, with the flags %j', async (flags) => {
    const folder = generated(...flags);
    const run = await scripts(folder);
    const writesOf = (command: string): string[] => {
      const { status, output, writes } = run(command);
      expect(status, `${command}: ${output}`).toBe(0);
      return writes;
    };

    expect(writesOf('prod/apply.sh prepare')).toEqual(['apply -f graphs/rgd-*.yaml']);
    expect(writesOf('prod/apply.sh observe')).toEqual([flags.length > 0 ? FILES : 'apply -f -']);
    for (const step of ['verify', 'gate']) expect(writesOf(`cluster.sh ${step} --only prod`)).toEqual([]);
    expect(writesOf('prod/apply.sh promote')).toEqual([FILES, FILES]);
    expect(writesOf('prod/apply.sh read-again')).toEqual([FILES, 'apply -f -']);
    const [instance, manifest] = JSON.parse(folder.text('piped.json')).items;
    expect(Object.values(instance.spec.adopt)).toMatchObject([{ readOnly: true }, { readOnly: true }]);
    expect(manifest.metadata.annotations['services.k8s.aws/read-only']).toBe('true');
    expect(writesOf('prod/apply.sh roll-back')).toEqual([FILES]);
    expect(folder.command('promote', '--undo', '--only', 'prod').notes).toContainEqual(
      expect.stringContaining('`prod/apply.sh read-again`'),
    );
  });

  it('delete nothing that they could not apply again', async () => {
    const folder = generated();
    const run = await scripts(folder);
    rmSync(path.join(folder.out, 'graphs'), { recursive: true });
    expect(run('prod/apply.sh read-again')).toEqual({
      status: 2,
      output: expect.stringContaining('nor an instance of a graph beside it or in graphs'),
      writes: [],
    });
  });

  it('roll back a graph only while no later deployment uses it', async () => {
    const folder = generated('--only', 'prod');
    const graph = expect.stringMatching(/^delete --ignore-not-found -f graphs\/rgd-[\w-]+\.yaml$/);
    expect((await scripts(folder))('prod/apply.sh roll-back').writes).toEqual([FILES, graph]);
    folder.generate(...TRUSTED, '--only', 'staging');
    expect((await scripts(folder))('prod/apply.sh roll-back')).toMatchObject({ status: 0, writes: [FILES] });
  });
});
