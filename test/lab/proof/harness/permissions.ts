import { actionsOf } from '../../../../scripts/controller-actions/iam-names.js';
import type { AwsCall } from '../../support/index.js';

/** The one service whose requests are signed under another name than its actions have. */
const PREFIX_BY_SIGNING_NAME = new Map([['monitoring', 'cloudwatch']]);

/** The actions that these calls need and the policy, as the report prints it, does not allow. moto enforces none. */
export function deniedActions(calls: readonly AwsCall[], policy: string): string[] {
  const { Statement } = JSON.parse(policy) as { Statement: { Action: string[] }[] };
  const allowed = Statement.flatMap(({ Action }) => Action).map(
    (action) => new RegExp(`^${action.replaceAll('*', '.*')}$`, 'i'),
  );
  const needed = calls
    // This one needs no permission.
    .filter(({ operation }) => operation !== 'GetCallerIdentity')
    .flatMap(({ service, operation }) => actionsOf(PREFIX_BY_SIGNING_NAME.get(service) ?? service, operation));
  return [...new Set(needed)].filter((action) => !allowed.some((pattern) => pattern.test(action))).sort();
}
