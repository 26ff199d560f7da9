import type { Node } from 'web-tree-sitter';
import type { InputType } from '../../../model/estate.js';
import {
  type Annotation,
  type ClassNode,
  callOf,
  declare,
  type Expression,
  type FunctionNode,
  type Parameter,
  type Statement,
  setterName,
} from '../syntax.js';
import { childrenOf, lowerPart, part, type Source, unsupported } from './source.js';

/** Decorators that are understood, or that change nothing of what a call returns. */
const PLAIN_DECORATORS = new Set(
  `staticmethod classmethod property cached_property dataclass input_type output_type getter
  abstractmethod override final unique`.split(/\s+/),
);
const RECORD_MARKS = /^(dataclass|input_type|output_type|NamedTuple|TypedDict|BaseModel)$/;
const SCALAR_TYPES = new Map<string, InputType>([
  ['str', { is: 'string' }],
  ['int', { is: 'number' }],
  ['float', { is: 'number' }],
  ['bool', { is: 'bool' }],
]);

export function lowerDefinition(source: Source, whole: Node): Statement[] {
  const node = whole.childForFieldName('definition') ?? whole;
  const decorators = childrenOf(whole).filter((child) => child.type === 'decorator');
  const labels = decorators.map(lastName);
  const name = part(source, node, 'name').text;
  if (labels.includes('overload')) return [];
  if (labels.includes('setter')) return [declare(setterName(name), lowerFunction(source, node, labels))];

  let value: Expression =
    node.type === 'class_definition' ? lowerClass(source, node, labels) : lowerFunction(source, node, labels);
  for (const decorator of decorators.toReversed()) {
    if (PLAIN_DECORATORS.has(lastName(decorator))) continue;
    value = callOf(lowerPart(source, decorator, 0), [value], source.at(decorator));
  }
  return [declare(name, value)];
}

/** `c` of `@a.b.c(d)`. */
function lastName(node: Node): string {
  return /(\w+)\s*(?:\(|#|$)/.exec(node.text)?.[1] ?? '';
}

function lowerFunction(source: Source, node: Node, decorators: readonly string[]): FunctionNode {
  const parameters = lowerParameters(source, part(source, node, 'parameters'));
  const block = part(source, node, 'body');
  const enclosing = source.outerNames;
  source.outerNames = new Set();
  const body: Statement[] =
    block.descendantsOfType('yield').length > 0
      ? [{ is: 'return', value: unsupported(source, block, 'a generator') }]
      : source.block(block);
  source.outerNames = enclosing;

  let receives: FunctionNode['receives'] = 'self';
  if (decorators.includes('staticmethod')) receives = 'nothing';
  if (decorators.includes('classmethod')) receives = 'class';
  return { is: 'function', parameters, body, receives, isGetter: decorators.some((name) => name.endsWith('property')) };
}

export function lowerParameters(source: Source, list: Node | null): Parameter[] {
  const nodes = list ? childrenOf(list).filter((node) => !node.type.endsWith('_separator')) : [];
  return nodes.map((node) => {
    const named = node.type.endsWith('_parameter') ? part(source, node, 0) : node;
    const fallback = node.childForFieldName('value');
    return {
      target: { is: 'name', name: named.text.replace(/^\*+\s*/, '') },
      fallback: fallback ? source.expression(fallback) : undefined,
      isRest: named.type === 'list_splat_pattern',
      collectsKeywords: named.type === 'dictionary_splat_pattern',
      type: annotationOf(node),
    };
  });
}

function lowerClass(source: Source, node: Node, decorators: readonly string[]): ClassNode {
  const list = node.childForFieldName('superclasses');
  const bases = list ? childrenOf(list).filter((base) => base.type !== 'keyword_argument') : [];
  const block = part(source, node, 'body');
  const isRecord = [...decorators, ...bases.map(lastName)].some((name) => RECORD_MARKS.test(name));
  return {
    is: 'class',
    name: part(source, node, 'name').text,
    bases: bases.map(source.expression),
    fields: [],
    body: source.block(block),
    record: isRecord ? annotatedFields(source, block) : undefined,
    at: source.at(node),
  };
}

function annotatedFields(source: Source, block: Node): Parameter[] {
  const assignments = childrenOf(block).flatMap((statement) => statement.firstNamedChild ?? []);
  return assignments
    .filter((node) => node.type === 'assignment' && node.childForFieldName('type'))
    .map((node) => {
      const fallback = node.childForFieldName('right');
      return {
        target: { is: 'name', name: part(source, node, 'left').text },
        fallback: fallback ? source.expression(fallback) : undefined,
        type: annotationOf(node),
      };
    });
}

function annotationOf(node: Node): Annotation | undefined {
  const written = node.childForFieldName('type')?.text.replace(/[\s"']|\w+\.|\|\s*None/g, '');
  if (written === undefined) return undefined;
  return /^[A-Z]\w*$/.test(written) ? written : inputType(written);
}

function inputType(written: string): InputType {
  const [, outer = '', inner = ''] = /^(\w+)\[(.*)\]$/.exec(written) ?? [];
  if (/^(Optional|Input|Output|NotRequired)$/.test(outer)) return inputType(inner);
  if (/^(list|List|Sequence)$/.test(outer)) return { is: 'list', of: inputType(inner) };
  if (/^(dict|Dict|Mapping)$/.test(outer)) return { is: 'map', of: inputType(inner.replace(/^\w+,/, '')) };
  return SCALAR_TYPES.get(written) ?? { is: 'any' };
}
