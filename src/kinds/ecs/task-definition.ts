import {
  ackArn,
  all,
  bySpec,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  noField,
  type RuleContext,
  type RuleResult,
  type Rules,
  toolOnly,
  unless,
  withRules,
} from '../../mapping/index.js';
import { fromJson, type Json } from '../../model/json.js';

const DESCRIBE = 'ecs describe-task-definition --task-definition {name} --include TAGS';

const NEVER_READY =
  "Whenever the family's latest revision differs from the manifest, which holds no environment, " +
  'ACK would register a new one.';

const ENVIRONMENT = noField("A container's environment may hold secrets, and is never written to a manifest.");

const CONTAINER: Rules = { environment: ENVIRONMENT, ...all(['restartPolicy', 'versionConsistency'], noField()) };

/** Terraform holds the containers as JSON text, whose keys ECS reads in either case. */
function containersIn(text: Input, { input }: RuleContext): RuleResult {
  const source = text.string();
  if (source === undefined) return undefined;
  let containers: Json;
  try {
    containers = JSON.parse(source);
  } catch {
    return text.refuse('is not JSON');
  }
  const list = input(fromJson(containers));
  const spellings = list.items().flatMap((container) => container.entries().map(([key]) => key));
  const environments = spellings.filter((key) => /^environment$/i.test(key.replaceAll('_', '')));
  return withRules(list, { ...CONTAINER, ...all(environments, ENVIRONMENT) });
}

export default defineKind('TaskDefinition', {
  facts: {
    name: { spec: 'family', partOf: { arn: /[^/:]+(?=:\d+$)/ } },
    arn: ackArn({ live: 'taskDefinitionArn' }),
    familyArn: { built: 'arn:{partition}:ecs:{region}:{account}:task-definition/{name}' },
    revision: { status: 'revision', partOf: { arn: /\d+$/ } },
  },
  identity: bySpec('name'),
  fields: {
    containerDefinitions: { ifOmitted: erases('register a new revision'), evidence: 'discovery' },
    cpu: 'rewritten',
    ephemeralStorage: 'rewritten',
    executionRoleARN: 'rewritten',
    inferenceAccelerators: 'rewritten',
    ipcMode: 'rewritten',
    memory: 'rewritten',
    networkMode: 'rewritten',
    pidMode: 'rewritten',
    placementConstraints: 'rewritten',
    proxyConfiguration: 'rewritten',
    requiresCompatibilities: 'rewritten',
    runtimePlatform: 'rewritten',
    taskRoleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    volumes: 'rewritten',
    tags: 'ignored',
  },
  holds: [() => NEVER_READY],

  terraform: {
    sources: [
      {
        type: 'aws_ecs_task_definition',
        attributes: { id: 'name', family: 'name', arn: 'arn', arn_without_revision: 'familyArn', revision: 'revision' },
        physicalId: ['{arn}'],
        rules: {
          container_definitions: convert('containerDefinitions', containersIn),
          proxy_configuration: into('proxyConfiguration', {
            properties: convert('properties', (map) => map.entries().map(([name, value]) => ({ name, value }))),
          }),
          volume: into('volumes', {
            configure_at_launch: unless(false, 'configuredAtLaunch'),
            host_path: 'host.sourcePath',
            efs_volume_configuration: into('efsVolumeConfiguration', {
              transit_encryption_port: unless(0, 'transitEncryptionPort'),
            }),
            s3files_volume_configuration: noField(),
          }),
          enable_fault_injection: noField(),
          ...all(['skip_destroy', 'track_latest'], toolOnly('It steers how Terraform treats revisions.')),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ECS::TaskDefinition',
        attributes: { Ref: 'arn', TaskDefinitionArn: 'arn' },
        rules: {
          ContainerDefinitions: into('containerDefinitions', {
            Environment: ENVIRONMENT,
            ...all(['RestartPolicy', 'VersionConsistency'], noField()),
          }),
          Volumes: into('volumes', { S3FilesVolumeConfiguration: noField() }),
          ProxyConfiguration: into('proxyConfiguration', { ProxyConfigurationProperties: 'properties' }),
          ...all(['EnableFaultInjection', 'TrustedExecutionConfiguration'], noField()),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'ecs list-task-definition-families --status ACTIVE', each: 'families', as: 'name' }],
    reads: [
      {
        call: DESCRIBE,
        pick: 'taskDefinition',
        absent: ['ClientException'],
        digest: 'taskDefinition.containerDefinitions[].environment',
      },
      { as: 'tags', call: DESCRIBE, pick: 'tags' },
    ],
    rules: { containerDefinitions: into('containerDefinitions', CONTAINER) },
    tags: 'tags',
  },
});
