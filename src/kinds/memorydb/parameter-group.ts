import { bySpec, convert, defineKind, erases, into } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'memorydb describe-parameter-groups';
const GROUP = '--parameter-group-name {name}';
const DESCRIBE = `${LIST} ${GROUP}`;

export default defineKind('ParameterGroup', {
  facts: nameAndArn('parametergroup'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default\./ } },
  fields: {
    name: { normalise: asReported },
    // The controller compares it with every parameter of the family, defaults included, in AWS's order.
    parameterNameValues: { ifOmitted: erases('reset every parameter'), evidence: 'discovery' },
    description: { ifOmitted: 'rewritten', unwritten: true },
    family: { ifOmitted: 'rewritten', unwritten: true },
  },

  terraform: {
    sources: [
      {
        type: 'aws_memorydb_parameter_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        defaults: { description: 'Managed by Terraform' },
        rules: { parameter: into('parameterNameValues', { name: 'parameterName', value: 'parameterValue' }) },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::MemoryDB::ParameterGroup',
        attributes: { Ref: 'name', ARN: 'arn' },
        rules: {
          ParameterGroupName: 'name',
          Parameters: convert('parameterNameValues', (parameters) =>
            parameters.entries().map(([parameterName, parameterValue]) => ({ parameterName, parameterValue })),
          ),
        },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'ParameterGroups[].Name', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'ParameterGroups[0]', absent: ['ParameterGroupNotFoundFault'] },
      tagsOf(DESCRIBE, 'ParameterGroups'),
      { as: 'Parameters', call: `memorydb describe-parameters ${GROUP}`, pick: 'Parameters' },
    ],
    rules: { Parameters: into('parameterNameValues', { Name: 'parameterName', Value: 'parameterValue' }) },
    match: ['family', 'description'],
  },
});
