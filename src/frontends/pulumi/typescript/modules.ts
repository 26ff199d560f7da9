import { ts } from 'ts-morph';
import { assign, declare, type Expression, evaluate, member, type Statement } from '../syntax.js';
import { boundNames } from './patterns.js';
import { hasModifier, isAssignment, type Source, visitAll } from './source.js';

const { SyntaxKind } = ts;

export function lowerImports(source: Source, tree: ts.SourceFile): Statement[] {
  return tree.statements.flatMap((node): Statement[] => {
    if (ts.isImportDeclaration(node)) return lowerImport(source, node);
    if (!ts.isImportEqualsDeclaration(node)) return [];
    const target = node.moduleReference;
    const value = ts.isExternalModuleReference(target) ? moduleOf(source, target.expression) : entity(source, target);
    return [declare(node.name.text, value)];
  });
}

function lowerImport(source: Source, { importClause, moduleSpecifier }: ts.ImportDeclaration): Statement[] {
  if (!importClause) return [evaluate(moduleOf(source, moduleSpecifier))];
  if (importClause.phaseModifier === SyntaxKind.TypeKeyword) return [];

  const { name, namedBindings } = importClause;
  const bind = (local: ts.Identifier, imported?: string): Statement =>
    declare(local.text, moduleOf(source, moduleSpecifier, imported));
  const statements = name ? [bind(name, 'default')] : [];
  if (!namedBindings) return statements;
  if (ts.isNamespaceImport(namedBindings)) return [...statements, bind(namedBindings.name)];
  const values = namedBindings.elements.filter((element) => !element.isTypeOnly);
  return [...statements, ...values.map((element) => bind(element.name, (element.propertyName ?? element.name).text))];
}

function moduleOf(source: Source, specifier: ts.Expression, name?: string): Expression {
  const module = ts.isStringLiteralLike(specifier) ? specifier.text : '';
  return { is: 'import', module, member: name, at: source.at(specifier) };
}

function entity(source: Source, name: ts.EntityName): Expression {
  if (ts.isIdentifier(name)) return source.expression(name);
  return member(entity(source, name.left), name.right.text, source.at(name));
}

/** Exports are copied once the module has run, so one that a function may assign later is unknown. */
export function lowerExports(source: Source, tree: ts.SourceFile): Statement[] {
  const changing = variablesThatFunctionsAssign(tree);
  const statements: Statement[] = [];

  for (const node of tree.statements) {
    const at = source.at(node);
    const publish = (name: string, value: Expression): void => {
      statements.push(assign(member({ is: 'name', name: 'exports', at }, name, at), value, false));
    };
    const local = (name: string): Expression =>
      changing.has(name)
        ? { is: 'unsupported', what: 'an export that a function assigns', mentions: [], hasCall: false, at }
        : { is: 'name', name, at };

    if (hasModifier(node, SyntaxKind.ExportKeyword)) {
      const isDefault = hasModifier(node, SyntaxKind.DefaultKeyword);
      for (const name of declaredNames(node)) publish(isDefault ? 'default' : name, local(name));
    }
    if (!ts.isExportDeclaration(node) || node.isTypeOnly) continue;
    const { exportClause, moduleSpecifier: from } = node;
    if (exportClause && ts.isNamedExports(exportClause)) {
      for (const { name, propertyName = name } of exportClause.elements) {
        publish(name.text, from ? moduleOf(source, from, propertyName.text) : local(propertyName.text));
      }
    } else if (from && exportClause) {
      publish(exportClause.name.text, moduleOf(source, from));
    } else if (from) {
      statements.push({ is: 'exportAll', module: moduleOf(source, from) });
    }
  }
  return statements;
}

function declaredNames(node: ts.Statement): string[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(({ name }) => boundNames(name));
  const isValue = ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isEnumDeclaration(node);
  return isValue ? [node.name?.text ?? 'default'] : [];
}

function variablesThatFunctionsAssign(tree: ts.SourceFile): Set<string> {
  const variables = tree.statements
    .filter((node) => ts.isVariableStatement(node) && !(node.declarationList.flags & ts.NodeFlags.Const))
    .flatMap(declaredNames);
  const assigned = new Set<string>();
  if (variables.length === 0) return assigned;

  visitAll(tree, (outer) => {
    if (!ts.isFunctionLike(outer)) return true;
    visitAll(outer, (node) => {
      const target = assignedBy(node);
      if (target && ts.isIdentifier(target) && variables.includes(target.text)) assigned.add(target.text);
    });
    return false;
  });
  return assigned;
}

function assignedBy(node: ts.Node): ts.Expression | undefined {
  if (ts.isPostfixUnaryExpression(node) || ts.isPrefixUnaryExpression(node)) {
    const counts = node.operator === SyntaxKind.PlusPlusToken || node.operator === SyntaxKind.MinusMinusToken;
    return counts ? node.operand : undefined;
  }
  return ts.isBinaryExpression(node) && isAssignment(node) ? node.left : undefined;
}
