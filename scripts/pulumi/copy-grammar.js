// The grammar's package builds native code on install, so only its WebAssembly and licence are shipped.
import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const grammar = createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm');
const target = new URL('../../dist/frontends/pulumi/python/', import.meta.url);

copyFileSync(grammar, new URL('tree-sitter-python.wasm', target));
copyFileSync(grammar.replace(/[^\\/]+$/, 'LICENSE'), new URL('tree-sitter-python.LICENSE', target));
