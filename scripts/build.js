// Bundles src/ into dist/. Loading a thousand small modules would take longer than most runs do.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { shareShapes } from './share-shapes.js';

rmSync('dist', { recursive: true, force: true });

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
  // These find files of their own at run time.
  external: ['ts-morph', 'web-tree-sitter'],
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
const grammar = createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm');
copyFileSync(grammar, 'dist/tree-sitter-python.wasm');

const bundled = Object.keys(metafile.inputs).flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const licences = [...new Set([...bundled, path.dirname(grammar)])].map((folder) => {
  const { name, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `# ${name}\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : license}`;
});
writeFileSync('dist/THIRD-PARTY-LICENSES', licences.sort().join('\n\n'));
