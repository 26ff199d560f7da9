import type { Node } from 'web-tree-sitter';
import { NULL } from '../../../model/value.js';
import { callBuiltin, declare, type Expression, evaluate, literal, type Statement } from '../syntax.js';
import { lowerDefinition } from './definitions.js';
import { lowerAssignment, lowerTarget } from './expressions.js';
import { childrenOf, lowerPart, part, type Source, unsupported } from './source.js';

export function lowerStatement(source: Source, node: Node): Statement[] {
  const at = source.at(node);
  switch (node.type) {
    case 'expression_statement':
      return childrenOf(node).map((child) => evaluate(source.expression(child)));
    case 'import_statement':
    case 'import_from_statement':
      return lowerImport(source, node);
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      return lowerDefinition(source, node);
    case 'return_statement':
      return [{ is: 'return', value: childrenOf(node).length > 0 ? lowerPart(source, node, 0) : literal(NULL) }];
    case 'if_statement':
      return lowerBranches(source, [node, ...node.childrenForFieldName('alternative')]);
    case 'for_statement':
    case 'while_statement':
      return [lowerLoop(source, node)];
    case 'break_statement':
      return [{ is: 'break' }];
    case 'continue_statement':
      return [{ is: 'continue' }];
    case 'raise_statement':
      return [{ is: 'throw', at }];
    case 'try_statement':
      return [lowerTry(source, node)];
    case 'with_statement':
      return lowerWith(source, node);
    case 'delete_statement':
      return [evaluate(lowerDelete(source, node))];
    case 'global_statement':
    case 'nonlocal_statement':
      for (const name of childrenOf(node)) source.outerNames.add(name.text);
      return [];
    case 'pass_statement':
    case 'assert_statement':
    case 'future_import_statement':
    case 'type_alias_statement':
      return [];
    default:
      return [evaluate(unsupported(source, node, 'this statement'))];
  }
}

function lowerImport(source: Source, node: Node): Statement[] {
  const at = source.at(node);
  const from = node.childForFieldName('module_name')?.text;
  if (from && childrenOf(node).some((child) => child.type === 'wildcard_import')) {
    return [{ is: 'importAll', module: { is: 'import', module: from, at } }];
  }
  return node.childrenForFieldName('name').flatMap((item) => {
    const name = (item.childForFieldName('name') ?? item).text;
    const alias = item.childForFieldName('alias')?.text;
    if (from) return [declare(alias ?? name, { is: 'import', module: from, member: name, at })];
    if (alias) return [declare(alias, { is: 'import', module: name, at })];
    const [head = name] = name.split('.');
    return [evaluate({ is: 'import', module: name, at }), declare(head, { is: 'import', module: head, at })];
  });
}

function lowerBranches(source: Source, [clause, ...rest]: readonly Node[]): Statement[] {
  if (!clause) return [];
  if (clause.type === 'else_clause') return source.block(part(source, clause, 'body'));
  const yes = source.block(part(source, clause, 'consequence'));
  return [{ is: 'if', test: lowerPart(source, clause, 'condition'), yes, no: lowerBranches(source, rest) }];
}

function lowerLoop(source: Source, node: Node): Statement {
  if (node.childForFieldName('alternative')) return evaluate(unsupported(source, node, 'a loop with an else clause'));
  const at = source.at(node);
  const body = source.block(part(source, node, 'body'));
  if (node.type === 'while_statement') {
    return { is: 'while', test: lowerPart(source, node, 'condition'), body, update: [], counters: [], at };
  }
  const target = lowerTarget(source, part(source, node, 'left'));
  return { is: 'forEach', target, declares: true, iterable: lowerPart(source, node, 'right'), body, at };
}

function lowerTry(source: Source, node: Node): Statement {
  const blocksOf = (type: string): Statement[][] =>
    childrenOf(node)
      .filter((clause) => clause.type === type)
      .map((clause) => source.block(part(source, clause, -1)));
  return {
    is: 'try',
    body: [...source.block(part(source, node, 'body')), ...blocksOf('else_clause').flat()],
    handlers: blocksOf('except_clause'),
    cleanup: blocksOf('finally_clause').flat(),
    at: source.at(node),
  };
}

function lowerWith(source: Source, node: Node): Statement[] {
  const opened = childrenOf(part(source, node, 0)).map((item) => {
    const value = part(source, item, 'value');
    if (value.type !== 'as_pattern') return source.expression(value);
    return lowerAssignment(source, part(source, part(source, value, 'alias'), 0), lowerPart(source, value, 0));
  });
  return [...opened.map(evaluate), ...source.block(part(source, node, 'body'))];
}

function lowerDelete(source: Source, node: Node): Expression {
  const target = lowerPart(source, node, 0);
  if (target.is !== 'access') return unsupported(source, node, 'this del statement');
  return callBuiltin('py.operator.delitem', [target.object, target.key], source.at(node));
}
