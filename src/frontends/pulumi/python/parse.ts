import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { InputError } from '../../../model/diagnostic.js';
import { LIMITS } from '../../../model/limits.js';
import { type Program, syntaxError, tooDeep } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import { childrenOf, type Source } from './source.js';
import { lowerStatement } from './statements.js';

// Node.js has it, and only the types of the DOM declare it.
declare const WebAssembly: { Memory: new (limits: { initial: number }) => object };

let loading: Promise<Parser> | undefined;

/** The parser that it returns throws an `InputError`. */
export async function loadPythonParser(): Promise<(file: string, code: string) => Program> {
  if (!loading && !canReserveMemory()) return refuse;
  loading ??= loadGrammar();
  const parser = await loading;
  return (file, code) => {
    const tree = parser.parse(code.replaceAll('\r\n', '\n'));
    if (!tree) throw syntaxError({ file, line: 1 });
    try {
      return lower(file, tree.rootNode);
    } catch (error) {
      throw error instanceof RangeError ? tooDeep({ file, line: 1 }) : error;
    } finally {
      tree.delete();
    }
  };
}

/** WebAssembly reserves some 10 GiB of address space, and the parser's own failure would end the process. */
function canReserveMemory(): boolean {
  try {
    new WebAssembly.Memory({ initial: 1 });
    return true;
  } catch {
    return false;
  }
}

function refuse(file: string): never {
  throw new InputError({
    code: 'limit-exceeded',
    message: `${file} was not read, because Python's parser cannot reserve memory here.`,
    remedy: 'Lift `ulimit -v`, or run again with NODE_OPTIONS=--disable-wasm-trap-handler.',
    at: { file, line: 1 },
  });
}

async function loadGrammar(): Promise<Parser> {
  // The build puts the grammar beside this file. Run from source, it is still in its package.
  const built = new URL('tree-sitter-python.wasm', import.meta.url);
  const grammar = existsSync(built)
    ? built
    : createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm');
  await Parser.init();
  return new Parser().setLanguage(await Language.load(readFileSync(grammar)));
}

function lower(file: string, root: Node): Program {
  let depth = 0;
  const source: Source = {
    outerNames: new Set(),
    at: ({ startPosition }) => ({ file, line: startPosition.row + 1, column: startPosition.column + 1 }),
    expression(node) {
      if (++depth > LIMITS.syntaxDepth) throw tooDeep(source.at(node));
      const lowered = lowerExpression(source, node);
      depth--;
      return lowered;
    },
    block: (node) => childrenOf(node).flatMap((child) => lowerStatement(source, child)),
  };
  if (root.hasError) throw syntaxError(source.at(firstError(root)));
  return { file, language: 'python', body: source.block(root), types: new Map() };
}

function firstError(node: Node): Node {
  const faulty = node.children.find((child) => child.hasError || child.isMissing);
  return faulty ? firstError(faulty) : node;
}
