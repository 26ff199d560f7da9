import { readPackageJson } from '../../../package-files.js';

/** JSON does not tell a block from an object, or a reference from text, so the reader has to know. */
export interface JsonBlock {
  readonly labels: number;
  readonly blocks?: Readonly<Record<string, JsonBlock>>;
  /** Arguments whose strings are expressions rather than templates. */
  readonly expressions?: readonly string[];
  /** Its strings are plain text. */
  readonly literals?: boolean;
  /** A provider defines its arguments and nested blocks. */
  readonly ofProvider?: boolean;
  readonly isContent?: boolean;
}

const UNREAD: JsonBlock = { labels: 0, literals: true };
const BACKEND: JsonBlock = { ...UNREAD, blocks: { workspaces: UNREAD } };
/** For blocks that must be told apart whatever local name their provider has. */
const PLAIN: JsonBlock = { labels: 0 };
const NESTED: JsonBlock = { labels: 0, ofProvider: true };
const DYNAMIC: JsonBlock = {
  labels: 1,
  expressions: ['iterator'],
  blocks: { content: { ...NESTED, isContent: true } },
};
const RESOURCE: JsonBlock = {
  labels: 2,
  ofProvider: true,
  expressions: ['provider', 'depends_on'],
  blocks: {
    lifecycle: { labels: 0, expressions: ['ignore_changes'] },
    provisioner: { ...UNREAD, labels: 1 },
    connection: UNREAD,
  },
};

export const JSON_BLOCKS: JsonBlock = {
  labels: 0,
  blocks: {
    resource: RESOURCE,
    data: RESOURCE,
    ephemeral: RESOURCE,
    provider: { labels: 1, blocks: { default_tags: PLAIN, ignore_tags: PLAIN, assume_role: PLAIN }, ofProvider: true },
    variable: { labels: 1, literals: true, expressions: ['type'], blocks: { validation: { labels: 0 } } },
    locals: { labels: 0 },
    output: { labels: 1, expressions: ['type'] },
    module: { labels: 1, expressions: ['providers', 'depends_on'], blocks: { lifecycle: { labels: 0 } } },
    moved: { labels: 0, expressions: ['from', 'to'] },
    import: { labels: 0, expressions: ['to', 'provider'] },
    terraform: {
      ...UNREAD,
      blocks: { required_providers: UNREAD, cloud: BACKEND, backend: { ...BACKEND, labels: 1 } },
    },
    language: UNREAD,
    removed: { ...UNREAD, expressions: ['from'], blocks: { lifecycle: UNREAD } },
    check: { ...UNREAD, labels: 1 },
    action: { ...UNREAD, labels: 2 },
  },
};

const MAPS_EVERYWHERE = new Set(['for_each', 'tags', 'tags_all']);
let mapArguments: ReadonlySet<string> | undefined;

/** The kind of block that the property `name` stands for; undefined if it is an argument. */
export function nestedJsonBlock(
  parent: JsonBlock,
  path: readonly string[],
  name: string,
  holdsObjects: boolean,
): JsonBlock | undefined {
  if (parent.blocks && Object.hasOwn(parent.blocks, name)) return parent.blocks[name];
  if (!parent.ofProvider || !holdsObjects) return undefined;
  if (name === 'dynamic') return DYNAMIC;
  if (!/^aws(_|$)/.test(path[0] ?? '') || MAPS_EVERYWHERE.has(name)) return undefined;
  mapArguments ??= new Set(readPackageJson<string[]>('data/terraform-map-arguments.json'));
  return mapArguments.has([...path, name].join('.')) ? undefined : NESTED;
}
