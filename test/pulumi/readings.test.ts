import { expect, test } from 'vitest';
import { planOf } from '../kinds/support.js';

async function entryOf(args: string, config = '{}') {
  const files = {
    'Pulumi.yaml': 'name: app\nruntime: nodejs',
    'Pulumi.prod.yaml': `config: ${config}`,
    'index.ts': `import * as aws from "@pulumi/aws";
      import * as pulumi from "@pulumi/pulumi";
      const config = new pulumi.Config();
      new aws.ecr.Repository("r", ${args});`,
  };
  return (await planOf(files, { trustSource: true })).plan.entries[0];
}

test.each([
  ['protect: true, retainOnDelete: true, later: undefined', []],
  ['enabled: false', [expect.stringContaining('its option enabled')]],
])('the options %s hold it only if one is not known', async (options, reasons) => {
  const entry = await entryOf(`{ name: "app" }, { ${options} }`);
  expect(entry.reasons).toEqual(expect.arrayContaining(reasons));
  expect(entry.verdict).toBe(reasons.length > 0 ? 'observe' : 'ready');
});

test('an octal number inside structured config is unknown, and a quoted one is text', async () => {
  const args = '{ name: "app", tags: config.requireObject("tags") }';
  expect((await entryOf(args, '{ "app:tags": { Umask: 0755 } }')).reasons).toEqual([
    expect.stringContaining('YAML 1.1'),
  ]);
  const { object } = await entryOf(args, '{ "app:tags": { Umask: "0755" } }');
  expect(object.spec.tags).toEqual([{ key: 'Umask', value: '0755' }]);
});
