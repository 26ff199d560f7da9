import { ts } from 'ts-morph';
import { boolValue } from '../../../model/value.js';
import {
  assign,
  callBuiltin,
  declare,
  type Expression,
  evaluate,
  literal,
  member,
  operation,
  type Statement,
  UNDEFINED,
} from '../syntax.js';
import { isBlockScoped } from './declarations.js';
import { lowerEnum } from './expressions.js';
import { boundNames, lowerBinding, lowerTarget } from './patterns.js';
import { hasModifier, type Source, unsupported } from './source.js';

const { SyntaxKind } = ts;

/** Types, and the imports and exports that `modules.ts` lowers. */
const WITHOUT_EFFECT = new Set([
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeAliasDeclaration,
  SyntaxKind.ImportDeclaration,
  SyntaxKind.ImportEqualsDeclaration,
  SyntaxKind.ExportDeclaration,
  SyntaxKind.EmptyStatement,
  SyntaxKind.DebuggerStatement,
]);

export function lowerStatements(source: Source, nodes: readonly ts.Statement[]): Statement[] {
  const functionsFirst = [...nodes.filter(ts.isFunctionDeclaration), ...nodes.filter(isNotFunction)];
  return functionsFirst.flatMap((node) => lowerStatement(source, node));
}

function isNotFunction(node: ts.Statement): boolean {
  return !ts.isFunctionDeclaration(node);
}

function lowerStatement(source: Source, node: ts.Statement): Statement[] {
  if (WITHOUT_EFFECT.has(node.kind) || hasModifier(node, SyntaxKind.DeclareKeyword)) return [];
  if (ts.isExpressionStatement(node)) return [evaluate(source.expression(node.expression))];
  if (ts.isVariableStatement(node)) return lowerVariables(source, node.declarationList);
  if (ts.isFunctionDeclaration(node)) return [declare(node.name?.text ?? 'default', source.function(node))];
  if (ts.isClassDeclaration(node)) return [declare(node.name?.text ?? 'default', source.class(node))];
  if (ts.isEnumDeclaration(node)) return [declare(node.name.text, lowerEnum(source, node))];
  if (ts.isBlock(node)) return [{ is: 'block', body: source.statements(node.statements) }];
  if (ts.isReturnStatement(node)) {
    return [{ is: 'return', value: node.expression ? source.expression(node.expression) : literal(UNDEFINED) }];
  }
  if (ts.isIfStatement(node)) {
    const yes = lowerStatement(source, node.thenStatement);
    const no = node.elseStatement ? lowerStatement(source, node.elseStatement) : [];
    return [{ is: 'if', test: source.expression(node.expression), yes, no }];
  }
  if (ts.isForOfStatement(node) || ts.isForInStatement(node)) return [lowerForEach(source, node)];
  if (ts.isForStatement(node)) return [lowerFor(source, node)];
  if (ts.isSwitchStatement(node)) return [lowerSwitch(source, node)];
  if (ts.isTryStatement(node)) return [lowerTry(source, node)];
  if (ts.isBreakStatement(node)) return [{ is: 'break' }];
  if (ts.isContinueStatement(node)) return [{ is: 'continue' }];

  const at = source.at(node);
  if (ts.isThrowStatement(node)) return [{ is: 'throw', at }];
  if (ts.isWhileStatement(node) || ts.isDoStatement(node)) {
    const [test, body] = [source.expression(node.expression), lowerStatement(source, node.statement)];
    return [{ is: 'while', test, body, update: [], counters: [], runsOnce: ts.isDoStatement(node), at }];
  }
  if (ts.isExportAssignment(node)) {
    const module: Expression = { is: 'name', name: 'module', at };
    const exports = member(module, 'exports', at);
    const target = node.isExportEquals ? exports : member(exports, 'default', at);
    return [assign(target, source.expression(node.expression), false)];
  }
  // A labelled jump can only be inside a labelled statement, so it ends here too.
  return [evaluate(unsupported(source, node, ts.isModuleDeclaration(node) ? 'a namespace' : 'this statement'))];
}

function lowerVariables(source: Source, list: ts.VariableDeclarationList): Statement[] {
  const declares = isBlockScoped(list);
  return list.declarations.flatMap(({ name, initializer }) => {
    if (!initializer && !declares) return [];
    const value = initializer ? source.expression(initializer) : literal(UNDEFINED);
    return [assign(lowerBinding(source, name), value, declares)];
  });
}

function lowerForEach(source: Source, node: ts.ForOfStatement | ts.ForInStatement): Statement {
  const at = source.at(node);
  const { initializer } = node;
  const list = ts.isVariableDeclarationList(initializer) ? initializer : undefined;
  const name = list?.declarations[0]?.name;
  const subject = source.expression(node.expression);
  return {
    is: 'forEach',
    target: name ? lowerBinding(source, name) : lowerTarget(source, initializer as ts.Expression),
    declares: list !== undefined && isBlockScoped(list),
    iterable: ts.isForInStatement(node) ? callBuiltin('js.Object.keys', [subject], at) : subject,
    body: lowerStatement(source, node.statement),
    at,
  };
}

function lowerFor(source: Source, node: ts.ForStatement): Statement {
  const { initializer, condition, incrementor } = node;
  const setup: Statement[] = [];
  const counters: string[] = [];
  if (initializer && ts.isVariableDeclarationList(initializer)) {
    setup.push(...lowerVariables(source, initializer));
    counters.push(...initializer.declarations.flatMap(({ name }) => boundNames(name)));
  } else if (initializer) {
    setup.push(evaluate(source.expression(initializer)));
  }
  const loop: Statement = {
    is: 'while',
    test: condition ? source.expression(condition) : literal(boolValue(true)),
    body: lowerStatement(source, node.statement),
    update: incrementor ? [evaluate(source.expression(incrementor))] : [],
    counters,
    at: source.at(node),
  };
  return { is: 'block', body: [...setup, loop] };
}

/** A chain of `if`s, in which each case also holds those that it falls through to. */
function lowerSwitch(source: Source, node: ts.SwitchStatement): Statement {
  const at = source.at(node);
  const subject: Expression = { is: 'name', name: '%subject', at };
  const cases: { label: Expression; body: Statement[] }[] = [];
  let chain: Statement[] = [];
  let following: Statement[] = [];
  for (const clause of node.caseBlock.clauses.toReversed()) {
    const own = source.statements(clause.statements);
    const body = own.at(-1)?.is === 'break' ? own.slice(0, -1) : [...own, ...following];
    if (ts.isCaseClause(clause)) cases.push({ label: source.expression(clause.expression), body });
    else chain = body;
    following = body;
  }
  for (const { label, body } of cases) {
    chain = [{ is: 'if', test: operation('===', [subject, label], at), yes: body, no: chain }];
  }
  return { is: 'block', breakable: true, body: [declare('%subject', source.expression(node.expression)), ...chain] };
}

function lowerTry(source: Source, node: ts.TryStatement): Statement {
  const { tryBlock, catchClause, finallyBlock } = node;
  const at = source.at(node);
  const caught = catchClause?.variableDeclaration?.name;
  const binding = caught ? [assign(lowerBinding(source, caught), callBuiltin('js.Error', [], at), true)] : [];
  return {
    is: 'try',
    body: lowerStatement(source, tryBlock),
    handlers: catchClause ? [[{ is: 'block', body: [...binding, ...lowerStatement(source, catchClause.block)] }]] : [],
    cleanup: finallyBlock ? lowerStatement(source, finallyBlock) : [],
    at,
  };
}
