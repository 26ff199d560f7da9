import { printableText } from '../../../model/value.js';
import type { Declaration, Expansion, Gap } from '../source/declaration.js';
import { invalidTemplate } from '../source/problems.js';
import { field, functionOf, type Syntax } from '../source/syntax.js';
import type { Template } from '../source/template.js';
import { LOOP_PREFIX } from './loops.js';

/** Transforms that are either expanded here or change nothing that is read. */
const UNDERSTOOD = /^AWS::(Serverless-2016-10-31|LanguageExtensions|SecretsManager-[\d-]+)$/;

/** The resources of a template whose loops are expanded, and what keeps that list from being whole. */
export function expandResources(template: Template, resources: ReadonlyMap<string, Syntax>): Expansion {
  const declarations = new Map<string, Declaration>();
  const gaps: Gap[] = template.transforms
    .filter((name) => !UNDERSTOOD.test(name))
    .map((name) => ({
      what: `the macro ${name}`,
      at: field(template.body, 'Transform')?.at ?? template.at,
      reach: 'template',
    }));

  for (const [logicalId, body] of resources) {
    const at = body.at ?? template.at;
    if (logicalId === 'Fn::Transform' || logicalId.startsWith(LOOP_PREFIX)) {
      gaps.push({ what: logicalId, at, reach: logicalId === 'Fn::Transform' ? 'template' : 'resources' });
      continue;
    }
    const typeNode = field(body, 'Type');
    const directive = functionOf(typeNode)?.name ?? (field(body, 'Fn::Transform') && 'Fn::Transform');
    const type = printableText(typeNode) ?? directive;
    if (type === undefined) throw invalidTemplate(`gives the resource ${logicalId} no Type`, at);
    if (directive || type.endsWith('::MODULE')) {
      gaps.push({
        what: `${directive ?? type} in ${logicalId}`,
        at,
        reach: directive && type !== directive ? 'template' : 'resources',
      });
    }
    declarations.set(logicalId, { logicalId, type, at, body });
  }
  return { declarations, gaps };
}
