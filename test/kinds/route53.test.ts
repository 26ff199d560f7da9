import { expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { state } from '../terraform/support.js';
import { fixture, planOf } from './support.js';

const ALIAS = {
  DNSName: 'd111111abcdef8.cloudfront.net.',
  HostedZoneId: 'Z2FDTNDATAQYW2',
  EvaluateTargetHealth: false,
};
const WWW = { Name: 'www.shop.example.', Type: 'A', TTL: 300, ResourceRecords: [{ Value: '192.0.2.10' }] };

function weighted(SetIdentifier: string, Weight: number) {
  const ResourceRecords = [{ Value: `${SetIdentifier}.shop.example` }];
  return { Name: 'api.shop.example.', Type: 'CNAME', SetIdentifier, Weight, TTL: 60, ResourceRecords };
}

/** A public zone and a private one of the same name, as the Route 53 API reference shapes them. */
function zones(privateRecords = [WWW]) {
  const records = [
    { Name: 'shop.example.', Type: 'TXT', TTL: 3600, ResourceRecords: [{ Value: '"v=spf1 -all"' }] },
    { Name: '\\052.shop.example.', Type: 'A', AliasTarget: ALIAS },
    weighted('amber', 5),
    weighted('blue', 0),
    WWW,
  ];
  const replies = {};
  const HostedZones = ['ZPRIVATE', 'ZPUBLIC'].map((id) => {
    const PrivateZone = id === 'ZPRIVATE';
    const HostedZone = { Id: `/hostedzone/${id}`, Name: 'shop.example.', Config: { PrivateZone } };
    const VPCs = PrivateZone
      ? [
          { VPCId: 'vpc-1', VPCRegion: 'eu-west-1' },
          { VPCId: 'vpc-2', VPCRegion: 'us-east-1' },
        ]
      : undefined;
    replies[`route53 get-hosted-zone --id ${id}`] = { HostedZone, VPCs };
    replies[`route53 list-tags-for-resource --resource-type hostedzone --resource-id ${id}`] = {
      ResourceTagSet: { Tags: [{ Key: 'Team', Value: 'web' }] },
    };
    replies[`route53 list-resource-record-sets --hosted-zone-id ${id}`] = {
      ResourceRecordSets: PrivateZone ? privateRecords : records,
    };
    return HostedZone;
  });
  return { discovered: discovered({ ...replies, 'route53 list-hosted-zones': { HostedZones } }) };
}

function record(body: string, zone = 'Z1') {
  return {
    'main.tf': `resource "aws_route53_record" "a" {\n zone_id = "${zone}"\n type = "A"\n ttl = 300\n${body}\n}`,
  };
}

test('Terraform and CloudFormation give the same specs, with full names and quoted text', async () => {
  const [terraform, cloudFormation] = [
    await planOf(fixture('route53', 'terraform')),
    await planOf(fixture('route53', 'cloudformation')),
  ];
  const anonymous = (key, value) => (key === 'from' ? {} : value);
  const specsOf = ({ plan }) => plan.objects.map(({ spec }) => JSON.stringify(spec, anonymous)).sort();
  expect([...terraform.unrecognised, ...cloudFormation.unrecognised]).toEqual([]);
  expect(specsOf(terraform)).toEqual(specsOf(cloudFormation));

  expect(terraform.object('aws_route53_record.www').spec.name).toBe('www.shop.example.');
  expect(terraform.object('aws_route53_record.spf').spec).toMatchObject({
    name: 'shop.example.',
    resourceRecords: [{ value: '"v=spf1 -all"' }],
  });
  expect(cloudFormation.object('Records.RecordSets[1]').spec.aliasTarget).toEqual({
    dnsName: 'd111111abcdef8.cloudfront.net',
    hostedZoneID: 'Z2FDTNDATAQYW2',
    evaluateTargetHealth: false,
  });
});

test('discovery tells the public zone from the private one, and finds its records', async () => {
  const { object } = await planOf(fixture('route53', 'terraform'), zones());
  expect(object('aws_route53_zone.shop')).toMatchObject({ verdict: 'ready', adoptionFields: { id: 'ZPUBLIC' } });
  for (const name of ['www', 'spf', 'wildcard', 'blue']) {
    const found = object(`aws_route53_record.${name}`);
    expect(found, name).toMatchObject({
      verdict: 'ready',
      adoptionFields: undefined,
      spec: { hostedZoneID: 'ZPUBLIC' },
    });
  }
  expect(object('aws_route53_record.wildcard').spec.name).toBe('*.shop.example.');
  expect(object('aws_route53_record.blue').spec).toMatchObject({ setIdentifier: 'blue', weight: 0 });
  expect(object('aws_route53_record.www').spec).not.toHaveProperty('setIdentifier');
});

test.each([
  ['', 'ZPUBLIC'],
  ['private_zone = true', 'ZPRIVATE'],
  ['tags = { Team = "web" }', undefined],
])('a record in a zone that a data source finds by name, with "%s"', async (filter, hostedZoneID) => {
  const source = `
    data "aws_route53_zone" "shop" {
      name = "shop.example"
      ${filter}
    }
    resource "aws_route53_record" "www" {
      zone_id = data.aws_route53_zone.shop.zone_id
      name    = "www.\${data.aws_route53_zone.shop.name}"
      type    = "A"
    }`;
  const www = (await planOf({ 'main.tf': source }, zones())).object('aws_route53_record.www');
  expect([www.verdict, www.spec.hostedZoneID]).toEqual([hostedZoneID ? 'ready' : 'needs-discovery', hostedZoneID]);
});

test('a private zone lists every VPC that AWS shows, not only its own', async () => {
  const source = 'resource "aws_route53_zone" "a" {\n name = "Shop.Example."\n vpc { vpc_id = "vpc-1" }\n}';
  const zone = (await planOf({ 'main.tf': source }, zones())).object('aws_route53_zone.a');
  expect(zone.adoptionFields).toEqual({ id: 'ZPRIVATE' });
  expect(zone.spec.vpcs).toEqual([
    { vpcID: 'vpc-1', vpcRegion: 'eu-west-1' },
    { vpcID: 'vpc-2', vpcRegion: 'us-east-1' },
  ]);
});

test.each([
  ['one zone has it', 'shop.example.', [], 'ready'],
  ['two zones have it', 'shop.example.', [WWW], 'needs-discovery'],
  ['only a zone of another name has it', 'example.', [], 'observe'],
])('a record that names its zone by name, when %s', async (_, HostedZoneName, privateRecords, verdict) => {
  const Properties = {
    HostedZoneName,
    Name: 'www.shop.example',
    Type: 'A',
    TTL: '300',
    ResourceRecords: ['192.0.2.10'],
  };
  const template = JSON.stringify({ Resources: { Www: { Type: 'AWS::Route53::RecordSet', Properties } } });
  expect((await planOf({ 'template.json': template }, zones(privateRecords))).object('Www').verdict).toBe(verdict);
});

test.each([
  ['www', 'needs-discovery'],
  ['www.eu', 'observe'],
])('the name %s in a zone of unknown name is not trusted', async (name, verdict) => {
  const { object } = await planOf(record(`name = "${name}"\nrecords = ["192.0.2.1"]`), { trustSource: true });
  expect(object('aws_route53_record.a').verdict).toBe(verdict);
});

test.each([
  [['192.0.2.1'], 'ready'],
  [['192.0.2.1', '192.0.2.2'], 'observe'],
])("state gives a record's full name, but not the order of %j", async (records, verdict) => {
  const deployed = {
    zone_id: 'Z1',
    name: 'www',
    fqdn: 'www.shop.example',
    type: 'A',
    ttl: 300,
    records,
    set_identifier: '',
  };
  const files = {
    ...record(`name = "www"\nrecords = ${JSON.stringify(records)}`),
    'terraform.tfstate': state(['aws_route53_record.a', { ...deployed, multivalue_answer_routing_policy: false }]),
  };
  const found = (await planOf(files, { trustSource: true })).object('aws_route53_record.a');
  expect(found.verdict).toBe(verdict);
  expect(found.spec).toEqual({
    hostedZoneID: 'Z1',
    name: 'www.shop.example.',
    recordType: 'A',
    ttl: 300,
    resourceRecords: records.map((value) => ({ value })),
  });
});
