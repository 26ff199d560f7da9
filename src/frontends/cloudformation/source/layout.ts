import { COLLECTION_STYLE, EVENT_ID, type Event, getScalarValue, parseEvents, SCALAR_STYLE } from 'js-yaml';
import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { Lines } from '../../../text/lines.js';
import { repairYaml } from './repair.js';

/** Where a node stands in a template's text, for editing it in place. */
export interface Layout {
  /** With its tag and anchor. An empty node is at -1. */
  readonly start: number;
  readonly end: number;
  /** Between braces or brackets. */
  readonly isFlow?: boolean;
  readonly members?: readonly Member[];
  readonly items?: readonly Layout[];
}

export interface Member {
  readonly name: string;
  readonly key: Layout;
  readonly value: Layout;
}

const EMPTY: Layout = { start: -1, end: -1 };
/** What may stand between a flow collection's last child and its closing bracket. */
const UNTIL_CLOSED = /(?:[\s,:]|#.*)*[\]}]/y;

/** `text` is known to parse. */
export function layoutOf(text: string): Layout {
  const errors: Parameters<typeof parseTree>[1] = [];
  const json = /^\s*[{/]/.test(text) ? parseTree(text, errors) : undefined;
  if (json && errors.length === 0) return jsonLayout(json);
  try {
    return new YamlLayout(text, (offset) => offset).next() ?? EMPTY;
  } catch {
    const repaired = repairYaml(text);
    return new YamlLayout(repaired, offsetsIn(text, repaired)).next() ?? EMPTY;
  }
}

function jsonLayout({ type, offset, length, children = [] }: JsonNode): Layout {
  const place = { start: offset, end: offset + length, isFlow: true };
  if (type !== 'object') return type === 'array' ? { ...place, items: children.map(jsonLayout) } : place;
  const members = children.flatMap(({ children: [key, value] = [] }) =>
    key && value ? { name: String(key.value), key: jsonLayout(key), value: jsonLayout(value) } : [],
  );
  return { ...place, members };
}

/** A repair changes only white space within lines, so a place is found again by what else precedes it on its line. */
function offsetsIn(text: string, repaired: string): (offset: number) => number {
  const [written, mended] = [text.split('\n'), repaired.split('\n')];
  const starts = [0];
  for (const line of written) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const lines = new Lines(repaired);
  return (offset) => {
    const index = lines.lineAt(offset) - 1;
    const before = mended[index]?.slice(0, lines.columnAt(offset) - 1) ?? '';
    const line = written[index] ?? '';
    let column = 0;
    for (let left = before.replace(/\s/g, '').length; left > 0; column++) if (/\S/.test(line.charAt(column))) left--;
    if (/\s$/.test(before)) while (/[ \t]/.test(line.charAt(column))) column++;
    return (starts[index] ?? 0) + column;
  };
}

/** The parser's events say where each scalar ends, and so where each collection does. */
class YamlLayout {
  readonly #events: readonly Event[];
  /** The first event starts the document. */
  #position = 1;
  #end = 0;

  constructor(
    private readonly text: string,
    private readonly toWritten: (offset: number) => number,
  ) {
    this.#events = parseEvents(text, { maxDepth: Number.MAX_SAFE_INTEGER });
  }

  /** Undefined at the end of a collection. */
  next(): Layout | undefined {
    const event = this.#events[this.#position++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    if (event.type === EVENT_ID.ALIAS) return this.#place([event.anchorStart - 1], event.anchorEnd);
    const properties = [event.tagStart, event.anchorStart - 1];
    if (event.type === EVENT_ID.SCALAR) {
      const quote = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED ? 1 : 0;
      const end = Math.max(event.valueEnd + quote, event.tagEnd, event.anchorEnd);
      return this.#place([...properties, event.valueStart - quote], end);
    }

    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    // In `[key: value]`, the mapping has no braces.
    const hasBrackets = isFlow && '[{'.includes(this.text.charAt(event.start));
    if (hasBrackets) this.#end = event.start + 1;
    const children = event.type === EVENT_ID.MAPPING ? { members: this.#members() } : { items: this.#items() };
    UNTIL_CLOSED.lastIndex = this.#end;
    const end = hasBrackets && UNTIL_CLOSED.test(this.text) ? UNTIL_CLOSED.lastIndex : this.#end;
    return { ...this.#place([...properties, event.start], end), isFlow, ...children };
  }

  #members(): Member[] {
    const members: Member[] = [];
    for (;;) {
      const event = this.#events[this.#position];
      const key = this.next();
      if (!key) return members;
      const name = event?.type === EVENT_ID.SCALAR ? getScalarValue(this.text, event) : '';
      members.push({ name, key, value: this.next() ?? EMPTY });
    }
  }

  #items(): Layout[] {
    const items: Layout[] = [];
    for (let item = this.next(); item; item = this.next()) items.push(item);
    return items;
  }

  #place(starts: readonly number[], end: number): Layout {
    const known = starts.filter((start) => start >= 0);
    if (known.length === 0) return EMPTY;
    this.#end = end;
    return { start: this.toWritten(Math.min(...known)), end: this.toWritten(end) };
  }
}
