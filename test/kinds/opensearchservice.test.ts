import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { planOf } from './support.js';

it('maps the same spec from Terraform and CloudFormation, without the master user', async () => {
  const { terraform } = await expectDialectsToAgree('opensearchservice', { 'aws_opensearch_domain.logs': 'Logs' });
  const { spec } = terraform.object('aws_opensearch_domain.logs');
  expect(spec.advancedSecurityOptions).toEqual({ enabled: true, internalUserDatabaseEnabled: true });
  expect(spec.logPublishingOptions).toEqual({
    INDEX_SLOW_LOGS: { enabled: true, cloudWatchLogsLogGroupARN: expect.stringContaining('log-group:slow') },
  });
});

it('translates the older API, and folds in the policy', async () => {
  const { object, unrecognised } = await planOf({
    'main.tf': `
      resource "aws_elasticsearch_domain" "old" {
        domain_name           = "old"
        elasticsearch_version = "7.10"
        cluster_config { instance_type = "r5.large.elasticsearch" }
      }
      resource "aws_elasticsearch_domain_policy" "old" {
        domain_name     = aws_elasticsearch_domain.old.domain_name
        access_policies = jsonencode({ Statement = [] })
      }`,
  });
  expect(unrecognised).toEqual([]);
  expect(object('aws_elasticsearch_domain.old').spec).toEqual({
    name: 'old',
    engineVersion: 'Elasticsearch_7.10',
    clusterConfig: { instanceType: 'r5.large.search' },
    accessPolicies: '{"Statement":[]}',
  });
});

it('writes each block whole, as the controller reads it', async () => {
  const ARN = 'arn:aws:es:eu-west-1:123456789012:domain/logs';
  const { spec, reasons } = await afterDiscovery('opensearchservice', 'aws_opensearch_domain.logs', {
    'opensearch describe-domain --domain-name logs': {
      DomainStatus: {
        ARN,
        DomainName: 'logs',
        EngineVersion: 'OpenSearch_2.17',
        AccessPolicies: '',
        EBSOptions: { EBSEnabled: true, VolumeType: 'gp3', VolumeSize: 200, Iops: 3000 },
        AdvancedSecurityOptions: { Enabled: true, AnonymousAuthEnabled: false },
        AutoTuneOptions: { State: 'ENABLED', UseOffPeakWindow: false },
      },
    },
    'opensearch describe-domain-config --domain-name logs': {
      DomainConfig: {
        AutoTuneOptions: { Options: { DesiredState: 'ENABLED', MaintenanceSchedules: [], UseOffPeakWindow: false } },
      },
    },
    [`opensearch list-tags --arn ${ARN}`]: { TagList: [] },
  });
  expect(reasons).toEqual([]);
  expect(spec).toEqual({
    name: 'logs',
    engineVersion: 'OpenSearch_2.17',
    accessPolicies: '',
    ebsOptions: { ebsEnabled: true, volumeType: 'gp3', volumeSize: 200, iops: 3000 },
    advancedSecurityOptions: { enabled: true, anonymousAuthEnabled: false },
    autoTuneOptions: { desiredState: 'ENABLED', useOffPeakWindow: false },
  });
});
