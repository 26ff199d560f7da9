import { omissionClasses } from '../../mapping/fields.js';
import { headOf } from '../../mapping/rules.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { givenFor } from '../../model/estate.js';
import type { Reason } from '../../model/value.js';
import type { Finding } from '../plan.js';
import { type Case, needsDiscovery, unsettled } from './case.js';

/** What keeps an object from being applied at all, since ACK would create a resource or Kubernetes refuse it. */
export function blockingFindings(facts: Case): Finding[] {
  const unidentified = [...existenceFindings(facts), ...identityFindings(facts)];
  return [...unidentified, ...requiredFieldFindings(facts, unidentified.length > 0)];
}

function existenceFindings({ subject: { resource, discovered, choices }, deployment }: Case): Finding[] {
  if (discovered?.is === 'missing') {
    const remedy = 'Check the name, account and region. If it was never deployed, there is nothing to adopt.';
    return [absent('Discovery did not find it in AWS, so ACK would create it.', remedy)];
  }
  const { exists } = resource;
  // A placeholder for an undecidable loop may stand for several resources, so finding one settles nothing.
  if (exists.is === 'unknown' && (discovered?.is !== 'found' || resource.address.includes('[?]'))) {
    return [unsettled('needs-discovery', `Whether it exists is unknown, because ${exists.why.message}.`, exists.why)];
  }
  const isVouchedFor =
    resource.deployed || resource.physicalId || givenFor(resource, choices.identifiers) !== undefined;
  if (deployment?.stateFiles.length && !isVouchedFor && discovered?.is !== 'found') {
    return [absent('It is in the source but not in the state, so it may not be deployed.', RUN_DISCOVERY)];
  }
  return [];
}

function absent(message: string, remedy: string): Finding {
  return { ...needsDiscovery(message, remedy), because: 'absent' };
}

function identityFindings({ subject: { kind, resource, candidates = [] }, key }: Case): Finding[] {
  return [...key].flatMap(([fact, value]) => {
    if (value.is !== 'unknown' && !value.secret) return [];
    const why: Reason = value.is === 'unknown' ? value.why : { cause: 'secret', message: 'the source marks it secret' };
    const because = why.message.replace(`the ${fact} of ${resource.address}`, 'it');
    const message = `Its ${fact} is unknown, because ${because}. Without it ACK would create a second ${kind.name}.`;
    const field = kind.facts[fact]?.spec;
    const fields = field === undefined ? [] : [headOf(field)];
    if (candidates.length === 0) return [unsettled('needs-discovery', message, why, fields)];
    const remedy = `Discovery cannot tell which ${kind.name} it is: choose among the candidates in ack-adopt.yaml.`;
    return [needsDiscovery(message, remedy, fields)];
  });
}

function requiredFieldFindings({ subject: { kind }, spec, gaps }: Case, isUnidentified: boolean): Finding[] {
  const missing = (kind.crd.spec.required ?? []).filter((field) => !Object.hasOwn(spec, field));
  return missing.flatMap((field) => {
    if (isUnidentified && omissionClasses(kind).get(field) === 'identity') return [];
    const why = gaps.find(({ path }) => headOf(path) === field)?.why;
    const because = why?.message ?? 'the source does not give it';
    const message = `The CRD requires ${field}, which is unknown because ${because}.`;
    return [
      why ? unsettled('needs-discovery', message, why, [field]) : needsDiscovery(message, RUN_DISCOVERY, [field]),
    ];
  });
}
