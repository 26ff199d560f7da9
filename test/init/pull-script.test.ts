import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { initialise } from '../../src/init/index.js';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';

// test/lab/init.test.ts runs the real tools. This one only echoes its folder and its last argument.
const PULUMI = `#!/bin/bash
[[ $4 != --stack=broken ]] || { echo half; exit 1; }
printf '"urn" %s %s' "\${PWD##*/}" "$4"`;

it('passes awkward names on as they are, and one failure spoils nothing else', async () => {
  const [folder, stack] = ["it's $HOME; a b", '$(echo x) *'];
  const directory = project({
    [`${folder}/Pulumi.yaml`]: 'name: web\nruntime: nodejs',
    [`${folder}/Pulumi.${stack}.yaml`]: '',
    [`${folder}/Pulumi.broken.yaml`]: '',
  });
  const bin = project({ pulumi: PULUMI });
  chmodSync(path.join(bin, 'pulumi'), 0o755);
  const [good, broken] = (await initialise({ directory })).deployments;
  const pull = (...names: string[]) =>
    spawnSync(path.join(directory, '.ack-adopt/pull.sh'), names, {
      encoding: 'utf8',
      env: { PATH: `${bin}:/usr/bin:/bin` },
    });

  expect(pull()).toMatchObject({ status: 1, stderr: expect.stringContaining(`Failed: ${broken.deployment}.`) });
  expect(filesIn(path.join(directory, '.ack-adopt/state'))).toEqual({
    '.gitignore': '*\n',
    [path.basename(good.state)]: `"urn" ${folder} --stack=${stack}`,
  });
  expect([pull(good.deployment).status, pull('typo').status]).toEqual([0, 1]);
});

it("pulls each deployment of a unit with its own env, which cannot switch on Terragrunt's bootstrap", async () => {
  const directory = project({
    'app/terragrunt.hcl': '',
    'app/main.tf': 'resource "aws_sqs_queue" "q" {}',
    'ack-adopt.yaml': `deployments:
      a: { root: app, state: .ack-adopt/state/a, env: { STAGE: "it's $a", TG_BACKEND_BOOTSTRAP: true } }
      b: { root: app, state: .ack-adopt/state/b, env: { STAGE: 2 }, workspace: blue }`,
  });
  const bin = project({ terragrunt: `#!/bin/bash\nprintf '"type" %s' "$STAGE,$TF_WORKSPACE,$TG_BACKEND_BOOTSTRAP"` });
  chmodSync(path.join(bin, 'terragrunt'), 0o755);
  await initialise({ directory });
  spawnSync(path.join(directory, '.ack-adopt/pull.sh'), { env: { PATH: `${bin}:/usr/bin:/bin`, STAGE: 'ambient' } });
  expect(filesIn(path.join(directory, '.ack-adopt/state'))).toMatchObject({
    a: `"type" it's $a,,false`,
    b: '"type" 2,blue,false',
  });
});
