import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readOnlyObjects } from '../../src/verify/read-only.js';
import { generated, MODULES } from './support.js';

test('a ready manifest gains the annotation and loses nothing', async () => {
  const { folder, yaml } = await generated(MODULES, { flat: true, trustSource: true });
  const file = 'sqs-queue-orders-dlq.yaml';
  const expected = yaml(file);
  expect(expected.metadata.annotations).not.toHaveProperty(['services.k8s.aws/read-only']);
  expected.metadata.annotations['services.k8s.aws/read-only'] = 'true';
  expect(readOnlyObjects([path.join(folder, file)])).toEqual([expected]);
});

test('an instance becomes what --observe generates, collections included', async () => {
  const ready = await generated(MODULES, { trustSource: true });
  const observed = await generated(MODULES, { trustSource: true, observe: true });
  const file = 'instance-orders.yaml';
  expect(Object.values(ready.yaml(file).spec.adopt.consumer)).toMatchObject([{ readOnly: false }, { readOnly: false }]);
  expect(readOnlyObjects([path.join(ready.folder, file)])).toEqual([observed.yaml(file)]);
});

test('what cannot be made read-only is refused', async () => {
  const { folder, text } = await generated(MODULES, { trustSource: true });
  const attempt = (file) => () => readOnlyObjects([path.join(folder, file)]);
  expect(attempt('rgd-queue-with-dlq.yaml')).toThrow('neither an ACK object nor an instance');
  expect(attempt('s3-*.yaml')).toThrow('There is no file');

  const graph = text('rgd-queue-with-dlq.yaml').replace(/\$\{string\(schema.spec.\?adopt.\?dlq.*/, '"false"');
  writeFileSync(path.join(folder, 'rgd-queue-with-dlq.yaml'), graph);
  expect(attempt('instance-orders.yaml')).toThrow('no field of the instance makes dlq read-only');
});
