import { ackArn, bySpec, defineKind, together } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { tagsOf } from './common.js';
import { engineDefaults, liveOverrides, PARAMETER_OVERRIDES, terraformGroup } from './parameters.js';

const DESCRIBE = 'rds describe-db-parameter-groups --db-parameter-group-name {name}';
const FAMILY = 'DBParameterGroups[].DBParameterGroupFamily';

const group = terraformGroup('aws_db_parameter_group');

export default defineKind('DBParameterGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:pg:{name}', live: 'DBParameterGroupArn' }),
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default\./ } },
  fields: {
    parameterOverrides: PARAMETER_OVERRIDES,
    description: 'rewritten',
    family: 'rewritten',
  },

  terraform: { sources: [{ ...group, rules: { ...group.rules, skip_destroy: ON_DELETE } }] },

  cloudformation: {
    sources: [
      {
        type: 'AWS::RDS::DBParameterGroup',
        attributes: { Ref: 'name', DBParameterGroupName: 'name' },
        rules: { DBParameterGroupName: 'name', Parameters: 'parameterOverrides' },
      },
    ],
  },

  live: {
    find: [{ call: 'rds describe-db-parameter-groups', each: 'DBParameterGroups[].DBParameterGroupName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'DBParameterGroups[0]', absent: ['DBParameterGroupNotFound'] },
      tagsOf(DESCRIBE, 'DBParameterGroups[].DBParameterGroupArn'),
      { as: 'Current', call: 'rds describe-db-parameters --db-parameter-group-name {name}', pick: 'Parameters' },
      engineDefaults('Defaults', 'describe-engine-default-parameters', DESCRIBE, FAMILY),
    ],
    rules: {
      DBParameterGroupName: 'name',
      DBParameterGroupFamily: 'family',
      'Current + Defaults': together('parameterOverrides', (live) =>
        liveOverrides(live.get('Current'), live.get('Defaults')),
      ),
    },
    match: ['description', 'family'],
  },
});
