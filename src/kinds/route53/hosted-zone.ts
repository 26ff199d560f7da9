import {
  all,
  byAdoptionFields,
  convert,
  defineKind,
  type Input,
  noField,
  type RuleContext,
  type RuleResult,
  together,
  withheld,
} from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { links, neighbour } from '../common-writers.js';
import { bareName, eachZoneAs, respelt } from './names.js';

const NAME = convert('name', (name) => respelt(name, bareName));
const DNSSEC = "The controller does not read a zone's DNSSEC settings.";

/** The controller needs each VPC's region, which Terraform takes from the provider. */
function terraformVpc(vpc: Input, { text }: RuleContext): RuleResult {
  const region = vpc.get('vpc_region');
  return { vpcID: vpc.get('vpc_id'), vpcRegion: region.isSet() ? region : text('{region}') };
}

/** Neither tool says outright that a zone is private: it is if it has a VPC. */
function withPrivacy(config: Input, spec: Input, { layer }: RuleContext): RuleResult {
  if (layer === 'live') return config;
  return { comment: config.get('comment'), privateZone: spec.has('vpcs') };
}

export default defineKind('HostedZone', {
  facts: {
    id: { status: 'id' },
    name: { spec: 'name' },
    arn: { built: 'arn:{partition}:route53:::hostedzone/{id}' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  awsOwned: { live: 'HostedZone.LinkedService' },
  fields: {
    name: { ifOmitted: 'rewritten', normalise: (name) => respelt(name, (text) => `${text}.`) },
    // Without the list the associations stay, but a list that lacks a VPC disassociates it.
    vpcs: {
      ifOmitted: 'kept',
      evidence: 'discovery-or-trust',
      writtenBy: [neighbour('Another account', links({ aws_route53_vpc_association_authorization: ['zone_id'] }))],
    },
    delegationSetID: { ifOmitted: 'ignored', unread: true },
    hostedZoneConfig: { ifOmitted: 'ignored', normalise: withPrivacy },
    vpc: withheld('It would disassociate every other VPC; vpcs holds them all.'),
  },

  terraform: {
    sources: [
      {
        type: 'aws_route53_zone',
        attributes: { id: 'id', zone_id: 'id', name: 'name', arn: 'arn' },
        rules: {
          name: NAME,
          comment: 'hostedZoneConfig.comment',
          vpc: convert('vpcs', (vpcs, context) => vpcs.items().map((vpc) => terraformVpc(vpc, context))),
          force_destroy: ON_DELETE,
          enable_accelerated_recovery: noField(),
        },
        defaults: { hostedZoneConfig: { comment: 'Managed by Terraform' } },
      },
    ],
    folds: {
      aws_route53_zone_association: {
        parent: 'zone_id',
        rules: { 'vpc_id + vpc_region': together('vpcs', terraformVpc) },
      },
    },
    leavesAlone: {
      aws_route53_hosted_zone_dnssec: DNSSEC,
      aws_route53_key_signing_key: DNSSEC,
      aws_route53_query_log: "The controller does not read a zone's query logging.",
      aws_route53_vpc_association_authorization: "The controller does not read a zone's authorisations.",
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Route53::HostedZone',
        attributes: { Ref: 'id', Id: 'id' },
        tags: 'HostedZoneTags',
        rules: { Name: NAME, ...all(['HostedZoneFeatures', 'QueryLoggingConfig'], noField()) },
        defaults: { hostedZoneConfig: (spec) => ({ privateZone: spec.has('vpcs') }) },
      },
    ],
    leavesAlone: { 'AWS::Route53::DNSSEC': DNSSEC, 'AWS::Route53::KeySigningKey': DNSSEC },
  },

  live: {
    find: [eachZoneAs('id')],
    reads: [
      { call: 'route53 get-hosted-zone --id {id}', absent: ['NoSuchHostedZone'] },
      {
        as: 'Tags',
        call: 'route53 list-tags-for-resource --resource-type hostedzone --resource-id {id}',
        pick: 'ResourceTagSet.Tags',
      },
    ],
    rules: { 'HostedZone.Name': NAME, 'HostedZone.Config': 'hostedZoneConfig' },
    // A public zone and any number of private ones may have one name.
    match: ['hostedZoneConfig.privateZone', 'vpcs'],
    lookups: ['route53 list-hosted-zones-by-name --dns-name {name} --max-items 5'],
  },
});
