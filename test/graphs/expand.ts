import { expect } from 'vitest';
import { defaultOf, misfits, readSimpleSchema } from '../../src/audit/kro/simple-schema.js';
import { Expander, toCelValue } from '../../src/graphs/cel/expander.js';
import { asWritten, statusOf } from './support.js';

const declaredIn = ({ spec: { schema } }) => readSimpleSchema(schema.spec, schema.types ?? {}, []);

/** Why the API server would refuse an instance with this spec. */
export function refusals(rgd, spec): string[] {
  return misfits(spec, declaredIn(rgd), 'spec', true);
}

function withDefaults(spec, { properties = {} }) {
  const filled = Object.entries(properties).map(([name, field]) => [
    name,
    name === 'context' ? withDefaults(spec.context ?? {}, field) : (spec[name] ?? defaultOf(field)),
  ]);
  return Object.fromEntries(filled);
}

const awsName = ({ spec }) => spec.queueName ?? spec.name;

/** The specs by name. A template has an empty text, list or map where a manifest has nothing. */
export function comparable(objects) {
  const isEmpty = (json) => ['string', 'object'].includes(typeof json) && Object.keys(json).length === 0;
  const filled = (spec) => Object.fromEntries(Object.entries(asWritten(spec)).filter(([, json]) => !isEmpty(json)));
  const named = objects.map((object) => [awsName(object), filled(object.spec)]);
  return named.sort(([a], [b]) => a.localeCompare(b));
}

/** Does what kro does, from the two documents alone. The lab holds the same modules against kro itself. */
export function expand(rgd, instance, members) {
  const expander = new Expander();
  const spec = withDefaults(instance.spec, declaredIn(rgd));
  const scope = new Map([['schema', toCelValue({ metadata: { uid: 'u', ...instance.metadata }, spec })]]);
  const ids = rgd.spec.resources.map(({ id }) => id);
  const excluded = new Set();
  const objects = [];

  const waiting = [...rgd.spec.resources];
  while (waiting.length > 0) {
    const needs = ({ template }) => ids.filter((id) => expander.pathsIn(template).has(id));
    const next = waiting.findIndex((resource) => needs(resource).every((id) => scope.has(id) || excluded.has(id)));
    expect(next).not.toBe(-1);
    const [resource] = waiting.splice(next, 1);
    const { id, includeWhen = [], forEach, template } = resource;
    if (needs(resource).some((other) => excluded.has(other)) || expander.expand(includeWhen, scope).includes(false)) {
      excluded.add(id);
      continue;
    }
    const [variable, items] = forEach ? Object.entries(expander.expand(forEach[0], scope))[0] : ['_', [null]];
    const made = items.map((item) => expander.expand(template, new Map(scope).set(variable, toCelValue(item))));
    const observed = made.map((object) => {
      const member = members.find(
        (one) =>
          one.kind.name === object.kind && (one.name === object.metadata.name || awsName(one) === awsName(object)),
      );
      return { ...object, status: member && statusOf(member) };
    });
    scope.set(id, toCelValue(forEach ? observed : observed[0]));
    objects.push(...made);
  }
  return objects.map(({ metadata: { name, annotations }, spec }) => ({ name, annotations, spec }));
}
