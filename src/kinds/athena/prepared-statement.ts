import { bySpec, defineKind } from '../../mapping/index.js';
import { eachWorkGroup, NOT_FOUND } from './common.js';

export default defineKind('PreparedStatement', {
  facts: { workGroup: { spec: 'workGroup', ofAnother: true }, name: { spec: 'name' } },
  identity: bySpec('workGroup', 'name'),
  fields: { queryStatement: 'rewritten', description: 'rewritten' },

  terraform: {
    sources: [
      {
        type: 'aws_athena_prepared_statement',
        attributes: { name: 'name', workgroup: 'workGroup' },
        physicalId: ['{workGroup}/{name}'],
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Athena::PreparedStatement',
        attributes: {},
        physicalId: ['{name}|{workGroup}', '{name}'],
        rules: { StatementName: 'name' },
      },
    ],
  },

  live: {
    find: [
      eachWorkGroup('workGroup'),
      {
        call: 'athena list-prepared-statements --work-group {workGroup}',
        each: 'PreparedStatements[].StatementName',
        as: 'name',
      },
    ],
    reads: [
      {
        call: 'athena get-prepared-statement --work-group {workGroup} --statement-name {name}',
        pick: 'PreparedStatement',
        absent: ['ResourceNotFoundException', ...NOT_FOUND],
      },
    ],
    rules: { StatementName: 'name', WorkGroupName: 'workGroup' },
    match: ['workGroup'],
  },
});
