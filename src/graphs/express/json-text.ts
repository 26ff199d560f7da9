import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { contentsOf } from '../../model/contents.js';
import { childrenOf, stringValue, type Value } from '../../model/value.js';
import { code, type Expression, literal, STRING, text, toCel, toTemplate } from '../cel/expression.js';
import type { Words } from '../cel/names.js';
import { type CauseFinder, only } from '../instances/causes.js';
import { argsOf, type OriginTracer, PER_INSTANCE } from '../instances/origin.js';
import { holdsPlaceholder, MISSING } from '../instances/placeholder.js';
import type { Rule } from '../schema/assumptions.js';
import { restrictInputs } from './functions.js';
import { expressOperand, type Place, samplesOf } from './place.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';

/** A text as constant stretches with a gap between each two. */
interface Outline {
  readonly stretches: readonly string[];
  readonly gaps: readonly (Sample & { readonly words: Words; readonly isQuoted?: boolean })[];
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
    isComputedWhole(argument(sample, 0), builder.tracerOf(sample.expansion)),
  );
  const [first, second] = isComputed ? [marshalled, outlined] : [outlined, marshalled];
  return builder.attempt(first) ?? second();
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
  for (const { expansion, value } of outlines ? samples : []) {
    const causes = place.builder.causesIn(expansion.instance).of(value);
    place.builder.assumeCauses(
      expansion.instance,
      only(causes, ({ is }) => is === 'input' || is === 'context'),
    );
  }
  // With an identifier precomputed, the text might as well be.
  return expressOutlines(outlines, { ...place, mayPrecompute: samples.some(({ json }) => holdsPlaceholder(json)) });
}

function expressOutlines(outlines: readonly Outline[] | undefined, place: Place): Expression | undefined {
  const [first] = outlines ?? [];
  if (!outlines || !first || !shared(outlines, ({ stretches }) => JSON.stringify(stretches))) return undefined;
  const gaps = allOf(first.gaps, ({ words, isQuoted }, index) => {
    const samples = allOf(outlines, (outline) => outline.gaps[index]);
    const gap = expressOperand(samples, { ...place, words });
    return gap && isQuoted ? escapedForJson(gap, place) : gap;
  });
  return gaps && text(first.stretches.flatMap((stretch, index) => [literal(stretch), gaps[index] ?? literal('')]));
}

const NEEDS_NO_ESCAPE: Rule = {
  cel: "self.matches('^[ !#-%(-;=?-Z^-~]*$')",
  meaning: 'ASCII with no quote, backslash, bracket or ampersand',
  accepts: (json) => /^[ !#-%(-;=?-Z^-~]*$/.test(String(json)),
};

/** Another instance's input must not end the string that it stands in. */
function escapedForJson(gap: Expression, place: Place): Expression {
  const { builder, slot } = place;
  const hasFreeKey = slot?.hasFreeKeys && builder.context.expander.pathsIn(toTemplate(gap)).has(slot.iterator ?? '');
  const isPlain = !hasFreeKey && !toCel(gap).includes('\\') && !toCel(gap).includes('json.marshal');
  if (
    gap.is === 'literal' ||
    builder.attempt(() => (isPlain && restrictInputs(gap, NEEDS_NO_ESCAPE, place)) || undefined)
  )
    return gap;
  const isPrecomputed = toCel(gap).includes('schema.spec.adopt.');
  return isPrecomputed ? gap : code(`cel.bind(m, json.marshal(${toCel(gap)}), m.substring(1, size(m) - 1))`, STRING);
}

function outlineOfJson(sample: Sample, { builder, words: place }: Place): Outline | undefined {
  const { expansion, json: source } = sample;
  const document = argument(sample, 0);
  const tracer = builder.tracerOf(expansion);
  const tree = typeof source === 'string' && source !== MISSING ? parseTree(source) : undefined;
  if (
    typeof source !== 'string' ||
    !tree ||
    !document ||
    isShapedByInput(tracer.origin(document), builder.causesIn(expansion.instance))
  ) {
    return undefined;
  }

  const stretches: string[] = [];
  const gaps: Outline['gaps'][number][] = [];
  let done = 0;

  const cutOut = (start: number, end: number, value: Value, name: string): void => {
    stretches.push(source.slice(done, start));
    gaps.push({
      expansion,
      json: source.slice(start, end),
      value,
      words: [...place, name],
      isQuoted: source[start - 1] === '"',
    });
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
        const inner = value && ownChild(value, key) ? builder.childOf(expansion, value, key) : undefined;
        // AWS's spelling of the document may have a list where the source has its item.
        if (!inner) builder.assume(expansion, value);
        visit(child, inner, typeof key === 'string' ? key : name);
      }
      builder.assume(expansion, value, 'shape');
      return;
    }
    const quote = node.type === 'string' ? 1 : 0;
    const written = source.slice(start + quote, end - quote);
    const namesSibling = builder.siblingsOf(expansion.instance).identifiersIn(written).length > 0;
    const isDerived = value !== undefined && contentsOf(value).derived && node.type !== 'null';
    if (!isDerived) builder.assume(expansion, value, node.type === 'null' ? 'shape' : 'value');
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

/** An input, or the result of a merge or the like: its keys and length are not the module's to fix. */
function isComputedWhole(value: Value | undefined, tracer: OriginTracer): boolean {
  const origin = value && tracer.origin(value);
  return origin?.from?.op === 'input' || argsOf(origin, 'merge', 'append') !== undefined;
}

/** Its statements come from an input, so its text is the caller's and not the module's. */
function isShapedByInput(document: Value, finder: CauseFinder): boolean {
  const holdsBlocks = (value: Value): boolean => [...childrenOf(value)].some((child) => child.is === 'map');
  const isGiven = (read: Value): boolean =>
    [...finder.of(read, 'shape').values()].some((cause) => cause.is === 'input' && !finder.isDormantCause(cause));
  return (argsOf(document, 'shaped', 'opaque') ?? []).some((read) => holdsBlocks(read) && isGiven(read));
}
