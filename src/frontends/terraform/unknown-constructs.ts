import { remembered } from '../../model/collections.js';
import { formatSpan, type Span } from '../../model/span.js';
import type { ModuleConfig } from './config/module.js';
import type { ModuleInstance } from './module-instance.js';
import type { DeploymentRun } from './run.js';
import { type Block, type Body, blocksOf } from './syntax/tree.js';

// What a newer Terraform or OpenTofu adds may decide what is deployed, as `enabled` does. A resource's own unknown
// arguments need no check here: the mapper reports whatever no rule claims.

interface Construct {
  /** A noun phrase: `the overlay block`. */
  readonly what: string;
  readonly at: Span;
  /** It stands at the top of its file. */
  readonly isBlock?: boolean;
}

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));

const LIFECYCLE = words(
  'action_trigger create_before_destroy destroy enabled ignore_changes postcondition precondition prevent_destroy ' +
    'replace_triggered_by',
);
const CALL = words('count depends_on for_each ignore_nested_deprecations lifecycle providers source version');
const VARIABLE = words('const default deprecated description ephemeral nullable sensitive type validation');
const OUTPUT = words('depends_on deprecated description ephemeral precondition sensitive type value');
const SETTINGS = words(
  'backend cloud encryption experiments language provider_meta required_providers required_version state_store',
);

const inLifecycle = remembered(({ body }: Block) =>
  blocksOf(body, 'lifecycle').flatMap((lifecycle) =>
    unknownIn(lifecycle.body, (name) => LIFECYCLE.has(name), 'lifecycle'),
  ),
);

/** The doubts that fall on a whole deployment, since a value can reach any of its resources. */
export function deploymentDoubts(modules: readonly ModuleInstance[], run: DeploymentRun): string[] {
  const configs = new Set(modules.map(({ source }) => source.config));
  return doubtsOf([...configs].flatMap(outsideResources), run);
}

/** Those that fall on one resource, from its own block and from the calls around it. */
export function resourceDoubts(block: Block, module: ModuleInstance): string[] {
  return doubtsOf([...inLifecycle(block), ...inCalls(module)], module.site.run);
}

const inCalls = remembered(({ caller, source }: ModuleInstance): Construct[] => {
  if (!caller) return [];
  const { block, module } = caller;
  const isKnown = (name: string): boolean => CALL.has(name) || source.config.variables.has(name);
  return [...unknownIn(block.body, isKnown, `module.${block.labels[0]}`), ...inLifecycle(block), ...inCalls(module)];
});

function outsideResources({ unknownBlocks, variables, outputs, settings, resources }: ModuleConfig): Construct[] {
  const check = (blocks: Iterable<Block>, known: ReadonlySet<string>): Construct[] =>
    [...blocks].flatMap(({ type, body }) => unknownIn(body, (name) => known.has(name), `a ${type} block`));
  return [
    ...unknownBlocks.map(({ type, at }) => ({ what: `the ${type} block`, at, isBlock: true })),
    ...check(variables.values(), VARIABLE),
    ...check(outputs.values(), OUTPUT),
    ...check(settings, SETTINGS),
    ...[...resources.values()].filter(({ type }) => type !== 'resource').flatMap(inLifecycle),
  ];
}

function unknownIn({ attributes, blocks }: Body, isKnown: (name: string) => boolean, owner: string): Construct[] {
  return [...attributes, ...blocks.map((block) => [block.type, block] as const)]
    .filter(([name]) => !isKnown(name))
    .map(([name, { at }]) => ({ what: `${name} in ${owner}`, at }));
}

function doubtsOf(constructs: readonly Construct[], run: DeploymentRun): string[] {
  return constructs.map(({ what, at, isBlock }) => {
    run.report({
      severity: 'warning',
      code: isBlock ? 'unknown-block' : 'unknown-construct',
      message: `The effect of ${what} is not known, so it was not read.`,
      remedy: 'If it is misspelt, correct it. Otherwise only discovery can show what is deployed.',
      at,
    });
    return `the effect of ${what} (${formatSpan(at)}) is not known`;
  });
}
