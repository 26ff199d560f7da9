import {
  ackArn,
  all,
  bySpec,
  cannotExpress,
  defineKind,
  erases,
  into,
  noField,
  type Rules,
  together,
  unless,
} from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';

const ARN = 'arn:{partition}:logs:{region}:{account}:log-group:{name}';
const LEFT_AS_IT_IS = 'The LogGroup has no field for it, and the controller leaves it as it is.';

const TRANSFORMED = cannotExpress('a subscription to transformed logs');
const SYSTEM_FIELDS = cannotExpress("a subscription's system fields");
const FILTER_EXTRAS: Rules = {
  ApplyOnTransformedLogs: TRANSFORMED,
  ...all(['EmitSystemFields', 'FieldSelectionCriteria'], SYSTEM_FIELDS),
};

function leftAlone(types: readonly string[]): Record<string, string> {
  return Object.fromEntries(types.map((type) => [type, LEFT_AS_IT_IS]));
}

export default defineKind('LogGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /(?<=:log-group:)[^:]+/ } },
    arn: ackArn({ built: ARN }),
    // CloudFormation's `Arn` covers the group's streams.
    streamsArn: { built: '{arn}:*' },
  },
  identity: bySpec('name'),
  changedOnlyBy: /^(aws_cloudwatch_log_(?!stream|metric_filter)|AWS::Logs::(?!LogStream|MetricFilter|QueryDefinition))/,
  fields: {
    retentionDays: erases('change how long the logs are kept'),
    subscriptionFilters: {
      ifOmitted: erases('delete the subscription filters that are not listed'),
      // Log shippers subscribe to groups that they did not make.
      evidence: 'discovery-or-trust',
    },
    kmsKeyID: { ifOmitted: 'ignored', refersTo: 'kms/Key' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_cloudwatch_log_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: {
          retention_in_days: unless(0, 'retentionDays'),
          ...all(['deletion_protection_enabled', 'log_group_class'], noField()),
          skip_destroy: ON_DELETE,
        },
      },
    ],
    folds: {
      aws_cloudwatch_log_subscription_filter: {
        parent: 'log_group_name',
        rules: {
          'name + destination_arn + distribution + filter_pattern + role_arn': together(
            'subscriptionFilters',
            (filter) => ({
              filterName: filter.get('name'),
              destinationARN: filter.get('destination_arn'),
              distribution: filter.get('distribution'),
              filterPattern: filter.get('filter_pattern').take(),
              roleARN: filter.get('role_arn'),
            }),
          ),
          apply_on_transformed_logs: TRANSFORMED,
          emit_system_fields: SYSTEM_FIELDS,
        },
      },
    },
    leavesAlone: leftAlone([
      'aws_cloudwatch_log_data_protection_policy',
      'aws_cloudwatch_log_index_policy',
      'aws_cloudwatch_log_metric_filter',
      'aws_cloudwatch_log_stream',
      'aws_cloudwatch_log_transformer',
    ]),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Logs::LogGroup',
        attributes: { Ref: 'name', Arn: 'streamsArn' },
        rules: {
          LogGroupName: 'name',
          RetentionInDays: 'retentionDays',
          ...all(['BearerTokenAuthenticationEnabled', 'DataProtectionPolicy', 'DeletionProtectionEnabled'], noField()),
          ...all(['FieldIndexPolicies', 'LogGroupClass', 'ResourcePolicyDocument'], noField()),
        },
      },
    ],
    folds: {
      'AWS::Logs::SubscriptionFilter': {
        parent: 'LogGroupName',
        rules: {
          'FilterName + DestinationArn + Distribution + FilterPattern + RoleArn': together(
            'subscriptionFilters',
            (filter, { own }) => ({
              filterName: filter.get('FilterName').take() ?? own('Ref'),
              destinationARN: filter.get('DestinationArn'),
              distribution: filter.get('Distribution'),
              filterPattern: filter.get('FilterPattern').take(),
              roleARN: filter.get('RoleArn'),
            }),
          ),
          ...FILTER_EXTRAS,
        },
      },
    },
    leavesAlone: leftAlone(['AWS::Logs::LogStream', 'AWS::Logs::MetricFilter', 'AWS::Logs::Transformer']),
  },

  live: {
    find: [{ call: 'logs describe-log-groups', each: 'logGroups[].logGroupName', as: 'name' }],
    reads: [
      {
        // The controller takes the first group with this prefix, so only the exact name shows that it is there.
        call: 'logs describe-log-groups --log-group-name-prefix {name}',
        pick: 'logGroups',
        where: { logGroupName: '{name}' },
      },
      {
        as: 'subscriptionFilters',
        call: 'logs describe-subscription-filters --log-group-name {name}',
        pick: 'subscriptionFilters',
        absent: ['ResourceNotFoundException'],
      },
      {
        as: 'Tags',
        call: `logs list-tags-for-resource --resource-arn ${ARN}`,
        pick: 'tags',
        absent: ['ResourceNotFoundException'],
      },
    ],
    rules: {
      logGroupName: 'name',
      retentionInDays: 'retentionDays',
      subscriptionFilters: into('subscriptionFilters', {
        applyOnTransformedLogs: TRANSFORMED,
        ...all(['emitSystemFields', 'fieldSelectionCriteria'], SYSTEM_FIELDS),
      }),
    },
  },
});
