import { remembered } from '../../model/collections.js';
import type { Mention } from '../../model/estate.js';
import type { Span } from '../../model/span.js';
import type { ModuleConfig } from './config/module.js';
import type { ModuleInstance } from './module-instance.js';
import { referencesIn, referencesInBody } from './syntax/references.js';
import { type ExpressionOf, withoutResourcePrefix } from './syntax/tree.js';

interface Declaration {
  readonly at: Span;
  readonly references: readonly ExpressionOf<'reference'>[];
}

const idsByOutputOf = remembered((_: ModuleInstance) => new Map<string, readonly string[]>());

/** The outputs, locals and data sources that name resources. None is evaluated, so none can add an error. */
export function mentionsIn(module: ModuleInstance): Mention[] {
  const { address } = module.site;
  return [...declarationsOf(module.source.config)].flatMap(([name, declaration]) => {
    const resources = idsIn(declaration, module);
    if (resources.length === 0) return [];
    const unit = module.caller && module.id;
    return { address: unit ? `${address}.${name}` : name, unit, at: declaration.at, resources };
  });
}

const declarationsOf = remembered((config: ModuleConfig): ReadonlyMap<string, Declaration> => {
  const declarations = new Map<string, Declaration>();
  for (const [name, { at, expression }] of config.locals) {
    declarations.set(`local.${name}`, { at, references: referencesIn(expression) });
  }
  for (const [name, { at, body, type }] of config.resources) {
    if (type !== 'resource') declarations.set(name, { at, references: referencesInBody(body) });
  }
  for (const [name, { at, body }] of config.outputs) {
    declarations.set(`output.${name}`, { at, references: referencesInBody(body) });
  }
  return declarations;
});

function idsIn({ references }: Declaration, module: ModuleInstance): string[] {
  const ids = references.flatMap(({ name: first, steps }) => {
    const attributes = steps.flatMap((step) => (step.is === 'attribute' ? [step.name] : []));
    const [kind, name = '', output] = withoutResourcePrefix([first, ...attributes]);
    if (kind === 'module') return module.children(name)?.instances.flatMap((child) => idsBehind(child, output)) ?? [];
    return module.resources(`${kind}.${name}`)?.instances.map(({ id }) => id) ?? [];
  });
  return [...new Set(ids)];
}

/** The resources that one output of a module names, or that any does. */
function idsBehind(module: ModuleInstance, output: string | undefined): string[] {
  const { config } = module.source;
  const known = idsByOutputOf(module);
  const names = output !== undefined && config.outputs.has(output) ? [output] : [...config.outputs.keys()];
  return names.flatMap((name) => {
    const declaration = declarationsOf(config).get(`output.${name}`);
    const ids = known.get(name) ?? (declaration ? idsIn(declaration, module) : []);
    known.set(name, ids);
    return ids;
  });
}
