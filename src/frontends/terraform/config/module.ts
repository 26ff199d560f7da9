import { InputError } from '../../../model/diagnostic.js';
import { formatSpan, type Span } from '../../../model/span.js';
import {
  type Attribute,
  argumentOf,
  type Block,
  type Body,
  blocksOf,
  leadingNames,
  literalText,
} from '../syntax/tree.js';

/** The declarations of one folder, with its override files applied. */
export interface ModuleConfig {
  readonly directory: string;
  readonly variables: ReadonlyMap<string, Block>;
  readonly locals: ReadonlyMap<string, Attribute>;
  readonly outputs: ReadonlyMap<string, Block>;
  /** By address: `aws_vpc.main`, `data.aws_region.here`, `ephemeral.random_password.db`. */
  readonly resources: ReadonlyMap<string, Block>;
  readonly calls: ReadonlyMap<string, Block>;
  /** By `aws` or `aws.alias`. */
  readonly providers: ReadonlyMap<string, Block>;
  /** The `terraform` blocks, those of override files last. */
  readonly settings: readonly Block[];
  readonly moves: readonly Block[];
  readonly removals: readonly Block[];
  readonly imports: readonly Block[];
  /** Blocks of a type that neither Terraform nor OpenTofu has. */
  readonly unknownBlocks: readonly Block[];
}

const LABEL_COUNTS = new Map([
  ['resource', 2],
  ['data', 2],
  ['ephemeral', 2],
  ['variable', 1],
  ['output', 1],
  ['module', 1],
  ['provider', 1],
]);
const OTHER_BLOCKS = new Set(['terraform', 'locals', 'moved', 'import', 'removed', 'check', 'action', 'language']);

export function buildModule(directory: string, primaries: readonly Body[], overrides: readonly Body[]): ModuleConfig {
  const tables = new Map<string, Map<string, Block>>();
  const locals = new Map<string, Attribute>();

  function table(type: string): Map<string, Block> {
    const name = LABEL_COUNTS.get(type) === 2 ? 'resource' : type;
    const found = tables.get(name) ?? new Map<string, Block>();
    tables.set(name, found);
    return found;
  }

  function add(block: Block, isOverride: boolean): void {
    for (const [name, attribute] of block.type === 'locals' ? block.body.attributes : []) {
      checkDeclaration(`local.${name}`, attribute.at, locals.get(name)?.at, isOverride);
      locals.set(name, attribute);
    }
    if (!LABEL_COUNTS.has(block.type)) return;
    const key = keyOf(block);
    const earlier = table(block.type).get(key);
    // An override file may configure a provider that was only implied.
    if (earlier || block.type !== 'provider') checkDeclaration(key, block.at, earlier?.at, isOverride);
    table(block.type).set(key, earlier ? { ...earlier, body: overridden(earlier.body, block.body) } : block);
  }

  for (const body of [...primaries, ...overrides]) {
    for (const [name, { at }] of body.attributes) throw invalid(`The argument ${name} is outside any block.`, at);
  }
  const blocks = primaries.flatMap((body) => body.blocks);
  for (const block of blocks) add(block, false);
  for (const block of overrides.flatMap((body) => body.blocks)) add(block, true);

  return {
    directory,
    variables: table('variable'),
    locals,
    outputs: table('output'),
    resources: table('resource'),
    calls: table('module'),
    providers: table('provider'),
    settings: [...primaries, ...overrides].flatMap((body) => blocksOf(body, 'terraform')),
    moves: blocks.filter((block) => block.type === 'moved'),
    removals: blocks.filter((block) => block.type === 'removed'),
    imports: blocks.filter((block) => block.type === 'import'),
    unknownBlocks: blocks.filter(({ type }) => !LABEL_COUNTS.has(type) && !OTHER_BLOCKS.has(type)),
  };
}

/** The name that a nested block has in its resource, whether it is written out or dynamic. */
export function nestedName({ type, labels }: Block): string {
  return type === 'dynamic' ? (labels[0] ?? type) : type;
}

export function isFlagSet(block: Block, name: string, expected = true): boolean {
  const flag = argumentOf(block.body, name);
  return flag?.is === 'literal' && 'value' in flag.value && String(flag.value.value) === String(expected);
}

function keyOf({ type, labels, body, at }: Block): string {
  const count = LABEL_COUNTS.get(type);
  if (labels.length !== count) throw invalid(`A ${type} block takes ${count === 1 ? 'one label' : 'two labels'}.`, at);
  if (type === 'provider') {
    const alias = argumentOf(body, 'alias');
    return [...labels, ...(literalText(alias) ? leadingNames(alias) : [])].join('.');
  }
  return (type === 'data' || type === 'ephemeral' ? [type, ...labels] : labels).join('.');
}

function checkDeclaration(name: string, at: Span, earlier: Span | undefined, isOverride: boolean): void {
  if (isOverride && !earlier) throw invalid(`${name} is overridden but never declared.`, at);
  if (!isOverride && earlier) throw invalid(`${name} is already declared at ${formatSpan(earlier)}.`, at);
}

/** Arguments are replaced one by one and nested blocks by type, except `lifecycle`, which is merged. */
function overridden(base: Body, override: Body): Body {
  const replaced = new Set([...override.blocks.map(nestedName), ...override.attributes.keys()]);
  const lifecycle = base.blocks.find((block) => block.type === 'lifecycle');
  const replacements = override.blocks.map((block) =>
    lifecycle && block.type === 'lifecycle' ? { ...block, body: overridden(lifecycle.body, block.body) } : block,
  );
  return {
    attributes: new Map([...[...base.attributes].filter(([name]) => !replaced.has(name)), ...override.attributes]),
    blocks: [...base.blocks.filter((block) => !replaced.has(nestedName(block))), ...replacements],
  };
}

function invalid(message: string, at: Span): InputError {
  return new InputError({ code: 'invalid-block', message, remedy: 'Correct it; `terraform validate` says more.', at });
}
