import { remembered } from '../../../model/collections.js';
import { blocksOf, literalText } from '../syntax/tree.js';
import type { ModuleConfig } from './module.js';

// A provider is known by its source. Each module may call it by a local name of its own.

const sourcesIn = remembered((config: ModuleConfig) => {
  const sources = new Map<string, string>();
  for (const { body } of config.settings.flatMap((block) => blocksOf(block.body, 'required_providers'))) {
    for (const [name, { expression }] of body.attributes) {
      const entry = expression.is === 'object' ? expression.items : [];
      const source = literalText(entry.find(([key]) => literalText(key) === 'source')?.[1]);
      sources.set(name, withoutRegistry(source ?? name));
    }
  }
  return sources;
});

/** `amazon.west`, as the module calls it, is `hashicorp/aws.west` in every module. */
export function providerAddress(config: ModuleConfig, reference: string): string {
  const [name = '', ...alias] = reference.split('.');
  return [sourcesIn(config).get(name) ?? withoutRegistry(name), ...alias].join('.');
}

function withoutRegistry(source: string): string {
  const [type, namespace = 'hashicorp'] = source.toLowerCase().split('/').reverse();
  return `${namespace}/${type}`;
}
