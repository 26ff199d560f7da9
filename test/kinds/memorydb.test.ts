import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { planOf, READY, stateOf, template, twinPlans } from './support.js';

const ARN = 'arn:aws:memorydb:eu-west-1:123456789012:subnetgroup/carts';
const LIST = 'memorydb describe-subnet-groups';
const ADDRESS = 'aws_memorydb_subnet_group.carts';

const stack = (SubnetGroupName = 'carts') =>
  template({ Carts: ['AWS::MemoryDB::SubnetGroup', { SubnetGroupName, SubnetIds: ['subnet-0a'] }] });

function repliesFor(Name: string, subnets: string[], Description = 'Managed by Terraform') {
  const arn = ARN.replace('carts', Name);
  const Subnets = subnets.map((Identifier) => ({ Identifier, AvailabilityZone: { Name: 'eu-west-1a' } }));
  return {
    [`${LIST} --subnet-group-name ${Name}`]: { SubnetGroups: [{ Name, Description, Subnets, ARN: arn }] },
    [`memorydb list-tags --resource-arn ${arn}`]: { TagList: [{ Key: 'Team', Value: 'shop' }] },
  };
}

it('is the same in both dialects, and refers to its subnets', async () => {
  const { specs, terraform } = await twinPlans('memorydb');
  const [spec, twin] = specs(ADDRESS, 'Carts');
  expect(spec).toEqual({
    name: 'carts',
    description: 'Where the cart store runs',
    subnetRefs: ['a', 'b'].map((subnet) => ({ from: { name: terraform.object(`aws_subnet.${subnet}`).name } })),
    tags: [{ key: 'Team', value: 'shop' }],
  });
  expect(twin).toEqual(spec);
});

it('has the description that Terraform sends for a silent source', async () => {
  const { terraform } = await twinPlans('memorydb');
  expect(terraform.object('aws_memorydb_subnet_group.scratch').spec.description).toBe('Managed by Terraform');
});

it('stays read-only on the source alone', async () => {
  expect((await planOf(stack())).entry('Carts').verdict).toBe('observe');
});

it('spells its name in lower case, as AWS reports it', async () => {
  expect((await planOf(stack('Carts'))).object('Carts').spec.name).toBe('carts');
});

it("takes its fields from discovery, and is ready without ACK's tags", async () => {
  const replies = repliesFor('carts', ['subnet-0a', 'subnet-0b'], 'Set by hand');
  const { entry, object } = await planOf(stack(), { discovered: discovered(replies) });
  expect(entry('Carts')).toMatchObject(READY);
  expect(object('Carts').spec).toEqual({
    name: 'carts',
    description: 'Set by hand',
    subnetIDs: ['subnet-0a', 'subnet-0b'],
    tags: [{ key: 'Team', value: 'shop' }],
  });
});

it('is not adopted if AWS has none of that name', async () => {
  const replies = { [`${LIST} --subnet-group-name carts`]: 'SubnetGroupNotFoundFault' };
  const { entry } = await planOf(stack(), { discovered: discovered(replies) });
  expect(entry('Carts').verdict).toBe('needs-discovery');
  expect(entry('Carts').reasons[0]).toContain('did not find it in AWS');
});

const GENERATED = {
  'main.tf': `resource "aws_memorydb_subnet_group" "carts" {
    name_prefix = "carts-"
    subnet_ids  = ["subnet-0b"]
  }`,
};
const [FIRST, SECOND] = ['carts-20260101000000000000000001', 'carts-20260101000000000000000002'];

it('tells generated names apart by their subnets', async () => {
  const replies = {
    [LIST]: { SubnetGroups: [{ Name: FIRST }, { Name: SECOND }] },
    ...repliesFor(FIRST, ['subnet-0a']),
    ...repliesFor(SECOND, ['subnet-0b']),
  };
  const { object } = await planOf(GENERATED, { discovered: discovered(replies) });
  expect(object(ADDRESS).spec.name).toBe(SECOND);
});

it('takes a generated name from state', async () => {
  const spec = { name: FIRST, description: 'Managed by Terraform' };
  const attributes = { ...spec, id: FIRST, name_prefix: 'carts-', subnet_ids: ['subnet-0b'], tags: {}, tags_all: {} };
  const { entry, object, unrecognised } = await planOf({ ...GENERATED, ...stateOf({ [ADDRESS]: attributes }) });
  expect(unrecognised).toEqual([]);
  expect(object(ADDRESS).spec).toEqual({ ...spec, subnetIDs: ['subnet-0b'] });
  expect(entry(ADDRESS)).toMatchObject(READY);
});

describe('a cluster and what it uses', () => {
  /** `call` describes the one resource, and `list` holds it in the reply. */
  function after(address: string, call: string, list: string, resource: object, more = {}) {
    return afterDiscovery('memorydb-cluster', address, {
      [`memorydb ${call}`]: { [list]: [{ ...resource, ARN }] },
      [`memorydb list-tags --resource-arn ${ARN}`]: { TagList: [] },
      ...more,
    });
  }

  it('are the same in both dialects, without the passwords', async () => {
    const { terraform } = await expectDialectsToAgree('memorydb-cluster', {
      'aws_memorydb_cluster.carts': 'Carts',
      'aws_memorydb_snapshot.launch': 'Launch',
      'aws_memorydb_user.web': 'Web',
      'aws_memorydb_acl.shop': 'Shop',
      'aws_memorydb_parameter_group.tuned': 'Tuned',
    });
    expect(terraform.object('aws_memorydb_user.web').spec.authenticationMode).toEqual({ type_: 'password' });
  });

  const carts = (changes = {}) =>
    after('aws_memorydb_cluster.carts', 'describe-clusters --cluster-name carts --show-shard-details', 'Clusters', {
      Name: 'carts',
      Status: 'available',
      ACLName: 'shop',
      NodeType: 'db.r7g.large',
      EngineVersion: '7.1',
      AutoMinorVersionUpgrade: false,
      NumberOfShards: 3,
      Shards: [{ NumberOfNodes: 1 }, { NumberOfNodes: 1 }, { NumberOfNodes: 1 }],
      SecurityGroups: [{ SecurityGroupId: 'sg-0b', Status: 'active' }],
      ...changes,
    });

  it('takes its size from AWS', async () => {
    expect(await carts()).toMatchObject({
      verdict: 'ready',
      spec: { nodeType: 'db.r7g.large', numShards: 3, numReplicasPerShard: 0, securityGroupIDs: ['sg-0b'] },
    });
  });

  it.each([
    [{ Status: 'updating' }, 'being updated'],
    [{ AutoMinorVersionUpgrade: true }, 'An automatic upgrade'],
    [{ MultiRegionClusterName: 'virxk-carts' }, 'multi-region cluster'],
  ])('holds a cluster with %o', async (changes, reason) => {
    expect(await carts(changes)).toMatchObject({
      verdict: 'observe',
      reasons: expect.arrayContaining([expect.stringContaining(reason)]),
    });
  });

  it("lists every parameter, in AWS's order, as the controller compares them", async () => {
    const Parameters = [
      { Name: 'zset-max', Value: '128' },
      { Name: 'notify', Value: '' },
      { Name: 'unset' },
      { Name: 'timeout', Value: '300' },
    ];
    const { verdict, spec } = await after(
      'aws_memorydb_parameter_group.tuned',
      'describe-parameter-groups --parameter-group-name tuned',
      'ParameterGroups',
      { Name: 'tuned', Family: 'memorydb_redis7' },
      { 'memorydb describe-parameters --parameter-group-name tuned': { Parameters } },
    );
    expect(verdict).toBe('ready');
    expect(spec.parameterNameValues).toEqual(
      Parameters.map(({ Name, Value }) => ({ parameterName: Name, parameterValue: Value })),
    );
  });

  it("takes a user's access as AWS expanded it", async () => {
    const user = {
      Name: 'web',
      AccessString: 'on ~* resetchannels -@all +@read',
      Authentication: { Type: 'password', PasswordCount: 1 },
    };
    const { verdict, spec } = await after('aws_memorydb_user.web', 'describe-users --user-name web', 'Users', user);
    expect(verdict).toBe('ready');
    expect(spec).toEqual({ name: 'web', accessString: user.AccessString, authenticationMode: { type_: 'password' } });
  });

  it("keeps an ACL's other users, and holds it while they change", async () => {
    const shop = (PendingChanges: object) =>
      after('aws_memorydb_acl.shop', 'describe-acls --acl-name shop', 'ACLs', {
        Name: 'shop',
        UserNames: ['web', 'batch'],
        PendingChanges,
      });
    expect(await shop({ UserNamesToAdd: [] })).toMatchObject({
      verdict: 'ready',
      spec: { userNames: ['web', 'batch'] },
    });
    expect((await shop({ UserNamesToAdd: ['cron'] })).reasons).toEqual([expect.stringContaining('being changed')]);
  });
});
