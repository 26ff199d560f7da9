import { ackArn, bySpec, defineKind, together } from '../../mapping/index.js';
import { tagsOf } from './common.js';
import { engineDefaults, liveOverrides, PARAMETER_OVERRIDES, terraformGroup } from './parameters.js';

const LIST = 'rds describe-db-cluster-parameter-groups';
const GROUP = '--db-cluster-parameter-group-name {name}';
const DESCRIBE = `${LIST} ${GROUP}`;
const FAMILY = 'DBClusterParameterGroups[].DBParameterGroupFamily';

export default defineKind('DBClusterParameterGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({
      built: 'arn:{partition}:rds:{region}:{account}:cluster-pg:{name}',
      live: 'DBClusterParameterGroupArn',
    }),
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default\./ } },
  fields: {
    parameterOverrides: PARAMETER_OVERRIDES,
    description: 'rewritten',
    family: 'rewritten',
    parameters: 'ignored',
  },

  terraform: { sources: [terraformGroup('aws_rds_cluster_parameter_group')] },

  cloudformation: {
    sources: [
      {
        type: 'AWS::RDS::DBClusterParameterGroup',
        attributes: { Ref: 'name' },
        rules: { DBClusterParameterGroupName: 'name', Parameters: 'parameterOverrides' },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'DBClusterParameterGroups[].DBClusterParameterGroupName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'DBClusterParameterGroups[0]', absent: ['DBParameterGroupNotFound'] },
      tagsOf(DESCRIBE, 'DBClusterParameterGroups[].DBClusterParameterGroupArn'),
      { as: 'Current', call: `rds describe-db-cluster-parameters ${GROUP}`, pick: 'Parameters' },
      engineDefaults('InstanceDefaults', 'describe-engine-default-parameters', DESCRIBE, FAMILY),
      engineDefaults('ClusterDefaults', 'describe-engine-default-cluster-parameters', DESCRIBE, FAMILY),
    ],
    rules: {
      DBClusterParameterGroupName: 'name',
      DBParameterGroupFamily: 'family',
      'Current + InstanceDefaults + ClusterDefaults': together('parameterOverrides', (live) =>
        liveOverrides(live.get('Current'), live.get('InstanceDefaults'), live.get('ClusterDefaults')),
      ),
    },
    match: ['description', 'family'],
  },
});
