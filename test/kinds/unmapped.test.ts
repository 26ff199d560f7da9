import { expect, it } from 'vitest';
import { allControllers, isOlder } from '../../src/catalog/catalog.js';
import { unmappedKinds } from '../../src/catalog/unmapped-kinds.js';
import { KINDS } from '../../src/kinds/index.js';
import { readPackageJson } from '../../src/package-files.js';
import { planOf } from './support.js';

it('tells a Kind that is not mapped from a type that ACK lacks', async () => {
  const types = ['aws_ram_resource_share', 'aws_glue_job', 'aws_gamelift_fleet'];
  const { entry } = await planOf({ 'main.tf': types.map((type) => `resource "${type}" "a" {}\n`).join('') });
  expect(types.map((type) => entry(`${type}.a`).reasons[0])).toEqual([
    expect.stringContaining("ACK's ram controller has the Kind ResourceShare for it"),
    expect.stringContaining('ACK has a glue controller'),
    expect.stringContaining('No GA controller has a Kind for aws_gamelift_fleet'),
  ]);
});

it('lists only types that exist, and no Kind that is mapped', () => {
  const known = {
    ...readPackageJson('data/pulumi-aws.json').types,
    ...readPackageJson('data/cloudformation-types.json'),
  };
  const types = Object.values(unmappedKinds()).flat();
  expect(types.filter((type) => !(type in known))).toEqual([]);
  expect(KINDS.filter(({ id }) => id in unmappedKinds())).toEqual([]);
});

it('knows every Kind of the CRDs that it holds, but for those of a controller that is not GA', () => {
  const services = [...allControllers()].flatMap(([service, { version }]) =>
    isOlder(version, '1.0.0') ? [] : service,
  );
  const ids = services.flatMap((service) =>
    readPackageJson(`data/crds/${service}.json`).map(({ kind }) => `${service}/${kind}`),
  );
  expect(ids.filter((id) => !(id in unmappedKinds()) && !KINDS.some((kind) => kind.id === id))).toEqual([]);
});
