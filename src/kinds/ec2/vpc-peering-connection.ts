import {
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  flag,
  into,
  type Rules,
  toolOnly,
  withheld,
} from '../../mapping/index.js';
import { listing, TAG_FOLD } from './common.js';

const connections = listing(
  'describe-vpc-peering-connections',
  "VpcPeeringConnections[?Status.Code=='active' || Status.Code=='pending-acceptance']",
  'VpcPeeringConnectionId',
);

const IS_ACCEPTED = convert('acceptRequest', (status) => status.string() === 'active');
const UNREAD_OPTIONS = 'The controller never reads these options, and sends some of them again on every pass.';

const DNS_OPTION: Rules = { allow_remote_vpc_dns_resolution: 'allowDNSResolutionFromRemoteVPC' };
const OPTIONS: Rules = {
  accepter: into('accepterPeeringConnectionOptions', DNS_OPTION),
  requester: into('requesterPeeringConnectionOptions', DNS_OPTION),
};
const ACCEPTANCE: Rules = { auto_accept: flag('acceptRequest', true, undefined), accept_status: IS_ACCEPTED };

export default defineKind('VPCPeeringConnection', {
  facts: { id: { status: 'vpcPeeringConnectionID' } },
  identity: byAdoptionFields({ vpcPeeringConnectionID: 'id' }),
  fields: {
    acceptRequest: {
      ifOmitted: 'rewritten',
      // The other side may accept at any time.
      evidence: 'discovery-or-trust',
      default: chosenByAws,
    },
    vpcID: { ifOmitted: 'rewritten', refersTo: 'ec2/VPC' },
    peerOwnerID: 'ignored',
    peerRegion: 'ignored',
    peerVPCID: { ifOmitted: 'ignored', refersTo: 'ec2/VPC' },
    accepterPeeringConnectionOptions: withheld(UNREAD_OPTIONS),
    requesterPeeringConnectionOptions: withheld(UNREAD_OPTIONS),
  },

  terraform: {
    sources: [{ type: 'aws_vpc_peering_connection', attributes: { id: 'id' }, rules: { ...ACCEPTANCE, ...OPTIONS } }],
    folds: {
      ...TAG_FOLD,
      aws_vpc_peering_connection_options: { parent: 'vpc_peering_connection_id', rules: OPTIONS },
      aws_vpc_peering_connection_accepter: {
        parent: 'vpc_peering_connection_id',
        rules: {
          ...ACCEPTANCE,
          ...OPTIONS,
          // The two sides share their tags only within one account and region.
          tags: convert('tags', (tags) => (tags.take() && tags.isSet() ? chosenByAws() : undefined)),
        },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::VPCPeeringConnection',
        attributes: { Ref: 'id', Id: 'id' },
        rules: all(['PeerRoleArn', 'AssumeRoleRegion'], toolOnly('CloudFormation uses it to accept the request.')),
        defaults: { acceptRequest: true },
      },
    ],
  },

  live: {
    find: connections.find,
    reads: [connections.read],
    rules: {
      'Status.Code': IS_ACCEPTED,
      'RequesterVpcInfo.VpcId': 'vpcID',
      'AccepterVpcInfo.VpcId': 'peerVPCID',
      'AccepterVpcInfo.OwnerId': 'peerOwnerID',
      'AccepterVpcInfo.Region': 'peerRegion',
    },
    match: ['vpcID', 'peerVPCID'],
    lookups: ['ec2 describe-vpc-peering-connections --filters Name=requester-vpc-info.vpc-id,Values={vpcID}'],
  },
});
