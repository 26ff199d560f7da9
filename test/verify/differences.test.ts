import { describe, expect, it } from 'vitest';
import ec2 from '../../src/kinds/ec2/index.js';
import { fieldDifferences } from '../../src/verify/differences.js';

const [dhcpOptions, networkAcl, routeTable, vpc] = ['DHCPOptions', 'NetworkACL', 'RouteTable', 'VPC'].map((name) =>
  ec2.kinds.find((kind) => kind.name === name),
);

// As ec2 1.19.1 logged it for a VPC whose default security group has no rules.
const logged = { path: ['DisallowSecurityGroupDefaultRules'], desired: false, live: true };
const field = 'disallowSecurityGroupDefaultRules';

it("takes the controller's own default for a withheld field to be harmless, but not a value in the spec", () => {
  expect(fieldDifferences(vpc, { spec: {} }, [logged])).toEqual([{ field, writes: false }]);
  const asked = { ...logged, desired: true, live: false };
  expect(fieldDifferences(vpc, { spec: { [field]: true } }, [asked])).toEqual([{ field, writes: true }]);
});

// The harmless pairs are as ec2 1.19.1 logged them in the live proof, where it went on to write nothing.
describe('a list that the controller logs as different', () => {
  const inbound = { cidrBlock: '10.0.0.0/8', egress: false, protocol: '6', ruleAction: 'allow', ruleNumber: 100 };
  const outbound = { cidrBlock: '0.0.0.0/0', egress: true, protocol: '-1', ruleAction: 'allow', ruleNumber: 100 };
  const association = { networkACLAssociationID: 'aclassoc-1', networkACLID: 'acl-1', subnetID: 'subnet-1' };
  const toEndpoint = { destinationPrefixListID: 'pl-1', vpcEndpointID: 'vpce-1' };
  const domain = { key: 'domain-name', values: ['hub.internal'] };
  const servers = { key: 'domain-name-servers', values: ['10.30.0.2'] };
  const writes = (kind, name, desired, live) =>
    fieldDifferences(kind, { spec: {} }, [{ path: [name], desired, live }]).map((difference) => difference.writes);

  it.each([
    ['entries in another order', networkAcl, 'Entries', [inbound, outbound], [outbound, inbound]],
    ['an association without its ids', networkAcl, 'Associations', [{ subnetID: 'subnet-1' }], [association]],
    ["a gateway endpoint's route", routeTable, 'Routes', [], [toEndpoint]],
    ['DHCP options in another order', dhcpOptions, 'DHCPConfigurations', [domain, servers], [servers, domain]],
  ])('is harmless for %s', (_, kind, name, desired, live) => {
    expect(writes(kind, name, desired, live)).toEqual([false]);
  });

  it.each([
    ['a missing entry', networkAcl, 'Entries', [inbound], [outbound, inbound]],
    ['a changed entry', networkAcl, 'Entries', [{ ...inbound, ruleAction: 'deny' }], [inbound]],
    ['a missing subnet', networkAcl, 'Associations', null, [association]],
    ['a stale id', networkAcl, 'Associations', [{ ...association, networkACLAssociationID: 'old' }], [association]],
    ['another route to a prefix list', routeTable, 'Routes', [], [{ destinationPrefixListID: 'pl-1', gatewayID: 'g' }]],
    ['a route to a firewall', routeTable, 'Routes', [], [{ destinationCIDRBlock: '0.0.0.0/0', vpcEndpointID: 'v' }]],
  ])('writes for %s', (_, kind, name, desired, live) => {
    expect(writes(kind, name, desired, live)).toEqual([true]);
  });
});
