import { EvaluationError } from '../../eval/call.js';
import type { ModuleConfig } from '../../frontends/terraform/config/module.js';
import { expressionsIn } from '../../frontends/terraform/syntax/references.js';
import { type Body, type Expression, leadingNames } from '../../frontends/terraform/syntax/tree.js';
import { printableText, type Value } from '../../model/value.js';

export interface WorkspacesInCode {
  readonly readsWorkspace: boolean;
  readonly names: readonly string[];
}

/** Evaluates in the root, with no workspace given. Undefined if the root cannot be evaluated. */
export type Evaluator = (expression: Expression) => Value | EvaluationError | undefined;

/**
 * The workspaces that a root's code provides for. A map that is indexed by the workspace must have a key for each, so
 * those keys are the answer. Failing that, it is the names that the workspace is compared with or looked up by.
 */
export function workspacesInCode(config: ModuleConfig, evaluate: Evaluator): WorkspacesInCode {
  const blocks = [config.resources, config.calls, config.providers, config.outputs].flatMap((all) => [...all.values()]);
  const written = [...config.locals.values()].map(({ expression }) => expression);
  const all = [...written, ...blocks.flatMap(({ body }) => argumentsIn(body))].flatMap(expressionsIn);
  if (!all.some(isWorkspace)) return { readsWorkspace: false, names: [] };

  function known(expression: Expression | undefined): Value | undefined {
    const value = expression && evaluate(expression);
    return value instanceof EvaluationError || value?.secret ? undefined : value;
  }

  /** If the expression is the workspace's name without a prefix, that prefix. */
  function prefixOf(expression: Expression | undefined, trail: readonly string[] = []): string | undefined {
    if (!expression) return undefined;
    if (isWorkspace(expression)) return '';
    if (expression.is === 'template' && expression.parts.length === 1) return prefixOf(expression.parts[0], trail);
    if (expression.is === 'reference') {
      const [scope, name = ''] = leadingNames(expression);
      const isLocal = scope === 'local' && expression.steps.length === 1 && !trail.includes(name);
      return isLocal ? prefixOf(config.locals.get(name)?.expression, [...trail, name]) : undefined;
    }
    if (expression.is !== 'call' || !['trimprefix', 'substr'].includes(expression.name)) return undefined;
    const [whole, cut] = expression.args;
    const outer = prefixOf(whole, trail);
    if (outer === undefined) return undefined;
    const measured = cut?.is === 'call' && cut.name === 'length' ? cut.args[0] : undefined;
    const inner = printableText(known(expression.name === 'trimprefix' ? cut : measured));
    return inner === undefined ? undefined : outer + inner;
  }

  /** `read` is called only if `subject` is the workspace, since it evaluates. */
  function namesBy(subject: Expression | undefined, read: () => readonly string[]): string[] {
    const prefix = prefixOf(subject);
    return prefix === undefined ? [] : read().map((name) => prefix + name);
  }

  function keysOf(expression: Expression | undefined): string[] {
    const value = known(expression);
    return value?.is === 'map' ? [...value.entries.keys()] : [];
  }

  function textsOf(expression: Expression | undefined): string[] {
    const value = known(expression);
    const items = value?.is === 'list' ? value.items : [value];
    return items.flatMap((item) => (item?.is === 'string' ? (printableText(item) ?? []) : []));
  }

  function indexedBy(node: Expression): string[] {
    if (node.is !== 'reference' && node.is !== 'access') return [];
    return node.steps.flatMap((step, index) =>
      step.is === 'index' ? namesBy(step.key, () => keysOf({ ...node, steps: node.steps.slice(0, index) })) : [],
    );
  }

  function comparedIn(node: Expression): string[] {
    if (node.is === 'binary' && (node.operator === '==' || node.operator === '!=')) {
      const { left, right } = node;
      return [...namesBy(left, () => textsOf(right)), ...namesBy(right, () => textsOf(left))];
    }
    if (node.is !== 'call') return [];
    const [collection, key] = node.args;
    if (node.name === 'lookup') return namesBy(key, () => keysOf(collection));
    return node.name === 'contains' ? namesBy(key, () => textsOf(collection)) : [];
  }

  const keys = all.flatMap(indexedBy);
  return { readsWorkspace: true, names: [...new Set(keys.length > 0 ? keys : all.flatMap(comparedIn))] };
}

function isWorkspace(expression: Expression): boolean {
  return expression.is === 'reference' && leadingNames(expression).join('.') === 'terraform.workspace';
}

function argumentsIn({ attributes, blocks }: Body): Expression[] {
  const own = Array.from(attributes.values(), ({ expression }) => expression);
  return [...own, ...blocks.flatMap(({ body }) => argumentsIn(body))];
}
