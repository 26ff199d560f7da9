import { valueAt } from '../../mapping/combine.js';
import { spellingOf } from '../../mapping/dialects.js';
import { isEmpty } from '../../mapping/input.js';
import type { GeneratedName } from '../../model/estate.js';
import { printableText } from '../../model/value.js';
import type { Subject } from './subject.js';

/** The pattern of the subject's `name` fact, if its source leaves the name to the IaC tool. */
export function generatedName({ resource, source, kind }: Subject): GeneratedName | undefined {
  const { attributes, naming } = resource;
  if (!naming || !attributes || !source || !kind.facts.name) return undefined;

  const declaresName = Object.entries(source.attributes).some(
    ([attribute, fact]) => fact === 'name' && !isEmpty(valueAt(attributes, attribute)),
  );
  if (declaresName) return undefined;

  const attribute = source.namePrefix ?? spellingOf(resource).namePrefix;
  const declaredPrefix = attribute === undefined ? undefined : valueAt(attributes, attribute);
  if (isEmpty(declaredPrefix)) return naming.unnamed;
  const prefix = printableText(declaredPrefix);
  return prefix === undefined ? undefined : { prefix, suffix: naming.suffixAfterPrefix };
}

export function fitsGeneratedName(name: string, { prefix, suffix }: GeneratedName): boolean {
  return name.startsWith(prefix) && suffix.test(name.slice(prefix.length));
}
