import {
  bySpec,
  type CheckContext,
  cannotExpress,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  type RuleContext,
  type RuleResult,
  together,
  toolOnly,
  unless,
} from '../../mapping/index.js';
import { RUN_DISCOVERY } from '../../model/aws-call.js';
import { printableText } from '../../model/value.js';
import { ON_CREATE } from '../common-rules.js';
import { bareName, eachZoneAs, respelt, unescapeWildcard } from './names.js';

const GEOPROXIMITY = cannotExpress('geoproximity routing');
const ZONE = convert('hostedZoneID', (zone) => respelt(zone, (id) => id.replace('/hostedzone/', '')));

/** Without its final dot, the controller would add the zone's name to it and create that record. */
function fullName(name: string): string {
  return `${bareName(unescapeWildcard(name))}.`;
}

const FULL_NAME = convert('name', (name) => respelt(name, fullName));

function zoneNameOf(record: Input, { factOf, input }: RuleContext): string | undefined {
  const name = factOf(record.get('zone_id'), 'name');
  return name && input(name).string();
}

/** Terraform adds the zone's name to a name that does not end in it. */
function terraformName(record: Input, context: RuleContext): RuleResult {
  const name = bareName(record.get('name').string() ?? '');
  const deployed = record.get('fqdn').string();
  if (deployed) return fullName(deployed);

  const zone = zoneNameOf(record, context);
  if (zone === undefined) {
    return name.includes('.') ? fullName(name) : record.get('name').refuse('is relative to a zone of unknown name');
  }
  if (name === '') return fullName(zone);
  return fullName(name.endsWith(bareName(zone)) ? name : `${name}.${zone}`);
}

/** Terraform puts the quotes round a text record's values, and the controller does not. */
function terraformValues(record: Input): RuleResult {
  const isText = ['TXT', 'SPF'].includes(record.get('type').string() ?? '');
  const values = record.get('records').items();
  return values.map((value) => ({ value: isText ? `"${value.string() ?? ''}"` : value }));
}

function aliasAsRead(alias: Input): RuleResult {
  return {
    dnsName: respelt(alias.get('dnsName'), (name) => bareName(unescapeWildcard(name))),
    hostedZoneID: alias.get('hostedZoneID'),
    evaluateTargetHealth: alias.has('evaluateTargetHealth') ? alias.get('evaluateTargetHealth') : false,
  };
}

function unknownOrder(spec: Input, { live }: CheckContext): string | undefined {
  if (live || spec.get('resourceRecords').items().length <= 1) return undefined;
  return `Only discovery shows the order of its values, and ACK rewrites a record whose order differs. ${RUN_DISCOVERY}`;
}

function unconfirmedName(_: Input, context: CheckContext): string | undefined {
  const { attributes, dialect, live, text } = context;
  if (dialect !== 'terraform' || live || printableText(text('{fqdn}'))) return undefined;
  if (zoneNameOf(attributes, context) !== undefined) return undefined;
  return `Its name may be relative to a zone whose name is unknown, and ACK would create a record that it does not find. ${RUN_DISCOVERY}`;
}

function otherZone(_: Input, { attributes, live }: CheckContext): string | undefined {
  const found = live?.get('Zone.Name').string();
  const wanted = found && attributes.get('HostedZoneName').string();
  if (!found || !wanted || bareName(found) === bareName(wanted)) return undefined;
  return `Discovery found it in the zone ${found}, but the source names ${wanted}`;
}

export default defineKind('RecordSet', {
  facts: {
    hostedZoneID: { spec: 'hostedZoneID', ofAnother: true },
    recordName: { spec: 'name' },
    recordType: { spec: 'recordType' },
    setIdentifier: { spec: 'setIdentifier', built: '' },
    fqdn: {},
  },
  // The controller takes an `id` in adoption-fields for the id of a change, so there must be none.
  identity: bySpec('hostedZoneID', 'recordName', 'recordType', 'setIdentifier'),
  foundInAnyRegion: true,
  fields: {
    hostedZoneID: { refersTo: 'route53/HostedZone' },
    resourceRecords: erases("replace the record's values"),
    aliasTarget: { ifOmitted: erases("replace the record's alias"), normalise: aliasAsRead },
    healthCheckID: { ifOmitted: erases('take the health check off the record'), refersTo: 'route53/HealthCheck' },
    cidrRoutingConfig: 'rewritten',
    failover: 'rewritten',
    geoLocation: 'rewritten',
    multiValueAnswer: 'rewritten',
    region: 'rewritten',
    ttl: {
      ifOmitted: 'rewritten',
      // State gives an alias a TTL of 0.
      normalise: (ttl, spec) => (spec.has('aliasTarget') ? undefined : ttl),
    },
    weight: 'rewritten',
  },
  holds: [unknownOrder, unconfirmedName, otherZone],

  terraform: {
    sources: [
      {
        type: 'aws_route53_record',
        attributes: { fqdn: 'fqdn' },
        rules: {
          zone_id: ZONE,
          'name + fqdn': together('name', terraformName),
          type: 'recordType',
          records: together('resourceRecords', terraformValues),
          alias: into('aliasTarget', { name: 'dnsName', zone_id: 'hostedZoneID' }),
          cidr_routing_policy: 'cidrRoutingConfig',
          'failover_routing_policy.type': 'failover',
          geolocation_routing_policy: into('geoLocation', {
            continent: 'continentCode',
            country: 'countryCode',
            subdivision: 'subdivisionCode',
          }),
          geoproximity_routing_policy: GEOPROXIMITY,
          'latency_routing_policy.region': 'region',
          multivalue_answer_routing_policy: unless(false, 'multiValueAnswer'),
          'weighted_routing_policy.weight': 'weight',
          allow_overwrite: ON_CREATE,
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Route53::RecordSet',
        attributes: {},
        embeddedIn: [
          {
            type: 'AWS::Route53::RecordSetGroup',
            attribute: 'RecordSets',
            inherits: { HostedZoneId: 'HostedZoneId', HostedZoneName: 'HostedZoneName' },
          },
        ],
        rules: {
          HostedZoneId: ZONE,
          HostedZoneName: toolOnly("It names the zone; discovery finds the zone's id."),
          Name: FULL_NAME,
          Type: 'recordType',
          ResourceRecords: convert('resourceRecords', (values) => values.items().map((value) => ({ value }))),
          GeoProximityLocation: GEOPROXIMITY,
          Comment: toolOnly('It describes the change, and is not stored with the record.'),
        },
      },
    ],
  },

  live: {
    // Nothing sets a record apart but its name and type, so only its zone is searched for.
    find: [eachZoneAs('hostedZoneID')],
    reads: [
      {
        call: 'route53 list-resource-record-sets --hosted-zone-id {hostedZoneID}',
        pick: 'ResourceRecordSets',
        where: { Name: '{recordName}', Type: '{recordType}', SetIdentifier: '{setIdentifier}' },
        unescape: unescapeWildcard,
        absent: ['NoSuchHostedZone'],
      },
      {
        as: 'Zone',
        call: 'route53 list-hosted-zones',
        pick: 'HostedZones',
        where: { Id: '/hostedzone/{hostedZoneID}' },
      },
    ],
    rules: { 'Zone.Id': ZONE, Name: FULL_NAME, Type: 'recordType', GeoProximityLocation: GEOPROXIMITY },
    match: ['hostedZoneID', 'name'],
    lookups: ['route53 list-resource-record-sets --hosted-zone-id {hostedZoneID}', 'route53 list-hosted-zones'],
  },
});
