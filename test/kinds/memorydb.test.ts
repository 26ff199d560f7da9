import { expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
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
