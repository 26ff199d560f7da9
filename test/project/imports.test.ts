import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { REPOSITORY } from '../support/cli.js';

const SRC = path.join(REPOSITORY, 'src');
const FRONTENDS = ['frontends/cloudformation', 'frontends/terraform', 'frontends/pulumi'];
const FRONTEND_NEEDS = ['eval', 'workspace', 'frontends'];
const VIEWS = ['generate', 'compile', 'render', 'audit', 'verify', 'decommission', 'plan', 'request', 'workspace'];

/** What each part may import, besides `model`, `text` and `package-files`. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  model: [],
  text: [],
  'package-files': [],
  eval: [],
  workspace: [],
  catalog: [],
  frontends: ['workspace'],
  ...Object.fromEntries(FRONTENDS.map((frontend) => [frontend, FRONTEND_NEEDS])),
  mapping: ['catalog', 'eval'],
  kinds: ['mapping'],
  plan: ['mapping', 'catalog', 'eval'],
  evidence: ['workspace', 'catalog'],
  request: ['workspace', 'plan'],
  compile: [...FRONTENDS, 'frontends', 'evidence', 'kinds', 'plan', 'graphs', 'request', 'workspace'],
  graphs: ['plan', 'mapping', 'catalog', 'eval'],
  render: ['plan', 'graphs', 'mapping', 'catalog', 'eval', 'workspace', 'decommission'],
  decommission: ['plan', 'mapping', 'workspace'],
  audit: ['catalog', 'kinds', 'mapping', 'workspace'],
  verify: ['audit', 'catalog', 'evidence', 'kinds', 'mapping', 'workspace'],
  generate: ['compile', 'render', 'audit', 'request', 'workspace'],
  mcp: [...VIEWS, 'kinds', 'mapping', 'frontends/pulumi'],
  cli: [...VIEWS, 'mcp'],
};

function partOf(file: string): string {
  const inSrc = path.relative(SRC, file).split(path.sep).join('/');
  return FRONTENDS.find((frontend) => inSrc.startsWith(`${frontend}/`)) ?? inSrc.split(/[/.]/)[0];
}

const imports = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((name) => {
    const file = path.join(SRC, name);
    const found = readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\()'([^']+)'/g);
    return Array.from(found, ([, specifier]) => ({ name, file, specifier }));
  });

it('imports run one way', () => {
  const wrong = imports.filter(({ file, specifier }) => {
    if (!specifier.startsWith('.')) return false;
    const [from, to] = [partOf(file), partOf(path.resolve(path.dirname(file), specifier))];
    return ![from, 'model', 'text', 'package-files', ...MAY_IMPORT[from]].includes(to);
  });
  expect(imports.length).toBeGreaterThan(500);
  expect(wrong.map(({ name, specifier }) => `${name} -> ${specifier}`)).toEqual([]);
});

it('cannot run a program or open a connection', () => {
  const outward = imports.filter(({ specifier }) =>
    /^(node:)?(child_process|vm|https?|http2|tls|dgram|net)$/.test(specifier),
  );
  // The launcher runs our own bundle, and imports nothing that reads the user's files.
  expect(outward.map(({ name, specifier }) => [name, specifier])).toEqual([
    ['cli.ts', 'node:vm'],
    [path.join('mcp', 'http.ts'), 'node:http'],
    [path.join('mcp', 'http.ts'), 'node:net'],
  ]);
});
