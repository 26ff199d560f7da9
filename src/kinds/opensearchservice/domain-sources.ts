import {
  all,
  convert,
  type Fold,
  type Input,
  into,
  type Kind,
  noField,
  type Rule,
  type RuleResult,
  type Rules,
  toolOnly,
} from '../../mapping/index.js';

/** The older API gives a bare number where the newer one names the engine. */
const ELASTICSEARCH_VERSION = convert('engineVersion', (version) => {
  const text = version.string();
  return text && /^\d/.test(text) ? `Elasticsearch_${text}` : version;
});

/** The older API also has its own names for the same instance types. */
function instanceType(to: string): Rule {
  return convert(to, (type) => type.string()?.replace(/\.elasticsearch$/, '.search'));
}

function logPublishing(blocks: Input): RuleResult {
  return new Map(
    blocks.items().map((block) => [
      block.get('log_type').string() ?? block.refuse('has no log type'),
      {
        cloudWatchLogsLogGroupARN: block.get('cloudwatch_log_group_arn'),
        enabled: block.get('enabled').boolean() ?? true,
      },
    ]),
  );
}

const TERRAFORM_RULES: Rules = {
  domain_name: 'name',
  encrypt_at_rest: 'encryptionAtRestOptions',
  node_to_node_encryption: 'nodeToNodeEncryptionOptions',
  log_publishing_options: convert('logPublishingOptions', logPublishing),
  auto_tune_options: into('autoTuneOptions', { rollback_on_disable: noField() }),
  advanced_security_options: into('advancedSecurityOptions', {
    master_user_options: into('masterUserOptions', { master_user_password: 'masterUserPassword' }),
  }),
  snapshot_options: noField(),
};

const TERRAFORM_ATTRIBUTES = { id: 'arn', arn: 'arn', domain_name: 'name', endpoint: 'endpoint' };
const POLICY: Fold = { parent: 'domain_name', rules: { access_policies: 'accessPolicies' } };
const SAML: Fold = { parent: 'domain_name', rules: { saml_options: 'advancedSecurityOptions.sAMLOptions' } };

export const terraform: Kind['terraform'] = {
  sources: [
    {
      type: 'aws_opensearch_domain',
      attributes: TERRAFORM_ATTRIBUTES,
      physicalId: ['{name}'],
      rules: {
        ...TERRAFORM_RULES,
        cluster_config: into('clusterConfig', { node_options: noField() }),
        aiml_options: into('aimlOptions', all(['s3_vectors_engine', 'serverless_vector_acceleration'], noField())),
        ...all(['deployment_strategy_options', 'identity_center_options'], noField()),
      },
    },
    {
      type: 'aws_elasticsearch_domain',
      attributes: TERRAFORM_ATTRIBUTES,
      physicalId: ['{name}'],
      rules: {
        ...TERRAFORM_RULES,
        elasticsearch_version: ELASTICSEARCH_VERSION,
        cluster_config: into('clusterConfig', {
          instance_type: instanceType('instanceType'),
          dedicated_master_type: instanceType('dedicatedMasterType'),
          warm_type: instanceType('warmType'),
        }),
      },
    },
  ],
  folds: {
    aws_opensearch_domain_policy: POLICY,
    aws_elasticsearch_domain_policy: POLICY,
    aws_opensearch_domain_saml_options: SAML,
    aws_elasticsearch_domain_saml_options: SAML,
  },
};

const MASTER_USER: Rules = {
  MasterUserOptions: into('masterUserOptions', { MasterUserPassword: 'masterUserPassword' }),
};
const CLOUDFORMATION_RULES: Rules = {
  DomainName: 'name',
  AccessPolicies: 'accessPolicies',
  SnapshotOptions: noField(),
};
const CLOUDFORMATION_ATTRIBUTES = { Ref: 'name', Arn: 'arn', DomainEndpoint: 'endpoint' };

export const cloudformation: Kind['cloudformation'] = {
  sources: [
    {
      type: 'AWS::OpenSearchService::Domain',
      attributes: CLOUDFORMATION_ATTRIBUTES,
      rules: {
        ...CLOUDFORMATION_RULES,
        AdvancedSecurityOptions: into('advancedSecurityOptions', { ...MASTER_USER, IAMFederationOptions: noField() }),
        ClusterConfig: into('clusterConfig', { NodeOptions: noField() }),
        ...all(['AIMLOptions', 'DeploymentStrategyOptions', 'IdentityCenterOptions'], noField()),
        SkipShardMigrationWait: toolOnly('It steers how CloudFormation makes changes.'),
      },
    },
    {
      type: 'AWS::Elasticsearch::Domain',
      attributes: CLOUDFORMATION_ATTRIBUTES,
      rules: {
        ...CLOUDFORMATION_RULES,
        AdvancedSecurityOptions: into('advancedSecurityOptions', MASTER_USER),
        ElasticsearchVersion: ELASTICSEARCH_VERSION,
        ElasticsearchClusterConfig: into('clusterConfig', {
          InstanceType: instanceType('instanceType'),
          DedicatedMasterType: instanceType('dedicatedMasterType'),
          WarmType: instanceType('warmType'),
        }),
      },
    },
  ],
};
