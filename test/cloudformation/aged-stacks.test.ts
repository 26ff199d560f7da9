import { expect, test } from 'vitest';
import { read } from './support.js';

test('retired types say what stands behind them', async () => {
  const estate = await read(`
Resources:
  Role: { Type: AWS::IAM::Role }
  Activation: { Type: AWS::CloudFormation::TypeActivation }
  Cluster: { Type: AWSQS::EKS::Cluster, Properties: { User: "system:node:{{EC2PrivateDNSName}}" } }
  Chart: { Type: AWSQS::Kubernetes::Helm }
  Seed: { Type: Custom::Seed }
  Monitor: { Type: Datadog::Monitors::Monitor }
`);
  const text = (address) => Object.values(estate.get(address).skip ?? {}).join(' ');
  expect(text('Role')).toBe('');
  expect(text('Activation')).toContain("CloudFormation's own bookkeeping");
  expect(text('Cluster')).toMatch(
    /retired third-party.*real EKS cluster.*describe-cluster.*may refuse the update.*Retain/,
  );
  expect(text('Chart')).toMatch(/retired third-party.*Argo CD or Flux/);
  expect(text('Seed')).toContain('custom resource');
  expect(text('Monitor')).toContain('third-party');
  expect(estate.codes).toEqual([]);
});

test('a cycle is one warning with every edge, and a doubt on every resource', async () => {
  const estate = await read(`Resources:
  Registry: { Type: AWS::ECR::Repository }
  Launch:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        UserData: !Sub |
          set -e
          join \${Pool}
  Group: { Type: AWS::AutoScaling::AutoScalingGroup, DependsOn: Launch }
  Provider: { Type: AWS::ECS::CapacityProvider, Properties: { Name: !Ref Group } }
  Pool: { Type: AWS::ECS::Cluster, Properties: { CapacityProviders: [!Ref Provider] } }
`);
  expect(estate.diagnostics).toMatchObject([
    {
      severity: 'warning',
      message:
        'Circular dependency Launch -> Pool -> Provider -> Group -> Launch (Launch needs Pool at stack.yaml:9; ' +
        'Pool needs Provider at stack.yaml:12; Provider needs Group at stack.yaml:11; ' +
        'Group needs Launch at stack.yaml:10). The template cannot have deployed as written.',
      remedy: expect.stringContaining('AWS::ECS::ClusterCapacityProviderAssociations'),
    },
  ]);
  expect(estate.resources.map(({ doubts }) => doubts.length)).toEqual([1, 1, 1, 1, 1]);
});

test('properties and attributes that CloudFormation does not know are reported with their line', async () => {
  const estate = await read(`Resources:
  Files:
    Type: AWS::S3::Bucket
    Properties:
      Versioning:
        Status: Enabled
      LifecycleConfiguration:
        Rules:
          - { Status: Enabled, ExpireAfter: 3 }
  Jobs:
    Type: AWS::SQS::Queue
    Properties: { QueueName: !GetAtt Files.Nickname, RedrivePolicy: { anything: goes } }
`);
  expect(estate.diagnostics.map(({ code, at }) => [code, at.line])).toEqual([
    ['unknown-property', 5],
    ['unknown-property', 9],
    ['unknown-attribute', 12],
  ]);
  expect(estate.get('Files').doubts).toEqual([
    'CloudFormation does not know its property Versioning',
    'CloudFormation does not know its property LifecycleConfiguration.Rules.ExpireAfter',
  ]);
  expect(estate.get('Jobs').doubts).toEqual([]);
});
