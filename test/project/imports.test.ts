import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { REPOSITORY } from '../support/cli.js';

const SRC = path.join(REPOSITORY, 'src');
const FRONTENDS = ['frontends/cloudformation', 'frontends/terraform', 'frontends/pulumi', 'frontends/crossplane'];
const FRONTEND_NEEDS = ['eval', 'workspace', 'frontends'];
const VIEWS = [
  'generate',
  'compile',
  'render',
  'audit',
  'verify',
  'decommission',
  'plan',
  'request',
  'workspace',
  'record',
  'stages',
  'init',
];

/** What each part may import, besides `model`, `text` and `package-files`. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  model: [],
  text: [],
  'package-files': [],
  eval: [],
  workspace: [],
  catalog: [],
  frontends: ['eval', 'workspace'],
  ...Object.fromEntries(FRONTENDS.map((frontend) => [frontend, FRONTEND_NEEDS])),
  deployments: ['frontends'],
  live: ['frontends/cloudformation', 'mapping', 'plan'],
  mapping: ['catalog', 'eval'],
  kinds: ['mapping'],
  plan: ['mapping', 'catalog', 'eval'],
  evidence: ['workspace', 'catalog'],
  request: ['workspace', 'plan'],
  compile: [
    ...FRONTENDS,
    'frontends',
    'deployments',
    'live',
    'evidence',
    'kinds',
    'plan',
    'graphs',
    'request',
    'workspace',
    'record',
    'migration',
    'audit',
  ],
  init: [...FRONTENDS, 'frontends', 'deployments', 'compile', 'eval', 'request', 'workspace'],
  record: ['catalog', 'workspace'],
  migration: ['record', 'plan', 'graphs', 'kinds', 'audit', 'verify', 'workspace'],
  stages: ['record', 'migration', 'plan', 'render', 'request', 'audit', 'verify', 'workspace'],
  graphs: ['plan', 'mapping', 'catalog', 'eval'],
  render: ['live', 'plan', 'graphs', 'kinds', 'mapping', 'catalog', 'eval', 'workspace', 'record', 'decommission'],
  decommission: ['plan', 'mapping', 'record', 'workspace', 'eval', ...FRONTENDS],
  audit: ['catalog', 'kinds', 'mapping', 'record', 'workspace'],
  verify: ['audit', 'catalog', 'evidence', 'kinds', 'mapping', 'record', 'workspace'],
  generate: ['compile', 'decommission', 'record', 'migration', 'render', 'audit', 'request', 'workspace'],
  mcp: [...VIEWS, 'kinds', 'mapping', 'frontends/pulumi'],
  cli: [...VIEWS, 'mcp'],
};

/**
 * The rooms of a part, each with the other rooms that it may import. Of the files beside the rooms, those in `above`
 * put the rooms together, and no room imports them. The others are shared by the rooms.
 */
const ROOMS = {
  graphs: {
    above: ['index.ts', 'modules.ts', 'assign.ts', 'naming.ts'],
    mayImport: {
      cel: [],
      instances: ['cel'],
      schema: ['cel', 'instances'],
      express: ['cel', 'instances', 'schema'],
      rgd: ['cel', 'instances', 'schema', 'express'],
      updates: ['cel'],
    },
  },
  plan: {
    above: ['build-plan.ts'],
    mayImport: {
      identify: [],
      spec: ['identify'],
      arrange: ['identify'],
      writers: ['identify', 'spec'],
      verdict: ['identify', 'spec', 'arrange', 'writers'],
    },
  },
};

function partOf(file: string): string {
  return FRONTENDS.find((frontend) => file.startsWith(`${frontend}/`)) ?? file.split(/[/.]/)[0];
}

/** The text of each source file, by its path in `src`. */
const sources = new Map(
  readdirSync(SRC, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file.replaceAll(path.sep, '/'), readFileSync(path.join(SRC, file), 'utf8')]),
);

const imports = [...sources].flatMap(([from, text]) =>
  Array.from(text.matchAll(/\b(?:from |import |import\()'([^']+)'/g), ([, specifier]) => ({ from, specifier })),
);

/** The imports of our own files, those of types alone included. */
const ownImports = imports
  .filter(({ specifier }) => specifier.startsWith('.'))
  .map(({ from, specifier }) => ({ from, to: path.posix.join(from, '..', specifier).replace(/\.js$/, '.ts') }));

const arrow = ({ from, to }) => `${from} -> ${to}`;

it('imports run one way', () => {
  const wrong = ownImports.filter(
    ({ from, to }) =>
      ![partOf(from), 'model', 'text', 'package-files', ...MAY_IMPORT[partOf(from)]].includes(partOf(to)),
  );
  expect(ownImports.length).toBeGreaterThan(500);
  expect(wrong.map(arrow)).toEqual([]);
});

it.each(Object.entries(ROOMS))('the rooms of %s import one way', (part, { above, mayImport }) => {
  const roomOf = (file) => file.split('/')[1];
  const isInRoom = (file) => partOf(file) === part && !roomOf(file).endsWith('.ts');
  expect(new Set([...sources.keys()].filter(isInRoom).map(roomOf))).toEqual(new Set(Object.keys(mayImport)));

  const wrong = ownImports
    .filter(({ from, to }) => isInRoom(from) && partOf(to) === part && roomOf(from) !== roomOf(to))
    .filter(({ from, to }) =>
      isInRoom(to) ? !mayImport[roomOf(from)].includes(roomOf(to)) : above.includes(roomOf(to)),
    );
  expect(wrong.map(arrow)).toEqual([]);
});

it('plan names no flavour', () => {
  const planner = [...sources].filter(([file]) => partOf(file) === 'plan');
  const mentions = planner.flatMap(([file, text]) =>
    Array.from(text.matchAll(/terraform|pulumi|crossplane|cloudformation|tags_all|'Ref'|stackEntry/gi), ([word]) => [
      file,
      word,
    ]),
  );
  expect(planner.length).toBeGreaterThan(30);
  expect(mentions).toEqual([]);
});

it('no file is in a circle of imports', () => {
  const circles = [];
  const done = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' -> '));
    if (done.has(file)) return;
    done.add(file);
    for (const { from, to } of ownImports) if (from === file) visit(to, [...trail, file]);
  }
  for (const file of sources.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

it('cannot run a program or open a connection', () => {
  const outward = imports.filter(({ specifier }) =>
    /^(node:)?(child_process|vm|https?|http2|tls|dgram|net)$/.test(specifier),
  );
  // The launcher runs our own bundle, and imports nothing that reads the user's files.
  expect(outward.map(({ from, specifier }) => [from, specifier])).toEqual([
    ['cli.ts', 'node:vm'],
    ['mcp/http.ts', 'node:http'],
    ['mcp/http.ts', 'node:net'],
  ]);
});
