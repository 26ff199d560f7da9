import { pluralOf } from '../../graphs/cel/names.js';
import { KINDS_BY_ID } from '../../kinds/index.js';
import { groupBy } from '../../model/collections.js';
import { type AdoptionRecord, objectsOf, type RecordedObject } from '../../record/record.js';
import { blocks, bullets, code, codeBlock } from '../../text/markdown.js';
import { PREREQUISITES_FILE } from '../../workspace/output-paths.js';
import { accountBindings } from './accounts.js';
import { ackTagsFirst } from './ack-tags-first.js';
import { NONE, type PageInput } from './context.js';
import { controllers, type Need } from './controllers.js';

export function prerequisites(input: PageInput): string {
  const { plan, record, deployment } = input;
  if (objectsOf(record).length === 0) return NONE;
  const accounts = [...new Set(plan.objects.flatMap(({ account }) => account ?? []))].sort();
  const namespaces = [...new Set(plan.objects.flatMap(({ namespace }) => namespace ?? []))].sort();

  return blocks(
    bullets([
      ...(deployment === undefined
        ? []
        : [`The cluster needs [the controllers and their permissions](../${PREREQUISITES_FILE}).`]),
      `The controllers must act in ${accounts.length > 0 ? `account ${accounts.join(' and ')}` : 'the account that holds the resources'}. ` +
        'An object has no account of its own: its namespace and the controller decide. In the wrong one, ACK creates duplicates.',
      ...(namespaces.length > 0 ? [`These namespaces must exist: ${namespaces.map(code).join(', ')}.`] : []),
      'A controller logs the values in which a read-only object differs from AWS, **secrets included**, such as a ' +
        "function's environment. Limit who can read its log.",
      'The steps below need `kubectl` and `ack-adopt` on your PATH.',
      "Stop the IaC's pipeline until it is decommissioned, so that the two do not write in turn.",
    ]),
    deployment === undefined && clusterPrerequisites(record),
    ackTagsFirst(input),
  );
}

/** The policy and the role replace those of earlier waves, so they cover every run's objects. */
export function clusterPrerequisites(record: AdoptionRecord): string {
  const recorded = objectsOf(record);
  if (recorded.length === 0) return NONE;
  const members = recorded.filter(({ graph }) => graph);
  return blocks(
    accountBindings(record),
    controllers(needsOf(recorded), record.bindings?.[0]?.by === 'selector'),
    members.length > 0 && kro(members),
  );
}

function needsOf(objects: readonly RecordedObject[]): Need[] {
  return objects.flatMap((object) => {
    const kind = KINDS_BY_ID.get(`${object.service}/${object.kind}`);
    return kind ? { kind, ignoresDrift: object.ignoredDrift !== undefined } : [];
  });
}

function kro(members: readonly RecordedObject[]): string {
  const plurals = [...new Set(members.map(({ graph }) => pluralOf(graph?.kind.toLowerCase() ?? '')))].sort();
  const rules = [
    ['kro.run', plurals.flatMap((plural) => [plural, `${plural}/status`])] as const,
    ...Array.from(
      groupBy(needsOf(members), ({ kind }) => kind.service),
      ([service, objects]) =>
        [`${service}.services.k8s.aws`, [...new Set(objects.map(({ kind }) => kind.crd.plural))].sort()] as const,
    ).sort(),
  ];
  return blocks(
    '### kro',
    'The graphs need kro 0.9.0 or later, with no feature gate. Unless kro runs with unrestricted access, it needs RBAC ' +
      "for their Kinds. With EKS Capabilities, bind this role to the kro capability's access entry.",
    codeBlock('yaml', [
      'apiVersion: rbac.authorization.k8s.io/v1',
      'kind: ClusterRole',
      'metadata:',
      '  name: kro-ack-adoption',
      '  labels:',
      '    rbac.kro.run/aggregate-to-controller: "true"',
      'rules:',
      ...rules.flatMap(([group, plurals]) => [
        `  - apiGroups: [${group}]`,
        `    resources: [${plurals.join(', ')}]`,
        '    verbs: [get, list, watch, create, update, patch, delete]',
      ]),
    ]),
  );
}
