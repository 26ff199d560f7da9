import { ackArn, all, bySpec, defineKind, noField } from '../../mapping/index.js';
import { tagsOf } from './common.js';

const DESCRIBE = 'rds describe-db-proxies --db-proxy-name {name}';
const KEEPS_TARGETS = 'The controller does not change the targets of a proxy, nor its connection pool.';

export default defineKind('DBProxy', {
  facts: {
    name: { spec: 'name' },
    arn: ackArn({ live: 'DBProxyArn' }),
    endpoint: { status: 'endpoint', live: 'Endpoint' },
  },
  identity: bySpec('name'),
  fields: {
    auth: {
      ifOmitted: 'rewritten',
      // It is compared in order, with the members that AWS fills in.
      evidence: 'discovery',
    },
    debugLogging: { ifOmitted: 'rewritten', default: false },
    engineFamily: 'rewritten',
    idleClientTimeout: { ifOmitted: 'rewritten', default: 1800 },
    requireTLS: { ifOmitted: 'rewritten', default: false },
    roleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    vpcSecurityGroupIDs: 'rewritten',
    vpcSubnetIDs: 'rewritten',
    // The controller never reads them, so it sees no difference.
    tags: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_db_proxy',
        attributes: { id: 'name', name: 'name', arn: 'arn', endpoint: 'endpoint' },
        rules: all(['default_auth_scheme', 'endpoint_network_type', 'target_connection_network_type'], noField()),
      },
    ],
    leavesAlone: { aws_db_proxy_default_target_group: KEEPS_TARGETS, aws_db_proxy_target: KEEPS_TARGETS },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::RDS::DBProxy',
        attributes: { Ref: 'name', DBProxyArn: 'arn', Endpoint: 'endpoint' },
        rules: {
          DBProxyName: 'name',
          ...all(['DefaultAuthScheme', 'EndpointNetworkType', 'TargetConnectionNetworkType'], noField()),
        },
      },
    ],
    leavesAlone: { 'AWS::RDS::DBProxyTargetGroup': KEEPS_TARGETS },
  },

  live: {
    find: [{ call: 'rds describe-db-proxies', each: 'DBProxies[].DBProxyName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'DBProxies[0]', absent: ['DBProxyNotFoundFault'] },
      tagsOf(DESCRIBE, 'DBProxies[].DBProxyArn'),
    ],
    rules: { DBProxyName: 'name' },
  },
});
