import { valueAt } from '../../mapping/combine.js';
import { isEmpty } from '../../mapping/input.js';
import { printableText } from '../../model/value.js';
import type { Subject } from './subject.js';

/** How an IaC tool made up a name. It narrows a look-up, and is never used as a name. */
export interface GeneratedName {
  readonly prefix: string;
  readonly suffix: RegExp;
}

const TERRAFORM_SUFFIX = /^[0-9a-f]{26}(\.fifo)?$/;
const PULUMI_SUFFIX = /^-?[0-9a-f]{7}(\.fifo)?$/;

/** The pattern of the subject's `name` fact, if its source leaves the name to Terraform or Pulumi. */
export function generatedName({ resource, source, kind }: Subject): GeneratedName | undefined {
  const { attributes, dialect, declaredType } = resource;
  if (dialect !== 'terraform' || !attributes || !kind.facts.name) return undefined;

  const declaresName = Object.entries(source.attributes).some(
    ([attribute, fact]) => fact === 'name' && !isEmpty(valueAt(attributes, attribute)),
  );
  if (declaresName) return undefined;

  const declaredPrefix = valueAt(attributes, source.namePrefix ?? 'name_prefix');
  if (!isEmpty(declaredPrefix)) {
    const prefix = printableText(declaredPrefix);
    return prefix === undefined ? undefined : { prefix, suffix: TERRAFORM_SUFFIX };
  }
  const isPulumi = declaredType !== undefined;
  const logicalName = (resource.urn ?? resource.address).split('::').at(-1) ?? resource.name;
  return isPulumi ? { prefix: logicalName, suffix: PULUMI_SUFFIX } : { prefix: 'terraform-', suffix: TERRAFORM_SUFFIX };
}

export function fitsGeneratedName(name: string, { prefix, suffix }: GeneratedName): boolean {
  return name.startsWith(prefix) && suffix.test(name.slice(prefix.length));
}
