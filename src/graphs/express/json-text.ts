import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { contentsOf } from '../../model/contents.js';
import { childrenOf, isScalar, stringValue, type Value } from '../../model/value.js';
import { code, type Expression, literal, STRING, text, toCel } from '../cel/expression.js';
import type { Words } from '../cel/names.js';
import { argsOf, type OriginTracer, PER_INSTANCE } from '../instances/origin.js';
import { holdsPlaceholder, MISSING } from '../instances/placeholder.js';
import { expressOperand, type Place, samplesOf } from './place.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';

/** A text as constant stretches with a gap between each two. */
interface Outline {
  readonly stretches: readonly string[];
  readonly gaps: readonly (Sample & { readonly words: Words })[];
}

/**
 * A JSON document. It must come out as the same text, since some controllers compare it as text, so where
 * `json.marshal` would spell it differently the text is kept and only its values are replaced.
 */
export function expressJson(samples: Samples, place: Place): Expression | undefined {
  const { builder } = place;

  function marshalled(): Expression | undefined {
    const document = expressOperand(
      samplesOf(samples, place, (sample) => argument(sample, 0)),
      place,
      false,
    );
    const expression = document && code(`json.marshal(${toCel(document)})`, STRING);
    return expression && builder.reproduces(expression, samples) ? expression : undefined;
  }

  const outlined = (): Expression | undefined =>
    expressOutlines(
      allOf(samples, (sample) => outlineOfJson(sample, place)),
      place,
    );
  const isComputed = samples.every((sample) =>
    isComputedWhole(argument(sample, 0), builder.tracerOf(sample.expansion.instance)),
  );
  const [first, second] = isComputed ? [marshalled, outlined] : [outlined, marshalled];
  return builder.fields.attempt(first) ?? second();
}

/** A text of unknown making that is the same in every sample, but for the siblings' identifiers in it. */
export function expressIdentifiersInText(samples: Samples, place: Place): Expression | undefined {
  const outlines = allOf(samples, ({ expansion, json }): Outline | undefined => {
    const pieces = typeof json === 'string' ? place.builder.siblingsOf(expansion.instance).cut(json) : [];
    if (pieces.length < 3 || pieces[1] === json) return undefined;
    const gap = (piece: string): Outline['gaps'][number] => {
      const fact = place.builder.siblingsOf(expansion.instance).identifiedBy(piece);
      const words = [fact?.member.slot.id ?? '', fact?.name ?? ''];
      return { expansion, json: piece, value: { ...stringValue(piece), from: PER_INSTANCE }, words };
    };
    return {
      stretches: pieces.filter((_, index) => index % 2 === 0),
      gaps: pieces.filter((_, index) => index % 2 === 1).map(gap),
    };
  });
  // With an identifier precomputed, the text might as well be.
  return expressOutlines(outlines, { ...place, mayPrecompute: samples.some(({ json }) => holdsPlaceholder(json)) });
}

function expressOutlines(outlines: readonly Outline[] | undefined, place: Place): Expression | undefined {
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

function outlineOfJson(sample: Sample, { builder, words: place }: Place): Outline | undefined {
  const { expansion, json: source } = sample;
  const document = argument(sample, 0);
  const tracer = builder.tracerOf(expansion.instance);
  const tree = typeof source === 'string' && source !== MISSING ? parseTree(source) : undefined;
  if (typeof source !== 'string' || !tree || !document || isShapedByInput(tracer.origin(document), tracer)) {
    return undefined;
  }

  const stretches: string[] = [];
  const gaps: Outline['gaps'][number][] = [];
  let done = 0;

  const cutOut = (start: number, end: number, value: Value, name: string): void => {
    stretches.push(source.slice(done, start));
    gaps.push({ expansion, json: source.slice(start, end), value, words: [...place, name] });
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
    const namesSibling = builder.siblingsOf(expansion.instance).identifiersIn(written).length > 0;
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
function isComputedWhole(value: Value | undefined, tracer: OriginTracer): boolean {
  const origin = value && tracer.origin(value);
  return origin?.from?.op === 'input' || argsOf(origin, 'merge', 'append') !== undefined;
}

/** Its statements come from an input, so its text is the caller's and not the module's. */
function isShapedByInput(document: Value, tracer: OriginTracer): boolean {
  const holdsBlocks = (value: Value): boolean => [...childrenOf(value)].some((child) => child.is === 'map');
  return (argsOf(document, 'opaque') ?? []).some((read) => holdsBlocks(read) && tracer.inputsOf(read).length > 0);
}
