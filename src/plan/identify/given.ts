import { valueAt } from '../../mapping/combine.js';
import { physicalIdTemplates } from '../../mapping/dialects.js';
import { readTemplate } from '../../mapping/template.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Resource } from '../../model/estate.js';
import { printableText } from '../../model/value.js';
import type { GivenIdentifier } from '../options.js';
import type { Pairing } from './registry.js';

/** The facts that were handed to us rather than worked out: by state, then an import or stack, then the user. */
export function givenFacts(
  resource: Resource,
  pairing: Pairing,
  byHand: GivenIdentifier | undefined,
): { facts: Map<string, string>; problem?: Diagnostic } {
  const facts = new Map<string, string>();
  for (const [attribute, fact] of resource.deployed ? Object.entries(pairing.source.attributes) : []) {
    const text = printableText(valueAt(resource.deployed, attribute));
    if (text && !facts.has(fact)) facts.set(fact, text);
  }

  const physicalId = facts.size === 0 ? resource.physicalId : undefined;
  const imported = physicalId === undefined ? undefined : factsInPhysicalId(pairing, physicalId);
  const handed = byHand === undefined ? undefined : factsByHand(pairing, byHand);
  // The user's word replaces the rest: an ARN from state must not outlive the name that it was made of.
  const contradicts = [...(handed ?? [])].some(([fact, text]) => (facts.get(fact) ?? text) !== text);
  return {
    facts: new Map(contradicts ? handed : [...facts, ...(imported ?? []), ...(handed ?? [])]),
    problem: byHand !== undefined && !handed ? invalidIdentifier(resource, pairing) : undefined,
  };
}

function invalidIdentifier({ id, address, at }: Resource, { kind }: Pairing): Diagnostic {
  return {
    severity: 'error',
    code: 'invalid-identifier',
    message: `The identifier given for ${address} does not fit a ${kind.name}.`,
    remedy: `In ack-adopt.yaml, give it as a map with the keys ${kind.identity.key.join(', ')}.`,
    at,
    subject: id,
  };
}

function factsInPhysicalId({ kind, source }: Pairing, id: string): Map<string, string> | undefined {
  for (const template of physicalIdTemplates(source)) {
    const parts = readTemplate(template, id);
    if (parts) return new Map([...parts].filter(([name]) => Object.hasOwn(kind.facts, name)));
  }
  return undefined;
}

export function factsByHand(pairing: Pairing, given: GivenIdentifier): Map<string, string> | undefined {
  const { facts, identity } = pairing.kind;
  if (typeof given === 'string') {
    const [onlyKey, ...others] = identity.key;
    return onlyKey && others.length === 0 ? new Map([[onlyKey, given]]) : factsInPhysicalId(pairing, given);
  }
  const aliases = new Map(Object.entries(identity.adoptionFields ?? {}));
  const named = Object.entries(given).map(([name, text]) => [aliases.get(name) ?? name, text] as const);
  return named.every(([fact]) => Object.hasOwn(facts, fact)) ? new Map(named) : undefined;
}
