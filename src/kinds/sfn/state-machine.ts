import {
  byAdoptionFields,
  defineKind,
  erases,
  filledIn,
  type Input,
  into,
  noField,
  type RuleResult,
  together,
  toolOnly,
} from '../../mapping/index.js';
import { factsOf, READ_TAGS } from './common.js';

const NO_LOGGING = { level: 'OFF', includeExecutionData: false };
const NO_TRACING = { enabled: false };
const VERSIONS = 'The controller has no field for versions and aliases, and leaves them as they are.';

/** CloudFormation replaces each `${name}` that it has a substitution for, in the text of the definition. */
function definitionOf(machine: Input): RuleResult {
  const inBucket = machine.get('DefinitionS3Location');
  if (inBucket.isSet()) return inBucket.refuse('keeps the definition outside the template');

  const written = machine.get(machine.get('DefinitionString').value ? 'DefinitionString' : 'Definition');
  const substitutions = new Map(machine.get('DefinitionSubstitutions').entries());
  machine.get('DefinitionSubstitutions').take();
  if (substitutions.size === 0) return written;

  const json = written.json();
  const text = typeof json === 'string' ? json : JSON.stringify(json);
  return text.replace(/\$\{([^}]+)\}/g, (placeholder, name: string) => {
    const substitution = substitutions.get(name);
    if (!substitution) return placeholder;
    const value = substitution.json();
    const isText = typeof value === 'string' || typeof json === 'string';
    return isText ? String(value) : substitution.refuse('is not text, and may replace the quotes around it too');
  });
}

export default defineKind('StateMachine', {
  facts: factsOf('stateMachine'),
  identity: byAdoptionFields({ arn: 'arn' }),
  changedOnlyBy: /^(aws_sfn_|AWS::StepFunctions::)/,
  fields: {
    definition: {
      ifOmitted: erases('replace the definition'),
      // The order of a definition's lists matters, unlike that of a policy's.
      compared: 'as-text',
    },
    name: 'rewritten',
    loggingConfiguration: {
      ifOmitted: 'rewritten',
      default: NO_LOGGING,
      normalise: (logging, _, { layer }) =>
        filledIn(logging, layer === 'live' ? { includeExecutionData: false } : NO_LOGGING),
    },
    roleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    tracingConfiguration: {
      ifOmitted: 'rewritten',
      default: NO_TRACING,
      normalise: (tracing) => filledIn(tracing, NO_TRACING),
    },
    type_: { ifOmitted: 'rewritten', default: 'STANDARD' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_sfn_state_machine',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        rules: {
          logging_configuration: into('loggingConfiguration', {
            log_destination: 'destinations.cloudWatchLogsLogGroup.logGroupARN',
          }),
          encryption_configuration: noField(),
          publish: toolOnly('It publishes a version at each deployment.'),
        },
      },
    ],
    leavesAlone: { aws_sfn_alias: VERSIONS },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::StepFunctions::StateMachine',
        attributes: { Ref: 'arn', Arn: 'arn', Name: 'name' },
        rules: {
          StateMachineName: 'name',
          StateMachineType: 'type_',
          'Definition + DefinitionString + DefinitionS3Location + DefinitionSubstitutions': together(
            'definition',
            definitionOf,
          ),
          EncryptionConfiguration: noField(),
        },
      },
    ],
    leavesAlone: {
      'AWS::StepFunctions::StateMachineAlias': VERSIONS,
      'AWS::StepFunctions::StateMachineVersion': VERSIONS,
    },
  },

  live: {
    find: [{ call: 'stepfunctions list-state-machines', each: 'stateMachines[].stateMachineArn', as: 'arn' }],
    reads: [
      {
        call: 'stepfunctions describe-state-machine --state-machine-arn {arn}',
        absent: ['StateMachineDoesNotExist'],
        quotes: { definition: ['variableReferences'] },
      },
      READ_TAGS,
    ],
    taggedByStacks: true,
  },
});
