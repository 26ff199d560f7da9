import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { contentsOf } from '../model/contents.js';
import { childrenOf, isScalar, stringValue, type Value } from '../model/value.js';
import { allOf, argument, type Cell, type Column, columnOf, expressOperand, type Place, shared } from './column.js';
import type { Words } from './names.js';
import { code, literal, type Node, STRING, text, toCel } from './node.js';
import { argsOf, PER_INSTANCE, type Tracer } from './origin.js';
import { holdsPlaceholder, MISSING } from './placeholder.js';

/** A text as constant stretches with a gap between each two. */
interface Outline {
  readonly stretches: readonly string[];
  readonly gaps: readonly (Cell & { readonly words: Words })[];
}

/**
 * A JSON document. It must come out as the same text, since some controllers compare it as text, so where
 * `json.marshal` would spell it differently the text is kept and only its values are replaced.
 */
export function expressJson(column: Column, place: Place): Node | undefined {
  const { draft } = place;

  function marshalled(): Node | undefined {
    const document = expressOperand(
      columnOf(column, place, (cell) => argument(cell, 0)),
      place,
      false,
    );
    const node = document && code(`json.marshal(${toCel(document)})`, STRING);
    return node && draft.reproduces(node, column) ? node : undefined;
  }

  const outlined = (): Node | undefined =>
    expressOutlines(
      allOf(column, (cell) => outlineOfJson(cell, place)),
      place,
    );
  const isComputed = column.every((cell) => isComputedWhole(argument(cell, 0), draft.tracerOf(cell.row.instance)));
  const [first, second] = isComputed ? [marshalled, outlined] : [outlined, marshalled];
  return draft.fields.attempt(first) ?? second();
}

/** A text of unknown making that is the same in every row, but for the siblings' identifiers in it. */
export function expressIdentifiersInText(column: Column, place: Place): Node | undefined {
  const outlines = allOf(column, ({ row, json }): Outline | undefined => {
    const pieces = typeof json === 'string' ? place.draft.siblingsOf(row.instance).cut(json) : [];
    if (pieces.length < 3 || pieces[1] === json) return undefined;
    const gap = (piece: string): Outline['gaps'][number] => {
      const fact = place.draft.siblingsOf(row.instance).identifiedBy(piece);
      const words = [fact?.member.slot.id ?? '', fact?.name ?? ''];
      return { row, json: piece, value: { ...stringValue(piece), from: PER_INSTANCE }, words };
    };
    return {
      stretches: pieces.filter((_, index) => index % 2 === 0),
      gaps: pieces.filter((_, index) => index % 2 === 1).map(gap),
    };
  });
  // With an identifier precomputed, the text might as well be.
  return expressOutlines(outlines, { ...place, mayLift: column.some(({ json }) => holdsPlaceholder(json)) });
}

function expressOutlines(outlines: readonly Outline[] | undefined, place: Place): Node | undefined {
  const [first] = outlines ?? [];
  if (!outlines || !first || !shared(outlines, ({ stretches }) => JSON.stringify(stretches))) return undefined;
  const gaps = allOf(first.gaps, ({ words }, index) =>
    expressOperand(
      allOf(outlines, (outline) => outline.gaps[index]),
      { ...place, words },
    ),
  );
  return gaps && text(first.stretches.flatMap((stretch, index) => [literal(stretch), gaps[index] ?? literal('')]));
}

function outlineOfJson(cell: Cell, { draft, words: place }: Place): Outline | undefined {
  const { row, json: source } = cell;
  const document = argument(cell, 0);
  const tracer = draft.tracerOf(row.instance);
  const tree = typeof source === 'string' && source !== MISSING ? parseTree(source) : undefined;
  if (typeof source !== 'string' || !tree || !document || isShapedByInput(tracer.origin(document), tracer)) {
    return undefined;
  }

  const stretches: string[] = [];
  const gaps: Outline['gaps'][number][] = [];
  let done = 0;

  const cutOut = (start: number, end: number, value: Value, name: string): void => {
    stretches.push(source.slice(done, start));
    gaps.push({ row, json: source.slice(start, end), value, words: [...place, name] });
    done = end;
  };

  const visit = (node: JsonNode, value: Value | undefined, name: string): void => {
    const [start, end] = [node.offset, node.offset + node.length];
    if (node.type === 'object' || node.type === 'array') {
      if (node !== tree && value && isComputedWhole(value, tracer)) {
        cutOut(start, end, { ...value, from: { op: 'call', operator: 'json', args: [value] } }, name);
        return;
      }
      for (const [key, child] of membersOf(node)) {
        const inner = value && (ownChild(value, key) ? tracer.child(value, key) : undefined);
        visit(child, inner && asWritten(inner), typeof key === 'string' ? key : name);
      }
      return;
    }
    const quote = node.type === 'string' ? 1 : 0;
    const written = source.slice(start + quote, end - quote);
    const namesSibling = draft.siblingsOf(row.instance).identifiersIn(written).length > 0;
    const isDerived = value !== undefined && contentsOf(value).derived && node.type !== 'null';
    if (isDerived || namesSibling) cutOut(start + quote, end - quote, isDerived ? value : stringValue(written), name);
  };

  visit(tree, document, '');
  return { stretches: [...stretches, source.slice(done)], gaps };
}

function membersOf({ type, children = [] }: JsonNode): [string | number, JsonNode][] {
  if (type === 'array') return children.map((child, index) => [index, child]);
  return children.flatMap(({ children: [key, child] = [] }) =>
    key && child ? [[key.value, child] as [string, JsonNode]] : [],
  );
}

function ownChild(value: Value, key: string | number): boolean {
  return (value.is === 'list') === (typeof key === 'number');
}

/** A document that was put together from blocks counts as derived as a whole, but its constants are still constants. */
function asWritten(value: Value): Value {
  const [container] = argsOf(value, 'get') ?? [];
  return isScalar(value) && argsOf(container, 'opaque') ? { ...value, from: undefined } : value;
}

/** An input, or the result of a merge or the like: its keys and length are not the module's to fix. */
function isComputedWhole(value: Value | undefined, tracer: Tracer): boolean {
  const origin = value && tracer.origin(value);
  return origin?.from?.op === 'input' || argsOf(origin, 'merge', 'append') !== undefined;
}

/** Its statements come from an input, so its text is the caller's and not the module's. */
function isShapedByInput(document: Value, tracer: Tracer): boolean {
  const holdsBlocks = (value: Value): boolean => [...childrenOf(value)].some((child) => child.is === 'map');
  return (argsOf(document, 'opaque') ?? []).some((read) => holdsBlocks(read) && tracer.inputsOf(read).length > 0);
}
