import {
  boolYaml11Tag,
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  intYaml11Tag,
  mergeTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import { isJsonObject, type Json } from '../model/json.js';
import { LIMITS } from '../model/limits.js';

/** Kubernetes reads YAML 1.1, where a bare `yes` or `1_000` is not a string. */
const SCHEMA = CORE_SCHEMA.withTags(boolYaml11Tag, intYaml11Tag, mergeTag);

interface YamlDocument {
  readonly json: Json;
  readonly line: number;
  /** Tags such as `!Ref`, which plain data does not keep. */
  readonly tags: readonly string[];
}

export class YamlFault extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

export function readYaml(text: string): YamlDocument[] {
  try {
    const events = parseEvents(text, { maxDepth: LIMITS.syntaxDepth });
    const outlines = takeOutlines(events, text);
    const documents = constructFromEvents(events, { source: text, schema: SCHEMA }) as Json[];
    if (events.some(({ type }) => type === EVENT_ID.ALIAS)) refuseRunawayAliases(documents);
    return documents.map((json, index) => ({ json, line: 1, tags: [], ...outlines[index] }));
  } catch (error) {
    throw error instanceof YAMLException ? new YamlFault(error.reason, (error.mark?.line ?? 0) + 1) : error;
  }
}

/** Finds where each document starts, and takes the local tags off its nodes so that the rest can be read. */
function takeOutlines(events: readonly Event[], text: string): { line?: number; tags: string[] }[] {
  const outlines: { line?: number; tags: string[] }[] = [];
  let line = 1;
  let counted = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) outlines.push({ tags: [] });
    const outline = outlines.at(-1);
    if (!outline || !('tagStart' in event)) continue;

    if (outline.line === undefined && 'start' in event) {
      line += text.slice(counted, event.start).split('\n').length - 1;
      counted = event.start;
      outline.line = line;
    }
    const tag = event.tagStart < 0 ? '' : text.slice(event.tagStart, event.tagEnd);
    if (/^![^!]/.test(tag)) {
      outline.tags.push(tag);
      Object.assign(event, { tagStart: -1, tagEnd: -1 });
    }
  }
  return outlines;
}

/** A few aliases can stand for billions of nodes, or for a cycle. */
function refuseRunawayAliases(documents: readonly Json[]): void {
  let nodes = 0;
  function walk(json: Json | undefined, depth: number): void {
    nodes += 1;
    if (nodes > LIMITS.collectionItems || depth > LIMITS.syntaxDepth) {
      throw new YamlFault('its aliases expand beyond the limit', 1);
    }
    if (Array.isArray(json) || isJsonObject(json)) for (const child of Object.values(json)) walk(child, depth + 1);
  }
  walk(documents, 0);
}
