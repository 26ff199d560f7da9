// Bundles src/ into dist/. Loading a thousand small modules would take longer than most runs do.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { shareShapes } from './share-shapes.js';

const { resolve } = createRequire(import.meta.url);

rmSync('dist', { recursive: true, force: true });

// Of ts-morph only the TypeScript compiler is used. Alone, minified and required, it loads in a third of the time.
const compiler = await build({
  entryPoints: [createRequire(resolve('ts-morph')).resolve('@ts-morph/common/dist/typescript.js')],
  outfile: 'dist/typescript.cjs',
  bundle: true,
  minify: true,
  platform: 'node',
  metafile: true,
  logLevel: 'error',
});
const compilerOnly = {
  name: 'compiler-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^ts-morph$/ }, () => ({ path: 'ts', namespace: 'compiler' }));
    bundler.onLoad({ filter: /^ts$/, namespace: 'compiler' }, () => ({
      contents: "export const ts = require('./typescript.cjs');",
    }));
  },
};

const { metafile } = await build({
  entryPoints: ['src/cli.ts'],
  outdir: 'dist',
  bundle: true,
  // What the source imports lazily stays lazy.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  // The second finds files of its own at run time.
  external: ['./typescript.cjs', 'web-tree-sitter'],
  plugins: [compilerOnly],
  // CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});
for (const chunk of Object.keys(metafile.outputs)) writeFileSync(chunk, shareShapes(readFileSync(chunk, 'utf8')));
chmodSync('dist/cli.js', 0o755);

// The grammar's package builds native code on install, so only its WebAssembly is shipped.
const grammar = resolve('tree-sitter-python/tree-sitter-python.wasm');
copyFileSync(grammar, 'dist/tree-sitter-python.wasm');

const bundled = Object.keys({ ...metafile.inputs, ...compiler.metafile.inputs }).flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const licences = [...new Set([...bundled, path.dirname(grammar)])].map((folder) => {
  const { name, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `# ${name}\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : license}`;
});
writeFileSync('dist/THIRD-PARTY-LICENSES', licences.sort().join('\n\n'));
