import { allControllers } from '../../catalog/catalog.js';
import { groupBy } from '../../model/collections.js';
import type { AckObject } from '../../plan/plan.js';
import { blocks, bullets, code, codeBlock, table } from '../../text/markdown.js';
import { ackTagsFirst } from './ack-tags-first.js';
import { NONE, type ReportInput } from './context.js';

/** Where Helm and EKS Capabilities put them differs, so the report names the convention of ACK's own guide. */
export const CONTROLLER_NAMESPACE = 'ack-system';

export function servicesOf(objects: readonly AckObject[]): string[] {
  return [...new Set(objects.map(({ kind }) => kind.service))].sort();
}

export function prerequisites(input: ReportInput): string {
  const { objects } = input.plan;
  if (objects.length === 0) return NONE;
  const services = servicesOf(objects);
  const accounts = [...new Set(objects.flatMap(({ account }) => account ?? []))].sort();
  const namespaces = [...new Set(objects.flatMap(({ namespace }) => namespace ?? []))].sort();

  return blocks(
    'Each controller needs an IAM role, through EKS Pod Identity or IRSA. With EKS Capabilities, the capability role needs all of it.',
    table(
      ['Service', 'Controller', 'Minimum version', 'Mapped against', 'IAM permissions'],
      services.flatMap(controllerRow),
    ),
    '**The `ResourceAdoption` and `ReadOnlyResources` feature gates must be on**, on EKS Capabilities as on self-managed ' +
      'Helm, where older charts have them off. With a gate off, its annotation is ignored without a word: read-only ' +
      'objects are written to, and resources are created a second time. For self-managed controllers, set `ACK_CHARTS` to the ' +
      "`oci://` address in ACK's installation guide, and leave out any that you run at a newer version:",
    codeBlock('sh', helmCommands(services)),
    bullets([
      `The controllers must act in ${accounts.length > 0 ? `account ${accounts.join(' and ')}` : 'the account that holds the resources'}. ` +
        'An object has no account of its own: its namespace and the controller decide. In the wrong one, ACK creates duplicates.',
      ...(namespaces.length > 0 ? [`These namespaces must exist: ${namespaces.map(code).join(', ')}.`] : []),
      'A controller logs the values in which a read-only object differs from AWS, **secrets included**, such as a ' +
        "function's environment. Limit who can read its log.",
      'The steps below need `kubectl` and `ack-adopt` on your PATH.',
      "Stop the IaC's pipeline until it is decommissioned, so that the two do not write in turn.",
    ]),
    input.graphs.length > 0 && kro(input),
    ackTagsFirst(input),
  );
}

function controllerRow(service: string): string[][] {
  const controller = allControllers().get(service);
  if (!controller) return [];
  const { chart, version, minimumVersion = version, managedPolicies = [], actions = [] } = controller;
  const permissions = [...managedPolicies.map((arn) => arn.slice(arn.lastIndexOf('/') + 1)), ...actions];
  return [[service, code(chart), minimumVersion, version, permissions.map(code).join(' ')]];
}

function helmCommands(services: readonly string[]): string[] {
  const releases = services.map((service) => `${service}:${allControllers().get(service)?.version}`);
  return [
    `for release in ${releases.join(' ')}; do`,
    '  service=${release%:*}',
    '  helm upgrade --install "ack-$service-controller" "${ACK_CHARTS:?}/$service-chart" --version "${release#*:}" \\',
    `    --namespace ${CONTROLLER_NAMESPACE} --create-namespace --reset-then-reuse-values --set aws.region="\${AWS_REGION:?}" \\`,
    '    --set featureGates.ResourceAdoption=true,featureGates.ReadOnlyResources=true,deletionPolicy=retain',
    'done',
  ];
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
