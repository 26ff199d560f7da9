import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadAwsServiceSpecSync } from '@aws-cdk/aws-service-spec';
import { beforeAll, expect, test } from 'vitest';
import { KINDS } from '../../../src/kinds/index.js';
import { spellingOf } from '../../../src/mapping/dialects.js';
import { parentAttributes } from '../../../src/mapping/kind.js';
import { terraform } from '../support/index.js';
import { LEFTOVERS } from './leftovers.js';
import { absentAttributes, coverageOf, sampleAt } from './samples.js';

const TERRAFORM_COMMON = spellingOf({ dialect: 'terraform' }).common;
const EMBEDDINGS = new Map(
  KINDS.flatMap(({ cloudformation }) => cloudformation.sources).map(({ type, embeddedIn }) => [type, embeddedIn?.[0]]),
);
const cloudFormation = loadAwsServiceSpecSync();

let providerTypes = {};
beforeAll(async () => {
  const folder = mkdtempSync(path.join(process.env.ACK_LAB_RUN, 'schema-'));
  writeFileSync(path.join(folder, 'main.tf'), 'provider "aws" {}');
  await terraform(folder, 'init');
  const { provider_schemas } = JSON.parse(await terraform(folder, 'providers', 'schema', '-json'));
  providerTypes = Object.values(provider_schemas)[0].resource_schemas;
});

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object ?? {}).map(([name, value]) => [name, change(value)]));
}

function typeSample(type) {
  if (!Array.isArray(type)) return '';
  const [kind, inner] = type;
  if (kind === 'object') return mapValues(inner, typeSample);
  return kind === 'map' ? { '*': typeSample(inner) } : typeSample(inner);
}

function blockSample({ attributes = {}, block_types }, writableOnly: boolean) {
  const wanted = Object.entries(attributes).filter(([, one]) => !writableOnly || one.optional || one.required);
  return {
    ...mapValues(Object.fromEntries(wanted), ({ type, nested_type }) =>
      nested_type ? blockSample(nested_type, writableOnly) : typeSample(type),
    ),
    ...mapValues(block_types, ({ block }) => blockSample(block, writableOnly)),
  };
}

function propertySample(type, outer: string[]) {
  if (type.type === 'array') return propertySample(type.element, outer);
  if (type.type === 'map') return { '*': propertySample(type.element, outer) };
  if (type.type === 'union') return Object.assign({}, ...type.types.map((one) => propertySample(one, outer)));
  if (type.type === 'tag') return { Key: '', Value: '' };
  if (type.type === 'json') return { '*': '' };
  if (type.type !== 'ref' || outer.includes(type.reference.$ref)) return '';
  return propertiesSample(cloudFormation.get('typeDefinition', type.reference.$ref), [...outer, type.reference.$ref]);
}

function propertiesSample({ properties }, outer: string[] = []) {
  return mapValues(properties, ({ type }) => propertySample(type, outer));
}

/** Samples of what can be written, of what rules can be given, and of what references can read. */
function schemaOf(type: string) {
  const block = providerTypes[type]?.block;
  if (block) {
    const whole = blockSample(block, false);
    return { writable: blockSample(block, true), mappable: whole, readable: whole };
  }
  // A type that exists only inside another is named after its place there.
  const [host, ...place] = type.split('.');
  if (place.length > 0) {
    const inner = sampleAt(schemaOf(host)?.writable, place.join('.'));
    if (inner === undefined) return undefined;
    const { attribute, inherits, isText } = EMBEDDINGS.get(type);
    const writable = isText ? { [attribute]: inner } : inner;
    return { writable, mappable: { ...writable, ...inherits }, readable: {} };
  }
  const [resource] = cloudFormation.lookup('resource', 'cloudFormationType', 'equals', type);
  if (!resource) return undefined;
  const properties = propertiesSample(resource);
  return { writable: properties, mappable: properties, readable: { Ref: '', ...resource.attributes } };
}

test.each(KINDS.map((kind) => [kind.id, kind]))('%s names what Terraform and CloudFormation have', (_, kind) => {
  const problems: string[] = [];
  const unaccounted: string[] = [];

  function check(type: string, { rules, named = [], read = [], handled = [], isSource = false, isListed = true }) {
    if (type.startsWith('Custom::')) return;
    const schema = schemaOf(type);
    const absent = schema
      ? [
          ...absentAttributes(rules, schema.mappable),
          ...named.filter((name) => name && sampleAt(schema.mappable, name) === undefined),
          ...read.filter((name) => !(name in schema.readable) && sampleAt(schema.readable, name) === undefined),
        ].map((attribute) => `${type}.${attribute}`)
      : [type];
    problems.push(...absent.filter((name) => !LEFTOVERS.includes(name)).map((name) => `there is no ${name}`));

    if (!schema || !isListed) return;
    const { unmatched } = coverageOf(schema.writable, rules, kind.crd.spec, isSource);
    const rest = unmatched.filter((name) => ![...TERRAFORM_COMMON, ...named, ...handled].includes(name.split('.')[0]));
    if (rest.length > 0) unaccounted.push(`  ${type}: ${rest.join(', ')}`);
  }

  for (const { sources, folds = {}, leavesAlone = {} } of [kind.terraform, kind.cloudformation]) {
    for (const { type, rules, attributes, tags, namePrefix, takesOver, embeddedIn = [] } of sources) {
      const handled = ['name_prefix', 'tags', 'Tags'];
      check(type, {
        rules,
        named: [tags, namePrefix, takesOver],
        read: Object.keys(attributes),
        handled,
        isSource: true,
      });
      for (const host of embeddedIn) check(host.type, { named: [host.attribute], isListed: false });
    }
    for (const [type, fold] of Object.entries(folds)) check(type, { rules: fold.rules, named: parentAttributes(fold) });
    for (const type of Object.keys(leavesAlone)) check(type, { isListed: false });
  }

  if (unaccounted.length > 0)
    console.info([`${kind.id}: arguments with no rule or name match`, ...unaccounted].join('\n'));
  expect(problems).toEqual([]);
});
