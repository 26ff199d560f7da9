import { groupBy } from '../../model/collections.js';
import { blocks, bullets, code, codeBlock } from '../../text/markdown.js';
import { ackTagsFirst } from './ack-tags-first.js';
import { NONE, type ReportInput } from './context.js';
import { controllers } from './controllers.js';

export function prerequisites(input: ReportInput): string {
  const { objects } = input.plan;
  if (objects.length === 0) return NONE;
  const accounts = [...new Set(objects.flatMap(({ account }) => account ?? []))].sort();
  const namespaces = [...new Set(objects.flatMap(({ namespace }) => namespace ?? []))].sort();

  return blocks(
    bullets([
      `The controllers must act in ${accounts.length > 0 ? `account ${accounts.join(' and ')}` : 'the account that holds the resources'}. ` +
        'An object has no account of its own: its namespace and the controller decide. In the wrong one, ACK creates duplicates.',
      ...(namespaces.length > 0 ? [`These namespaces must exist: ${namespaces.map(code).join(', ')}.`] : []),
      'A controller logs the values in which a read-only object differs from AWS, **secrets included**, such as a ' +
        "function's environment. Limit who can read its log.",
      'The steps below need `kubectl` and `ack-adopt` on your PATH.',
      "Stop the IaC's pipeline until it is decommissioned, so that the two do not write in turn.",
    ]),
    controllers(objects),
    input.graphs.length > 0 && kro(input),
    ackTagsFirst(input),
  );
}

function kro({ graphs }: ReportInput): string {
  const members = graphs.flatMap(({ instances }) => instances.flatMap(({ group }) => group.members));
  const rules = [
    ['kro.run', graphs.flatMap(({ plural }) => [plural, `${plural}/status`])] as const,
    ...Array.from(
      groupBy(members, ({ kind }) => kind.service),
      ([service, objects]) =>
        [`${service}.services.k8s.aws`, [...new Set(objects.map(({ kind }) => kind.crd.plural))].sort()] as const,
    ),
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
