import { existsSync, readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { project } from '../support/project.js';
import { fixture, WHERE } from './support.js';

const FIXTURES = new URL('fixtures/', import.meta.url);
const inputs = readdirSync(FIXTURES).flatMap((service) =>
  (['terraform', 'cloudformation'] as const)
    .filter((dialect) => existsSync(new URL(`${service}/${dialect}`, FIXTURES)))
    .map((dialect) => [service, dialect] as const),
);

it.each(inputs)('nothing of %s is ready from its %s source alone', async (service, dialect) => {
  const { plan } = await compile({ directory: project(fixture(service, dialect)), flat: true, ...WHERE });
  expect(plan.objects).not.toEqual([]);
  expect(plan.objects.filter(({ verdict }) => verdict === 'ready').map(({ kind }) => kind.id)).toEqual([]);
});
