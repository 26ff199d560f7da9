import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';
import { LIMITS } from '../../src/model/limits.js';
import { REPOSITORY } from '../support/cli.js';

const read = (file: string) => readFileSync(path.join(REPOSITORY, file), 'utf8');
const inFolder = (folder) => readdirSync(path.join(REPOSITORY, folder)).map((name) => `${folder}/${name}`);
const PAGES = ['README.md', ...inFolder('docs'), ...inFolder('references')];

/** The cells of each row of the table whose header starts so. */
function rowsOf(page: string, header: string): string[][] {
  const table = read(page)
    .split('\n\n')
    .find((block) => block.startsWith(header));
  return table
    .trim()
    .split('\n')
    .slice(2)
    .map((row) => row.slice(2, -2).split(' | '));
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return Array.from(read(page).matchAll(/^#+ (.+)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

it('has no broken link between its pages', () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)).flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      const isThere = existsSync(path.join(REPOSITORY, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it('says once of each Kind whether it is proven live, and counts them', () => {
  const kindsUnder = (header: string) =>
    rowsOf('docs/proof.md', header).flatMap(([controller, kinds]) =>
      kinds.split(', ').map((kind) => `${controller.split(' ')[0]}/${kind}`),
    );
  const proven = kindsUnder('| Controller | Kinds | From');
  const others = kindsUnder('| Controller | Kinds | Why');

  expect([...proven, ...others].sort()).toEqual(KINDS.map(({ id }) => id).sort());
  expect(read('docs/proof.md')).toContain(`${proven.length} of the ${KINDS.length} Kinds are proven`);
  expect(read('README.md')).toContain(`${proven.length} of ${KINDS.length} Kinds`);
});

it('gives every limit with its value', () => {
  const numberIn = (text: string) => Number(text.replace(/\D/g, '')) * (text.endsWith('MiB') ? 2 ** 20 : 1);
  const stated = rowsOf('docs/limits.md', '| Limit').map(([name, value]) => [name.slice(1, -1), numberIn(value)]);
  expect(Object.fromEntries(stated)).toEqual(LIMITS);
});
