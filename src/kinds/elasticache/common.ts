import {
  ackArn,
  type CheckContext,
  convert,
  type Fact,
  type Input,
  type Read,
  type RuleResult,
  type Rules,
  toolOnly,
} from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';

export const NO_AUTH_TOKEN = 'ACK would send the token again with every change.';

/** The name, which `field` holds, and the ARN that ends in it. */
export function nameAndArn(field: string, resourceType: string, fact = 'name'): Record<string, Fact> {
  return {
    [fact]: { spec: field, partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: `arn:{partition}:elasticache:{region}:{account}:${resourceType}:{${fact}}`, live: 'ARN' }),
  };
}

/** Terraform arguments that replication groups and clusters spell alike. */
export const TERRAFORM_CACHE: Rules = {
  node_type: 'cacheNodeType',
  parameter_group_name: 'cacheParameterGroupName',
  subnet_group_name: 'cacheSubnetGroupName',
  maintenance_window: 'preferredMaintenanceWindow',
  log_delivery_configuration: convert('logDeliveryConfigurations', (blocks) => blocks.items().map(logDelivery)),
  apply_immediately: toolOnly('It steers how Terraform makes changes.'),
  final_snapshot_identifier: ON_DELETE,
};

function logDelivery(block: Input): RuleResult {
  const type = block.get('destination_type');
  const destination = block.get('destination');
  return {
    destinationType: type,
    destinationDetails:
      type.string() === 'cloudwatch-logs'
        ? { cloudWatchLogsDetails: { logGroup: destination } }
        : { kinesisFirehoseDetails: { deliveryStream: destination } },
    logFormat: block.get('log_format'),
    logType: block.get('log_type'),
  };
}

export function securityGroupIds(memberships: Input): RuleResult {
  return memberships.items().map((membership) => membership.get('SecurityGroupId'));
}

/** The tags of the resource that `describe` lists under `list`. */
export function tagsOf(describe: string, list: string): Read {
  return {
    as: 'Tags',
    using: { call: describe, each: `${list}[].ARN`, as: 'arn' },
    call: 'elasticache list-tags-for-resource --resource-name {arn}',
    pick: 'TagList',
  };
}

/** The controller takes a cluster's pending size for its current one, and each Modify applies what is pending. */
export function isChanging(_: Input, { live }: CheckContext): string | undefined {
  const pending = live?.get('PendingModifiedValues').entries() ?? [];
  const isPending = pending.some(([, value]) => value.isSet());
  return isPending ? 'It has changes that are still pending, and ACK could apply them at once.' : undefined;
}
