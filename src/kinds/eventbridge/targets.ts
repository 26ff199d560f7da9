import {
  all,
  type CheckContext,
  cannotExpress,
  chosenByAws,
  convert,
  evenIfEmpty,
  type Input,
  into,
  type Rule,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
  unless,
  withRules,
} from '../../mapping/index.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { ON_DELETE } from '../common-rules.js';

// The controller compares whole targets exactly, and reads the numbers and flags that AWS leaves out as 0 and false.

const APPSYNC = cannotExpress("an AppSync target's GraphQL operation");

function orElse(input: Input, otherwise: RuleResult): RuleResult {
  return input.value && input.value.is !== 'null' ? input : otherwise;
}

/** A block with its rules, and the fields that must be written whether or not it has their attributes. */
function block(
  to: string,
  rules: Rules,
  always: Readonly<Record<string, [attribute: string, otherwise: RuleResult]>>,
): Rule {
  return convert(to, (input) => {
    if (!input.isSet()) return undefined;
    const fields = Object.entries(always).map(([field, [attribute, otherwise]]) => [
      field,
      orElse(input.get(attribute), otherwise),
    ]);
    return [withRules(input, rules), Object.fromEntries(fields)];
  });
}

function capacityProviders(name: string, base: string, weight: string): Rule {
  return convert('capacityProviderStrategy', (strategy, { layer }) => {
    if (layer === 'live' && !strategy.isSet()) return strategy.take();
    return strategy.items().map((item) => ({
      capacityProvider: item.get(name),
      base: orElse(item.get(base), 0),
      weight: orElse(item.get(weight), 0),
    }));
  });
}

export const TERRAFORM_TARGET: Rules = {
  arn: 'arn',
  'arn + target_id': together('id', (target) => orElse(target.get('target_id'), chosenByAws())),
  ...all(['id', 'rule', 'event_bus_name', 'region'], toolOnly('It names the rule that the target belongs to.')),
  force_destroy: ON_DELETE,
  appsync_target: APPSYNC,
  batch_target: into('batchParameters', {
    array_size: unless(0, 'arrayProperties.size'),
    job_attempts: unless(0, 'retryStrategy.attempts'),
  }),
  ecs_target: block(
    'ecsParameters',
    {
      capacity_provider_strategy: capacityProviders('capacity_provider', 'base', 'weight'),
      network_configuration: convert('networkConfiguration.awsVPCConfiguration', (network) =>
        network.isSet()
          ? {
              assignPublicIP: network.get('assign_public_ip').boolean() ? 'ENABLED' : 'DISABLED',
              securityGroups: network.get('security_groups'),
              subnets: network.get('subnets'),
            }
          : undefined,
      ),
      ordered_placement_strategy: 'placementStrategy',
      tags: convert('tags', (tags) => tags.entries().map(([key, value]) => ({ key, value }))),
    },
    {
      enableECSManagedTags: ['enable_ecs_managed_tags', false],
      enableExecuteCommand: ['enable_execute_command', false],
      taskCount: ['task_count', 1],
    },
  ),
  http_target: 'httpParameters',
  input_transformer: into('inputTransformer', { input_paths: 'inputPathsMap' }),
  kinesis_target: 'kinesisParameters',
  redshift_target: block(
    'redshiftDataParameters',
    { secrets_manager_arn: 'secretManagerARN' },
    { withEvent: ['with_event', false] },
  ),
  retry_policy: into('retryPolicy', { maximum_event_age_in_seconds: unless(0, 'maximumEventAgeInSeconds') }),
  run_command_targets: 'runCommandParameters.runCommandTargets',
  sagemaker_pipeline_target: 'sageMakerPipelineParameters',
  sqs_target: 'sqsParameters',
};

/** CloudFormation and the API differ only inside these two blocks. */
function apiTarget(ecs: Rules, redshift: Rules): Rules {
  return {
    AppSyncParameters: APPSYNC,
    EcsParameters: block(
      'ecsParameters',
      { CapacityProviderStrategy: capacityProviders('CapacityProvider', 'Base', 'Weight'), ...ecs },
      { enableECSManagedTags: ['EnableECSManagedTags', false], enableExecuteCommand: ['EnableExecuteCommand', false] },
    ),
    RedshiftDataParameters: block('redshiftDataParameters', redshift, { withEvent: ['WithEvent', false] }),
  };
}

export const CLOUDFORMATION_TARGET = apiTarget({ PlacementStrategies: 'placementStrategy', TagList: 'tags' }, {});

/** To the controller, an empty list or map in AWS's reply differs from none. */
export const LIVE_TARGET: Rules = {
  ...apiTarget(
    {
      CapacityProviderStrategy: capacityProviders('capacityProvider', 'base', 'weight'),
      NetworkConfiguration: into('networkConfiguration', {
        awsvpcConfiguration: into('awsVPCConfiguration', { SecurityGroups: evenIfEmpty('securityGroups') }),
      }),
      PlacementConstraints: evenIfEmpty('placementConstraints'),
      PlacementStrategy: evenIfEmpty('placementStrategy'),
      Tags: evenIfEmpty('tags'),
    },
    { Sqls: evenIfEmpty('sqls') },
  ),
  HttpParameters: into('httpParameters', {
    HeaderParameters: evenIfEmpty('headerParameters'),
    PathParameterValues: evenIfEmpty('pathParameterValues'),
    QueryStringParameters: evenIfEmpty('queryStringParameters'),
  }),
  InputTransformer: into('inputTransformer', { InputPathsMap: evenIfEmpty('inputPathsMap') }),
};

const BLOCKS_WITH_LISTS = ['ecsParameters', 'httpParameters', 'redshiftDataParameters'];

function mayHoldEmptyLists(target: Input): boolean {
  const lacksPaths = target.has('inputTransformer') && !target.get('inputTransformer').has('inputPathsMap');
  return lacksPaths || BLOCKS_WITH_LISTS.some((field) => target.has(field));
}

/** A tool may send an empty list for what its source leaves out, as Terraform does in an ECS target. */
export function whyTargetsMayDiffer(spec: Input, { live }: CheckContext): string | undefined {
  const targets = spec.get('targets');
  if (live || targets.value?.is !== 'list' || !targets.items().some(mayHoldEmptyLists)) return undefined;
  return `Only discovery shows the empty lists in its targets, and ACK rewrites a target that lacks one. ${RUN_DISCOVERY}`;
}
