import { ts } from 'ts-morph';
import { LIMITS } from '../../../model/limits.js';
import { type Program, syntaxError, tooDeep } from '../syntax.js';
import { hoistedVariables, lowerClass, lowerFunction } from './declarations.js';
import { lowerExpression } from './expressions.js';
import { lowerExports, lowerImports } from './modules.js';
import type { Source } from './source.js';
import { lowerStatements } from './statements.js';
import { declaredTypes } from './types.js';

/** Parses TypeScript or JavaScript. Throws an `InputError`. */
export function parseTypeScript(file: string, code: string): Program {
  try {
    return lower(file, ts.createSourceFile(file, code, ts.ScriptTarget.Latest));
  } catch (error) {
    throw error instanceof RangeError ? tooDeep({ file, line: 1 }) : error;
  }
}

function lower(file: string, tree: ts.SourceFile): Program {
  const { parseDiagnostics } = tree as ts.SourceFile & { parseDiagnostics: readonly ts.DiagnosticWithLocation[] };
  const [problem] = parseDiagnostics;
  if (problem) throw syntaxError({ file, line: tree.getLineAndCharacterOfPosition(problem.start).line + 1 });

  let depth = 0;
  const source: Source = {
    at(node) {
      const { line, character } = tree.getLineAndCharacterOfPosition(node.getStart(tree));
      return { file, line: line + 1, column: character + 1 };
    },
    expression(node) {
      if (++depth > LIMITS.syntaxDepth) throw tooDeep(source.at(node));
      const lowered = lowerExpression(source, node);
      depth--;
      return lowered;
    },
    statements: (nodes) => lowerStatements(source, nodes),
    function: (node) => lowerFunction(source, node),
    class: (node) => lowerClass(source, node),
  };

  const body = [
    ...hoistedVariables(tree),
    ...lowerImports(source, tree),
    ...source.statements(tree.statements),
    ...lowerExports(source, tree),
  ];
  return { file, language: 'javascript', body, types: declaredTypes(tree) };
}
