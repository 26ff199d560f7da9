import { actionsOfKind, allControllers } from '../../catalog/catalog.js';
import type { Kind } from '../../mapping/kind.js';
import { groupBy } from '../../model/collections.js';
import { blocks, code, codeBlock, table } from '../../text/markdown.js';

/** What one object asks of its controller. */
export interface Need {
  readonly kind: Kind;
  readonly ignoresDrift: boolean;
}

export function servicesOf(objects: readonly Pick<Need, 'kind'>[]): string[] {
  return [...new Set(objects.map(({ kind }) => kind.service))].sort();
}

/** Which controllers the objects need, with which permissions, and the two ways to get them. */
export function controllers(objects: readonly Need[], usesSelectors: boolean): string {
  const ignoresDrift = objects.some((object) => object.ignoresDrift);
  return blocks(
    versions(objects),
    permissions(objects),
    withCapabilities(ignoresDrift),
    withHelm(objects, usesSelectors),
  );
}

function versions(objects: readonly Need[]): string {
  const rows = servicesOf(objects).map((service) => {
    const { chart = '', version = '', managedPolicies = [] } = allControllers().get(service) ?? {};
    const names = managedPolicies.map((arn) => code(arn.slice(arn.lastIndexOf('/') + 1)));
    return [
      service,
      code(chart),
      version,
      [...names, ...(names.length > 0 ? ['and'] : []), 'the policy below'].join(' '),
    ];
  });
  return blocks(
    '### Controllers',
    'The minimum is the version that these manifests were mapped against. An older one may lack a field, compare a ' +
      'policy as text, or take a resource with a similar name. A newer one may have fields that ack-adopt does not ' +
      'know, so save `kubectl get crd -o yaml` and generate with `--crds`.',
    table(['Service', 'Controller', 'Minimum version', 'IAM permissions'], rows),
  );
}

function permissions(objects: readonly Need[]): string {
  const byService = groupBy(new Set(objects.map(({ kind }) => kind)), ({ service }) => service);
  const statements = servicesOf(objects).map((service) => {
    const called = (byService.get(service) ?? []).flatMap(({ id }) => actionsOfKind(id));
    const Action = withoutCovered([...(allControllers().get(service)?.actions ?? []), ...called]);
    return `    ${JSON.stringify({ Sid: service, Effect: 'Allow', Resource: '*', Action })}`;
  });
  return blocks(
    '### IAM',
    'Give each controller a role, through EKS Pod Identity or IRSA, with the managed policies in the table and its ' +
      "statement of this policy. That covers every call that the controller makes for these Kinds; ACK's own lists " +
      "leave some out. A resource with a customer's KMS key may also need `kms:Decrypt` on that key, and changing " +
      "a resource's role needs `iam:PassRole`.",
    '<details><summary>The IAM policy of the controllers</summary>',
    codeBlock('json', ['{', '  "Version": "2012-10-17",', '  "Statement": [', statements.join(',\n'), '  ]', '}']),
    '</details>',
  );
}

/** Sorted, and without those that another's wildcard allows. */
function withoutCovered(actions: readonly string[]): string[] {
  const stems = actions.flatMap((action) => (action.endsWith('*') ? action.slice(0, -1) : []));
  const isCovered = (action: string): boolean => stems.some((stem) => action.startsWith(stem) && action !== `${stem}*`);
  return [...new Set(actions)].filter((action) => !isCovered(action)).sort();
}

function withCapabilities(ignoresDrift: boolean): string {
  return blocks(
    '### With EKS Capabilities',
    'AWS runs and upgrades the controllers, with the `ResourceAdoption` and `ReadOnlyResources` gates on by default. ' +
      "The capability's role needs all the permissions above.",
    ignoresDrift &&
      '**It has no setting for the `IgnoreFieldDrift` gate**, so do not generate with `--ignore-drift` for it.',
    'Verifying needs its logs. Deliver them to a log group once, as JSON and with at least these fields:',
    codeBlock('sh', [
      'aws logs put-delivery-source --name ack --log-type EKS_CAPABILITY_ACK_LOGS --resource-arn "${ACK_CAPABILITY_ARN:?}"',
      'destination=$(aws logs put-delivery-destination --name ack --output-format json --query deliveryDestination.arn --output text \\',
      '  --delivery-destination-configuration destinationResourceArn="${ACK_LOG_GROUP_ARN:?}")',
      'aws logs create-delivery --delivery-source-name ack --delivery-destination-arn "$destination" --record-fields \\',
      `  ${RECORD_FIELDS.join(' ')}`,
    ]),
  );
}

/** The two that AWS demands, and those that `verify` reads. */
const RECORD_FIELDS = [
  ...['resource_arn', 'event_timestamp', 'timestamp', 'level', 'message', 'error', 'err'],
  ...['controllerGroup', 'controllerKind', 'kind', 'namespace', 'name', 'generation', 'diff'],
];

function withHelm(objects: readonly Need[], usesSelectors: boolean): string {
  const ignoring = servicesOf(objects.filter((object) => object.ignoresDrift));
  const releases = servicesOf(objects).map((service) => `${service}:${allControllers().get(service)?.version}`);
  const selectors = usesSelectors ? ',featureGates.IAMRoleSelector=true,enableCARM=false' : '';
  const gates = `--set featureGates.ResourceAdoption=true,featureGates.ReadOnlyResources=true${selectors}`;
  const chart = '"${ACK_CHARTS:?}/$service-chart" --version "${version:?}"';
  // A controller that does not know a gate refuses to start with it.
  const chooseGates =
    ignoring.length > 0
      ? [`case $service in ${ignoring.join('|')}) more=,featureGates.IgnoreFieldDrift=true ;; *) more= ;; esac`]
      : [];
  const allGates = ignoring.length > 0 ? `${gates}"$more"` : gates;
  return blocks(
    '### With Helm',
    '**The `ResourceAdoption` and `ReadOnlyResources` feature gates must be on**, and older charts have them off. With ' +
      'a gate off, its annotation is ignored without a word: read-only objects are written to, and resources are ' +
      'created a second time. `./cluster.sh check` checks the gates and the versions.',
    ignoring.length > 0 && `\`--ignore-drift\` also needs the \`IgnoreFieldDrift\` gate, for ${ignoring.join(', ')}.`,
    "**Install.** Set `ACK_CHARTS` to the `oci://` address in ACK's installation guide. This passes over any service " +
      'whose CRDs the cluster has, since a second controller would fight the first. The service account to bind the ' +
      'role to is `ack-SERVICE-controller`.',
    codeBlock('sh', [
      `crds=$(kubectl get crd -o name) && for release in ${releases.join(' ')}; do`,
      '  service=${release%:*} version=${release#*:}',
      '  case $crds in *".$service.services.k8s.aws"*) echo "$service has CRDs already: upgrade it instead."; continue ;; esac',
      ...chooseGates.map((line) => `  ${line}`),
      `  helm install "ack-$service-controller" ${chart} \\`,
      '    --namespace ack-system --create-namespace --set aws.region="${AWS_REGION:?}",deletionPolicy=retain \\',
      `    ${allGates}`,
      'done',
    ]),
    '**Upgrade.** For each controller that the check finds too old or with a gate off, set `service`, and the `release` ' +
      'and `namespace` that it prints. Set `version` to the minimum, or to its own if that is later. Helm never ' +
      "upgrades CRDs, so they go first. The release's other values, such as its region, stay.",
    codeBlock('sh', [
      ...chooseGates,
      `helm show crds ${chart} | kubectl apply --server-side --force-conflicts -f - &&`,
      `  helm upgrade "\${release:?}" ${chart} --namespace "\${namespace:?}" \\`,
      `    --reset-then-reuse-values ${allGates}`,
    ]),
  );
}
