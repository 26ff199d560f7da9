import type { BindingWay } from '../../model/account.js';
import { namespacesOf } from '../../record/bindings.js';
import { type AdoptionRecord, objectsOf } from '../../record/record.js';
import { blocks, bullets, code, codeBlock, table } from '../../text/markdown.js';
import { CLUSTER_FOLDER } from '../../workspace/output-paths.js';

const NEEDS: Readonly<Record<BindingWay, readonly string[]>> = {
  selector: [
    'A self-managed controller needs `featureGates.IAMRoleSelector=true` and `enableCARM=false`, as the Helm commands ' +
      'below set. It then ignores the `owner-account-id` of **every** namespace, so give those selectors first. EKS ' +
      'Capabilities needs no setting.',
    'No other selector may match these namespaces: two matches stop the reconcile.',
    "A selector's role cannot be changed. Delete the selector and apply it again, with the controllers stopped.",
  ],
  annotation: [
    'Each controller needs `enableCARM=true`, which is the default, and must watch more than one namespace. With EKS ' +
      'Capabilities, use `accountBinding: selector` instead.',
    "The role map must be in the controllers' namespace. If that is not `ack-system`, copy its entries there.",
    'If the cluster has a role map already, apply on the server, as the runbook does, so that its other entries stay.',
  ],
};

/** How each namespace comes by its account. False if there is one account and nothing to bind. */
export function accountBindings(record: AdoptionRecord): string | false {
  const { bindings = [] } = record;
  const [first] = bindings;
  if (!first) {
    return (
      new Set(objectsOf(record).flatMap(({ account }) => account ?? [])).size > 1 &&
      blocks(
        '### Accounts',
        "**Nothing here binds a namespace to its account**, and ACK takes an unbound one for its own account's. Bind " +
          'them yourself, or give each account a `namespace` and a `role` under `accounts:` in `ack-adopt.yaml`, set ' +
          '`accountBinding` to `selector` or `annotation`, and generate again.',
      )
    );
  }
  const rows = namespacesOf(record).map(({ name, account, binding }) => [
    code(name),
    account ?? 'not settled',
    binding ? code(binding.role) : "none: the controllers' own account",
  ]);
  const way = first.by === 'selector' ? 'an IAMRoleSelector' : 'its `owner-account-id` annotation and the role map';
  const assume = {
    Effect: 'Allow',
    Action: ['sts:AssumeRole', 'sts:TagSession'],
    Resource: bindings.map(({ role }) => role),
  };
  return blocks(
    '### Accounts',
    `${code(`${CLUSTER_FOLDER}/`)} makes each namespace and binds it to its account, by ${way}. **Apply it before any ` +
      "object**: until then ACK acts in its own account. It needs a cluster's administrator, so the folder's " +
      'kustomization leaves it out.',
    table(['Namespace', 'Account', 'Role'], rows),
    bullets([
      ...NEEDS[first.by],
      "Each of these roles needs the permissions under IAM, and must trust the controllers' roles. Those need this statement:",
    ]),
    codeBlock('json', [JSON.stringify(assume)]),
  );
}
