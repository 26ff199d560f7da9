import { ts } from 'ts-morph';
import {
  assign,
  type ClassNode,
  declare,
  type FunctionNode,
  literal,
  member,
  type Parameter,
  type Statement,
  setterName,
  UNDEFINED,
} from '../syntax.js';
import { boundNames, lowerBinding } from './patterns.js';
import { hasModifier, type Source, unsupported, visitAll } from './source.js';
import { annotationOf } from './types.js';

export function lowerFunction(source: Source, node: ts.FunctionLikeDeclaration): FunctionNode {
  const declared = node.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this');
  const parameters = declared.map(
    (parameter): Parameter => ({
      target: lowerBinding(source, parameter.name),
      fallback: parameter.initializer && source.expression(parameter.initializer),
      isRest: parameter.dotDotDotToken !== undefined,
      type: annotationOf(parameter.type),
    }),
  );
  return {
    is: 'function',
    parameters,
    body: lowerBody(source, node),
    receives: ts.isArrowFunction(node) ? 'nothing' : 'this',
    isGetter: ts.isGetAccessor(node),
  };
}

function lowerBody(source: Source, { body, asteriskToken }: ts.FunctionLikeDeclaration): Statement[] {
  if (!body) return [];
  if (asteriskToken) return [{ is: 'return', value: unsupported(source, body, 'a generator') }];
  if (!ts.isBlock(body)) return [{ is: 'return', value: source.expression(body) }];
  return [...hoistedVariables(body), ...source.statements(body.statements)];
}

/** A `var` belongs to its function, wherever it is declared. */
export function hoistedVariables(body: ts.Node): Statement[] {
  const names: string[] = [];
  visitAll(body, (node) => {
    if (ts.isVariableDeclarationList(node) && !isBlockScoped(node)) {
      names.push(...node.declarations.flatMap(({ name }) => boundNames(name)));
    }
    return !ts.isFunctionLike(node) && !ts.isExpression(node);
  });
  return names.map((name) => declare(name, literal(UNDEFINED)));
}

export function isBlockScoped(list: ts.VariableDeclarationList): boolean {
  return (list.flags & ts.NodeFlags.BlockScoped) !== 0;
}

export function lowerClass(source: Source, node: ts.ClassLikeDeclaration): ClassNode {
  const at = source.at(node);
  const className = node.name?.text ?? 'Component';
  const self = { is: 'name', name: 'this', at } as const;
  const initialiser = node.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);
  const fields: Statement[] = [];
  const body: Statement[] = [];

  for (const { name, modifiers } of initialiser?.parameters ?? []) {
    if (modifiers?.length && ts.isIdentifier(name)) {
      fields.push(assign(member(self, name.text, at), source.expression(name), false));
    }
  }
  for (const element of node.members) {
    if (ts.isClassStaticBlockDeclaration(element)) {
      const bindThis = declare('this', { is: 'name', name: className, at });
      body.push({ is: 'block', body: [bindThis, ...source.statements(element.body.statements)] });
    }
    if (!element.name || ts.isComputedPropertyName(element.name)) continue;
    const name = element.name.text;
    if (ts.isPropertyDeclaration(element) && element.initializer) {
      const value = source.expression(element.initializer);
      if (hasModifier(element, ts.SyntaxKind.StaticKeyword)) body.push(declare(name, value));
      else fields.push(assign(member(self, name, at), value, false));
    } else if ((ts.isMethodDeclaration(element) || ts.isGetAccessor(element)) && element.body) {
      body.unshift(declare(name, source.function(element)));
    } else if (ts.isSetAccessor(element)) {
      body.unshift(declare(setterName(name), source.function(element)));
    }
  }

  const extended = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  return {
    is: 'class',
    name: className,
    bases: extended?.types.map((base) => source.expression(base)) ?? [],
    initialiser: initialiser && source.function(initialiser),
    fields,
    body,
    at,
  };
}
