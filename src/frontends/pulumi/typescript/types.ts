import { ts } from 'ts-morph';
import type { InputType } from '../../../model/estate.js';
import type { Annotation } from '../syntax.js';

const ANY: InputType = { is: 'any' };
const TRANSPARENT = new Set(['Input', 'Output', 'Promise', 'Readonly', 'Partial', 'Required']);

export function declaredTypes(tree: ts.SourceFile): Map<string, InputType> {
  const types = new Map<string, InputType>();
  for (const node of tree.statements) {
    if (ts.isInterfaceDeclaration(node)) types.set(node.name.text, objectType(node.members));
    if (ts.isTypeAliasDeclaration(node)) types.set(node.name.text, inputType(node.type));
  }
  return types;
}

export function annotationOf(node: ts.TypeNode | undefined): Annotation {
  const isNamed = node && ts.isTypeReferenceNode(node) && !node.typeArguments;
  return isNamed ? lastName(node.typeName) : inputType(node);
}

function inputType(node: ts.TypeNode | undefined): InputType {
  if (!node) return ANY;
  if (node.kind === ts.SyntaxKind.StringKeyword) return { is: 'string' };
  if (node.kind === ts.SyntaxKind.NumberKeyword) return { is: 'number' };
  if (node.kind === ts.SyntaxKind.BooleanKeyword) return { is: 'bool' };
  if (ts.isArrayTypeNode(node)) return { is: 'list', of: inputType(node.elementType) };
  if (ts.isTypeLiteralNode(node)) return objectType(node.members);
  if (ts.isUnionTypeNode(node)) {
    const present = node.types.filter((type) => type.kind !== ts.SyntaxKind.UndefinedKeyword);
    return present.length === 1 ? inputType(present[0]) : ANY;
  }
  if (!ts.isTypeReferenceNode(node)) return ANY;

  const name = lastName(node.typeName);
  const argument = inputType(node.typeArguments?.at(-1));
  if (name === 'Array' || name === 'ReadonlyArray') return { is: 'list', of: argument };
  if (name === 'Record') return { is: 'map', of: argument };
  return TRANSPARENT.has(name) ? argument : ANY;
}

function objectType(members: readonly ts.TypeElement[]): InputType {
  const index = members.find(ts.isIndexSignatureDeclaration);
  if (index) return { is: 'map', of: inputType(index.type) };

  const fields = new Map<string, InputType>();
  for (const { name, type } of members.filter(ts.isPropertySignature)) {
    if (!ts.isComputedPropertyName(name)) fields.set(name.text, inputType(type));
  }
  return { is: 'object', fields };
}

function lastName(name: ts.EntityName): string {
  return ts.isIdentifier(name) ? name.text : name.right.text;
}
