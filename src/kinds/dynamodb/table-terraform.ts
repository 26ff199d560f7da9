import {
  all,
  convert,
  type Input,
  into,
  type Kind,
  noField,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
  unless,
  withRules,
} from '../../mapping/index.js';
import { ON_CREATE, REQUEST_ONLY, SINGLE_TAG } from '../common-rules.js';
import { encryptionOf } from './encryption.js';

const RESTORE = [
  'import_table',
  'restore_backup_arn',
  'restore_date_time',
  'restore_source_name',
  'restore_source_table_arn',
  'restore_to_latest_time',
];

function keySchemaOf(hashKey: Input, rangeKey: Input): RuleResult {
  return [
    hashKey.isSet() ? { attributeName: hashKey, keyType: 'HASH' } : undefined,
    rangeKey.isSet() ? { attributeName: rangeKey, keyType: 'RANGE' } : undefined,
  ];
}

/** State holds an index's keys in both forms, and only `key_schema` can show several of each type. */
function indexKeys(index: Input): RuleResult {
  const [schema, hashKey, rangeKey] = [index.get('key_schema'), index.get('hash_key'), index.get('range_key')];
  if (!schema.isSet()) return keySchemaOf(hashKey, rangeKey);
  hashKey.take();
  rangeKey.take();
  return schema;
}

const ON_DEMAND = into('onDemandThroughput', {
  max_read_request_units: unless(0, 'maxReadRequestUnits'),
  max_write_request_units: unless(0, 'maxWriteRequestUnits'),
});
const CAPACITY: Rules = {
  read_capacity: unless(0, 'provisionedThroughput.readCapacityUnits'),
  write_capacity: unless(0, 'provisionedThroughput.writeCapacityUnits'),
  on_demand_throughput: ON_DEMAND,
  warm_throughput: noField(),
};
const INDEX: Rules = {
  name: 'indexName',
  projection_type: 'projection.projectionType',
  non_key_attributes: 'projection.nonKeyAttributes',
};
const REPLICA_SETTINGS = all(['deletion_protection_enabled', 'point_in_time_recovery'], noField());

const TABLE_RULES: Rules = {
  name: 'tableName',
  attribute: into('attributeDefinitions', { name: 'attributeName', type: 'attributeType' }),
  'hash_key + range_key': together('keySchema', (table) => keySchemaOf(table.get('hash_key'), table.get('range_key'))),
  ...CAPACITY,
  global_secondary_index: into('globalSecondaryIndexes', {
    ...INDEX,
    ...CAPACITY,
    'key_schema + hash_key + range_key': together('keySchema', indexKeys),
  }),
  'local_secondary_index + hash_key': together('localSecondaryIndexes', (table) => {
    const keys = convert('keySchema', (rangeKey) => keySchemaOf(table.get('hash_key'), rangeKey));
    return withRules(table.get('local_secondary_index'), { ...INDEX, range_key: keys });
  }),
  'point_in_time_recovery.enabled': 'continuousBackups.pointInTimeRecoveryEnabled',
  'point_in_time_recovery.recovery_period_in_days': noField(),
  replica: into('tableReplicas', {
    kms_key_arn: 'kmsMasterKeyID',
    ...REPLICA_SETTINGS,
    consistency_mode: noField(),
    propagate_tags: toolOnly("The controller does not touch a replica's tags."),
  }),
  global_table_witness: noField(),
  server_side_encryption: convert('sseSpecification', (encryption, context) =>
    encryptionOf(encryption.get('enabled'), encryption.get('kms_key_arn'), context),
  ),
  'stream_enabled + stream_view_type': together('streamSpecification', (table) => {
    const streamViewType = table.get('stream_view_type').take();
    return table.get('stream_enabled').boolean() ? { streamEnabled: true, streamViewType } : undefined;
  }),
  ttl: into('timeToLive'),
  ...all(RESTORE, ON_CREATE),
};

const SEPARATE_INDEX: Rules = {
  index_name: 'indexName',
  key_schema: into('keySchema', { attribute_type: toolOnly("It is in the table's attributeDefinitions.") }),
  projection: 'projection',
  provisioned_throughput: 'provisionedThroughput',
  on_demand_throughput: ON_DEMAND,
};

function separateReplica(replica: Input): RuleResult {
  const regionName = replica.get('region').string() ?? replica.get('arn').string()?.split(':')[3];
  return {
    regionName: regionName ?? replica.get('region').refuse("is the provider's, so only evidence can supply it"),
    kmsMasterKeyID: replica.get('kms_key_arn'),
    tableClassOverride: replica.get('table_class_override'),
  };
}

export const TERRAFORM: Kind['terraform'] = {
  sources: [
    {
      type: 'aws_dynamodb_table',
      attributes: { id: 'name', name: 'name', arn: 'arn', stream_arn: 'streamARN' },
      rules: TABLE_RULES,
    },
  ],
  folds: {
    aws_dynamodb_contributor_insights: {
      parent: 'table_name',
      rules: {
        'table_name + index_name': together('contributorInsights', (insights) =>
          insights.get('index_name').isSet() ? undefined : 'ENABLED',
        ),
        ...all(['index_name', 'mode'], noField()),
      },
    },
    aws_dynamodb_global_secondary_index: {
      parent: 'table_name',
      rules: {
        [Object.keys(SEPARATE_INDEX).join(' + ')]: together('globalSecondaryIndexes', (index) =>
          withRules(index, SEPARATE_INDEX),
        ),
        key_schema: convert('attributeDefinitions', (keys) =>
          keys
            .items()
            .map((key) => ({ attributeName: key.get('attribute_name'), attributeType: key.get('attribute_type') })),
        ),
        warm_throughput: noField(),
      },
    },
    aws_dynamodb_resource_policy: {
      parent: 'resource_arn',
      rules: {
        policy: 'resourcePolicy',
        confirm_remove_self_resource_access: REQUEST_ONLY,
      },
    },
    aws_dynamodb_table_replica: {
      parent: 'global_table_arn',
      rules: {
        'global_table_arn + kms_key_arn + table_class_override': together('tableReplicas', separateReplica),
        ...REPLICA_SETTINGS,
        tags: noField(),
      },
    },
    aws_dynamodb_tag: {
      parent: 'resource_arn',
      rules: SINGLE_TAG,
    },
  },
  leavesAlone: {
    aws_dynamodb_kinesis_streaming_destination: 'The Table has no field for it, and leaves it as it is.',
    aws_dynamodb_table_item: "It is the table's content, which the controller does not touch.",
    aws_dynamodb_table_export: 'It is a job that has run, and no setting of the table.',
  },
};
