import { all, convert, defineKind, type Input, noField, type Rules, together } from '../../mapping/index.js';
import { ec2Arn, isGiven, listing, TAG_FOLD } from './common.js';

const flowLogs = listing('describe-flow-logs', 'FlowLogs[]', 'FlowLogId');

/** What a flow log can watch. An attachment's id starts as a transit gateway's does, so it comes first. */
const WATCHED = [
  { type: 'VPC', argument: 'vpc_id', prefix: 'vpc-' },
  { type: 'Subnet', argument: 'subnet_id', prefix: 'subnet-' },
  { type: 'NetworkInterface', argument: 'eni_id', prefix: 'eni-' },
  { type: 'TransitGatewayAttachment', argument: 'transit_gateway_attachment_id', prefix: 'tgw-attach-' },
  { type: 'TransitGateway', argument: 'transit_gateway_id', prefix: 'tgw-' },
  { type: 'RegionalNatGateway', argument: 'regional_nat_gateway_id', prefix: 'nat-' },
];

function watchedBy(log: Input): (typeof WATCHED)[number] {
  return WATCHED.find(({ argument }) => isGiven(log.get(argument))) ?? log.refuse('watches nothing');
}

const TERRAFORM_TARGET: Rules = {
  [WATCHED.map(({ argument }) => argument).join(' + ')]: [
    together('resourceID', (log) => log.get(watchedBy(log).argument)),
    together('resourceType', (log) => watchedBy(log).type),
  ],
};

export default defineKind('FlowLog', {
  facts: {
    id: { status: 'flowLogID' },
    arn: ec2Arn('vpc-flow-log'),
    resourceID: { spec: 'resourceID', ofAnother: true },
    resourceType: { spec: 'resourceType' },
  },
  // The id alone finds it, but the controller ignores an annotation that lacks the other two.
  identity: {
    key: ['id'],
    adoptionFields: { flowLogID: 'id', resourceID: 'resourceID', resourceType: 'resourceType' },
  },
  fields: {
    resourceID: 'rewritten',
    resourceType: 'rewritten',
    deliverLogsPermissionARN: { ifOmitted: 'ignored', refersTo: 'iam/Role' },
    destinationOptions: 'ignored',
    logDestination: 'ignored',
    logDestinationType: 'ignored',
    logFormat: 'ignored',
    logGroupName: 'ignored',
    maxAggregationInterval: 'ignored',
    trafficType: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_flow_log',
        attributes: { id: 'id', arn: 'arn' },
        rules: { ...TERRAFORM_TARGET, iam_role_arn: 'deliverLogsPermissionARN', deliver_cross_account_role: noField() },
      },
    ],
    folds: TAG_FOLD,
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::FlowLog',
        attributes: { Ref: 'id', Id: 'id' },
        rules: all(['DeliverCrossAccountRole', 'TagFieldSpecifications'], noField()),
      },
    ],
  },

  live: {
    find: flowLogs.find,
    reads: [flowLogs.read],
    rules: {
      ResourceId: [
        'resourceID',
        convert('resourceType', (id) => WATCHED.find(({ prefix }) => id.string()?.startsWith(prefix))?.type),
      ],
    },
    match: ['resourceID', 'trafficType', 'logDestinationType'],
    lookups: ['ec2 describe-flow-logs --filter Name=resource-id,Values={resourceID}'],
  },
});
