import {
  ackArn,
  all,
  bySpec,
  cannotExpress,
  convert,
  defineKind,
  erases,
  flag,
  into,
  isoTime,
  noField,
  type Rules,
  untilDiscovered,
} from '../../mapping/index.js';

const API: Rules = {
  SourceParameters: into('sourceParameters', {
    KinesisStreamParameters: into('kinesisStreamParameters', {
      StartingPositionTimestamp: isoTime('startingPositionTimestamp'),
    }),
  }),
  TargetParameters: into('targetParameters', { TimestreamParameters: cannotExpress('a Timestream target') }),
};

export default defineKind('Pipe', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:pipes:{region}:{account}:pipe/{name}', live: 'Arn' }),
  },
  identity: bySpec('name'),
  fields: {
    desiredState: erases('start the pipe'),
    description: erases('clear the description'),
    enrichment: erases('remove the enrichment'),
    enrichmentParameters: { ifOmitted: erases("clear the enrichment's parameters"), compared: 'as-text' },
    sourceParameters: { ifOmitted: erases('replace the filters and batch settings'), compared: 'as-text' },
    targetParameters: { ifOmitted: erases("replace the target's parameters"), compared: 'as-text' },
    roleARN: 'rewritten',
    source: 'rewritten',
    target: 'rewritten',
  },
  holds: [untilDiscovered('AWS fills in many parameters, and on any difference ACK updates the pipe.')],

  terraform: {
    sources: [
      {
        type: 'aws_pipes_pipe',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: {
          source_parameters: into('sourceParameters', {
            self_managed_kafka_parameters: into('selfManagedKafkaParameters', {
              vpc: into('vpc', { security_groups: 'securityGroup' }),
            }),
          }),
          target_parameters: into('targetParameters', {
            ecs_task_parameters: into('ecsTaskParameters', {
              'network_configuration.aws_vpc_configuration': into('networkConfiguration.awsVPCConfiguration', {
                assign_public_ip: flag('assignPublicIP', 'ENABLED', 'DISABLED'),
              }),
              tags: convert('tags', (tags) => tags.entries().map(([key, value]) => ({ key, value }))),
            }),
            sagemaker_pipeline_parameters: into('sageMakerPipelineParameters', {
              pipeline_parameter: 'pipelineParameterList',
            }),
          }),
          ...all(['kms_key_identifier', 'log_configuration'], noField()),
        },
        // The controller fails on a stopped pipe whose manifest has no state.
        defaults: { description: 'Managed by Terraform', desiredState: 'RUNNING' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Pipes::Pipe',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: { ...API, ...all(['KmsKeyIdentifier', 'LogConfiguration'], noField()) },
        defaults: { desiredState: 'RUNNING' },
      },
    ],
  },

  live: {
    find: [{ call: 'pipes list-pipes', each: 'Pipes[].Name', as: 'name' }],
    reads: [{ call: 'pipes describe-pipe --name {name}', absent: ['NotFoundException'] }],
    rules: API,
    match: ['source', 'target'],
  },
});
