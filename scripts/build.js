// Bundles src/ into dist/. Loading a thousand small modules would take longer than most runs do.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { shareShapes } from './share-shapes.js';

const { resolve } = createRequire(import.meta.url);
const COMMON = { bundle: true, platform: 'node', target: 'node20', metafile: true, logLevel: 'error' };

/** Of ts-morph only the TypeScript compiler is used. Alone and minified, it loads in a third of the time. */
function buildCompiler() {
  const compiler = createRequire(resolve('ts-morph')).resolve('@ts-morph/common/dist/typescript.js');
  return build({ ...COMMON, entryPoints: [compiler], outfile: 'dist/typescript.cjs', minify: true });
}

const compilerOnly = {
  name: 'compiler-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^ts-morph$/ }, () => ({ path: 'ts', namespace: 'compiler' }));
    bundler.onLoad({ filter: /^ts$/, namespace: 'compiler' }, () => ({
      contents: "export const ts = require('./typescript.cjs');",
    }));
  },
};

/** One function, for src/cli.ts to call. What the source imports lazily is still set up only on first use. */
async function buildProgram() {
  const result = await build({
    ...COMMON,
    entryPoints: ['src/cli/program.ts'],
    outfile: 'dist/program.js',
    write: false,
    format: 'cjs',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    // The second finds files of its own at run time.
    external: ['./typescript.cjs', 'web-tree-sitter'],
    plugins: [compilerOnly],
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "(function (require, ownUrl) { 'use strict';" },
    footer: { js: '})' },
  });
  const code = inAscii(shareShapes(result.outputFiles[0].text));
  writeFileSync('dist/program.js', code);
  writeFileSync('dist/program.bytecode', bytecodeOf(code));
  return result;
}

/** esbuild escapes all but regular expressions. One wide character would double the text's size in memory, and its load time. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function bytecodeOf(code) {
  // V8 compiles a function at its first call unless told otherwise, and takes bytecode only under the flags that saved it.
  setFlagsFromString('--no-lazy');
  const script = new Script(code);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const licences = [...folders].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name}\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : license}`;
  });
  return licences.sort().join('\n\n');
}

rmSync('dist', { recursive: true, force: true });
await build({ ...COMMON, entryPoints: ['src/cli.ts'], outfile: 'dist/cli.js', format: 'esm' });
chmodSync('dist/cli.js', 0o755);
const bundles = await Promise.all([buildCompiler(), buildProgram()]);

// The grammar's package builds native code on install, so only its WebAssembly is shipped.
const grammar = resolve('tree-sitter-python/tree-sitter-python.wasm');
copyFileSync(grammar, 'dist/tree-sitter-python.wasm');

const bundled = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('dist/THIRD-PARTY-LICENSES', licencesOf([...bundled, grammar.split(path.sep).join('/')]));
