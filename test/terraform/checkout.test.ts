import { describe, expect, test } from 'vitest';
import { read } from './support.js';

const queue = (tag: string) => `resource "aws_sqs_queue" "a" {\n name = "a"\n tags = { t = ${tag} }\n}\n`;
const PROVIDER = 'provider "aws" { region = "eu-west-1" }\n';

describe('a file that is not in the checkout', () => {
  test.each([
    'filemd5("app.zip")',
    'filebase64sha256("app.zip")',
    'filebase64("app.zip")',
    'try(filesha1("app.zip"), "")',
  ])('leaves %s unknown, since a build may make it', async (call) => {
    const estate = await read(queue(call));
    expect(estate.codes).toEqual([]);
    expect(estate.attribute('aws_sqs_queue.a', 'tags').entries.get('t').why).toMatchObject({
      message: 'the file "app.zip" is not in the checkout',
      remedy: expect.stringContaining('build it first'),
    });
  });

  test('is not named if its path is a secret', async () => {
    const estate = await read(queue('filemd5(sensitive("app.zip"))'));
    expect(estate.attribute('aws_sqs_queue.a', 'tags').entries.get('t').why.message).toBe(
      'a file is not in the checkout',
    );
  });

  test('is still an error when it is read as text, from which try falls back', async () => {
    expect((await read(queue('file("policy.json")'))).codes).toEqual(['invalid-expression']);
    expect((await read(queue('try(file("policy.json"), "none")'))).declared('aws_sqs_queue.a').tags).toEqual({
      t: 'none',
    });
  });
});

describe('a module that nothing calls', () => {
  const rootsOf = async (files) => (await read(files)).deployments.map(({ id }) => id);

  test.each(['.', 'app'])('is no root among the modules of %s', async (root) => {
    const estate = await read({
      [`${root}/main.tf`]: PROVIDER + queue('"x"'),
      [`${root}/modules/alarms.tf`]: queue('aws_sns_topic.gone.arn'),
      [`${root}/modules/old/queue/main.tf`]: queue('"x"'),
    });
    expect([estate.deployments.map(({ id }) => id), estate.codes]).toEqual([[root], ['not-a-root', 'not-a-root']]);
  });

  test('is a root if it has a provider, or if no deployed root holds it', async () => {
    expect(await rootsOf({ 'main.tf': PROVIDER, 'modules/a/main.tf': PROVIDER })).toEqual(['.', 'modules/a']);
    expect(await rootsOf({ 'main.tf': queue('"x"'), 'modules/a/main.tf': queue('"x"') })).toEqual(['.', 'modules/a']);
  });
});

test('an error names the workspace in which it arises', async () => {
  const { diagnostics } = await read(queue('{ prod = "p" }[terraform.workspace]'), { settings: { workspace: 'test' } });
  expect(diagnostics).toMatchObject([
    { code: 'invalid-expression', remedy: expect.stringContaining('in the workspace test:') },
  ]);
});
