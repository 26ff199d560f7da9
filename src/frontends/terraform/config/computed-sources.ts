import { posix } from 'node:path';
import { argumentOf, type Expression, leadingNames, literalText } from '../syntax/tree.js';
import { localFolder, sourceOf } from './loader.js';
import type { ModuleConfig } from './module.js';

const ANY_NAME = '\0';

export function hasComputedSource({ calls }: ModuleConfig): boolean {
  return [...calls.values()].some((call) => sourceOf(call) === undefined);
}

/** The folders that a module's computed sources could name under some variables, such as `./modules/${var.size}`. */
export function computedSourcePatterns(config: ModuleConfig): RegExp[] {
  const followed = new Set<Expression>();

  function textsOf(expression: Expression | undefined): string[] {
    if (!expression || followed.has(expression)) return [];
    followed.add(expression);
    switch (expression.is) {
      case 'literal':
        return [literalText(expression) ?? ''];
      case 'template':
        return [expression.parts.map((part) => literalText(part) ?? ANY_NAME).join('')];
      case 'conditional':
        return [expression.whenTrue, expression.whenFalse].flatMap(textsOf);
      case 'object':
        return expression.items.flatMap(([, value]) => textsOf(value));
      case 'access':
        return textsOf(expression.of);
      case 'reference': {
        const [kind, name = ''] = leadingNames(expression);
        const variable = kind === 'var' ? config.variables.get(name) : undefined;
        if (variable) return textsOf(argumentOf(variable.body, 'default'));
        return kind === 'local' ? textsOf(config.locals.get(name)?.expression) : [];
      }
      default:
        return [];
    }
  }

  return [...config.calls.values()]
    .filter((call) => sourceOf(call) === undefined)
    .flatMap((call) => textsOf(argumentOf(call.body, 'source')))
    .flatMap((text) => localFolder(config.directory, text) ?? [])
    .map((folder) => new RegExp(`^${posix.normalize(folder).split(ANY_NAME).map(escaped).join('[^/]+')}$`));
}

function escaped(text: string): string {
  return text.replace(/[^\w/]/g, '\\$&');
}
