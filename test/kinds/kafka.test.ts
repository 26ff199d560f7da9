import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree, SUBNETS } from './deployed.js';

const ARN = 'arn:aws:kafka:eu-west-1:123456789012';
const PROPERTIES = 'YXV0by5jcmVhdGUudG9waWNzLmVuYWJsZT10cnVlCg==';

it('maps the same specs from Terraform and CloudFormation', async () => {
  const { terraform } = await expectDialectsToAgree('kafka', {
    'aws_msk_cluster.events': 'Events',
    'aws_msk_serverless_cluster.clicks': 'Clicks',
    'aws_msk_configuration.topics': 'Topics',
  });
  const spec = (address) => terraform.object(address).spec;
  expect(spec('aws_msk_cluster.events')).toMatchObject({
    associatedSCRAMSecrets: [expect.stringContaining('AmazonMSK_app')],
    policy: expect.stringContaining('kafka:GetBootstrapBrokers'),
    clientAuthentication: { sasl: { iam: { enabled: true }, scram: { enabled: true } } },
    brokerNodeGroupInfo: { clientSubnets: SUBNETS, storageInfo: { ebsStorageInfo: { volumeSize: 100 } } },
  });
  expect(spec('aws_msk_serverless_cluster.clicks').serverless.vpcConfigs).toEqual([
    { subnetIDs: SUBNETS, securityGroupIDs: ['sg-0a'] },
  ]);
  expect(spec('aws_msk_configuration.topics').serverProperties).toBe(PROPERTIES);
});

it('finds a cluster by its name, and writes the version, revision and secrets that it has now', async () => {
  const arn = `${ARN}:cluster/events/1-2`;
  const configuration = `${ARN}:configuration/topics/3-4`;
  const { spec, reasons, adoptionFields } = await afterDiscovery('kafka', 'aws_msk_cluster.events', {
    'kafka list-clusters': { ClusterInfoList: [{ ClusterArn: arn }] },
    [`kafka describe-cluster --cluster-arn ${arn}`]: {
      ClusterInfo: {
        ClusterArn: arn,
        ClusterName: 'events',
        NumberOfBrokerNodes: 4,
        BrokerNodeGroupInfo: { InstanceType: 'kafka.m7g.xlarge', ClientSubnets: SUBNETS },
        CurrentBrokerSoftwareInfo: { KafkaVersion: '3.7.x', ConfigurationArn: configuration, ConfigurationRevision: 3 },
        Tags: { team: 'data' },
      },
    },
    [`kafka list-scram-secrets --cluster-arn ${arn}`]: { SecretArnList: ['arn:one', 'arn:two'] },
    [`kafka get-cluster-policy --cluster-arn ${arn}`]: 'NotFoundException',
  });
  expect(reasons).toEqual([]);
  expect(adoptionFields).toEqual({ arn });
  expect(spec).toMatchObject({
    kafkaVersion: '3.7.x',
    numberOfBrokerNodes: 4,
    configurationInfo: { arn: configuration, revision: 3 },
    associatedSCRAMSecrets: ['arn:one', 'arn:two'],
  });
  expect(spec).not.toHaveProperty('policy');
});

it("writes a configuration's latest revision byte for byte", async () => {
  const arn = `${ARN}:configuration/topics/3-4`;
  const { spec, reasons } = await afterDiscovery('kafka', 'aws_msk_configuration.topics', {
    'kafka list-configurations': { Configurations: [{ Arn: arn }] },
    [`kafka describe-configuration --arn ${arn}`]: { Arn: arn, Name: 'topics', LatestRevision: { Revision: 3 } },
    [`kafka describe-configuration-revision --arn ${arn} --revision 3`]: { ServerProperties: 'YT0xCg==' },
  });
  expect(reasons).toEqual([]);
  expect(spec).toEqual({ name: 'topics', serverProperties: 'YT0xCg==' });
});
