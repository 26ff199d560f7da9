import { describe, expect, test } from 'vitest';
import { plain, read, saved } from './support.js';

const NETWORK = `
Parameters:
  Cidr: { Type: String, Default: 10.0.0.0/16, Description: The block, AllowedValues: [10.0.0.0/16, 10.1.0.0/16] }
  Size: { Type: Number, Default: 2 }
Conditions:
  Wide: !Equals [!Ref Cidr, 10.1.0.0/16]
Resources:
  One: { Type: AWS::EC2::Subnet, Condition: Wide, Properties: { CidrBlock: !If [Wide, !Ref Cidr, other] } }
  Two: { Type: AWS::EC2::Subnet }
Outputs:
  Subnets: { Value: !Join [",", [!Ref One, !Ref Two]] }
  Second: { Value: !Ref Two, Export: { Name: net-second } }
  Unread: { Value: x }
`;

const stack = (url, more = '') => `{ Type: "AWS::CloudFormation::Stack", Properties: { TemplateURL: ${url}${more} } }`;

describe('nested stacks', () => {
  const FILES = {
    'main.yaml': `
Resources:
  Network: ${stack('parts/network.yaml', ', Parameters: { Cidr: 10.1.0.0/16 }, Tags: [{ Key: Tier, Value: net }]')}
  App: ${stack('./parts/app.yaml', ', Parameters: { Subnets: !GetAtt Network.Outputs.Subnets }')}
`,
    'parts/network.yaml': NETWORK,
    'parts/app.yaml': `
Parameters: { Subnets: { Type: "List<AWS::EC2::Subnet::Id>" } }
Resources:
  Data: ${stack('data.yaml', ', Parameters: { Subnets: !Join [",", !Ref Subnets], First: !Select [0, !Ref Subnets] }')}
`,
    'parts/data.yaml': `
Parameters: { Subnets: { Type: CommaDelimitedList }, First: { Type: String, Default: "" } }
Conditions: { HasFirst: !Not [!Equals [!Ref First, ""]] }
Resources:
  Group: { Type: AWS::RDS::DBSubnetGroup, Condition: HasFirst, Properties: { SubnetIds: !Ref Subnets } }
`,
  };

  test('parameters flow in and outputs flow out, at any depth, with their references', async () => {
    const estate = await read(FILES);
    expect(estate.deployments.map(({ id }) => id)).toEqual(['main.yaml']);
    expect(estate.properties('App/Data/Group')).toEqual({ SubnetIds: ['<Network/One.Ref>', '<Network/Two.Ref>'] });
    expect(plain(estate.get('App/Data/Group').exists)).toBe(true);
    expect(estate.get('App/Data/Group')).toMatchObject({
      id: 'main.yaml::App/Data/Group',
      unit: 'main.yaml::App/Data',
      at: { file: 'parts/data.yaml', line: 5 },
      stackEntry: { logicalId: 'Group', nesting: ['App', 'Data'] },
    });
    expect(plain(estate.get('Network/Two').inheritedTags)).toEqual({ Tier: 'net' });
    expect(estate.get('Network').skip.reason).toMatch(/own bookkeeping.*parts\/network\.yaml/);
    expect(estate.codes).toEqual([]);
  });

  test('each is a unit, and values keep their derivation from its inputs', async () => {
    const estate = await read(FILES);
    const [network] = estate.units;
    expect(network).toMatchObject({ definition: 'parts/network.yaml', definitionName: 'network', name: 'Network' });
    expect([...network.outputs.keys()]).toEqual(['Subnets']);
    const cidr = network.inputs.get('Cidr');
    expect([cidr.description, plain(cidr.default), cidr.allowed.length]).toEqual(['The block', '10.0.0.0/16', 2]);
    expect(network.inputs.get('Size').type).toEqual({ is: 'number' });

    const { operator, args } = estate.value('Network/One', 'CidrBlock').from;
    expect([operator, args.map(plain)]).toEqual(['if', [true, '10.1.0.0/16', 'other']]);
    expect(args[1].from).toMatchObject({ op: 'input', unit: network.id, name: 'Cidr' });
    expect(estate.get('Network/One').exists.from.operator).toBe('equals');
  });

  test.each([
    'https://s3.amazonaws.com/bucket/v2/net%20work/vpc.yaml',
    '!Sub "https://${Bucket}.s3.${AWS::URLSuffix}/net work/vpc.yaml"',
    '!Join ["/", [!Ref Bucket, net work, vpc.yaml]]',
  ])('%s is matched to the local file with the longest common ending', async (url) => {
    const estate = await read({
      'main.yaml': `Parameters: { Bucket: { Type: String } }\nResources: { Network: ${stack(url)} }`,
      'net work/vpc.yaml': NETWORK,
      'old/vpc.yaml': NETWORK,
    });
    expect(estate.units.map(({ definition }) => definition)).toEqual(['net work/vpc.yaml']);
    expect(estate.deployments.map(({ id }) => id)).toEqual(['main.yaml', 'old/vpc.yaml']);
  });

  test.each([
    ['https://b.s3.amazonaws.com/vpc.yaml', 'warning ambiguous-template'],
    ['https://b.s3.amazonaws.com/other.yaml', 'warning missing-template'],
    ['vpc.yaml', 'warning missing-template'],
    ['main.yaml', 'error recursive-template'],
  ])('%s gives %s, and an incomplete inventory', async (url, code) => {
    const estate = await read({
      'main.yaml': `Resources: { N: ${stack(url)} }`,
      'a/vpc.yaml': NETWORK,
      'b/vpc.yaml': NETWORK,
    });
    expect(estate.codes).toContain(code);
    expect(estate.units).toEqual([]);
    expect(estate.deployments.find(({ id }) => id === 'main.yaml').incomplete).toHaveLength(1);
  });

  test('templates that only call each other are still read, once', async () => {
    const estate = await read({
      'a.yaml': `Resources: { B: ${stack('b.yaml')} }`,
      'b.yaml': `Resources: { A: ${stack('a.yaml')} }`,
    });
    expect(estate.addresses).toEqual(['B', 'B/A']);
    expect(estate.codes).toEqual(['error recursive-template']);
  });

  test('one whose condition is false is left out, and its template is no root', async () => {
    const estate = await read({
      'main.yaml': `
Conditions: { Never: !Equals [a, b] }
Resources: { N: { Type: "AWS::CloudFormation::Stack", Condition: Never, Properties: { TemplateURL: vpc.yaml } } }`,
      'vpc.yaml': NETWORK,
    });
    expect([estate.deployments.length, estate.units, estate.resources]).toEqual([1, [], []]);
  });

  test('a secret stays secret in a parameter that is not NoEcho', async () => {
    const estate = await read({
      'main.yaml': `Parameters: { Key: { Type: String, NoEcho: true, Default: x } }
Resources: { N: ${stack('inner.yaml', ', Parameters: { List: !Ref Key }')} }`,
      'inner.yaml': `Parameters: { List: { Type: CommaDelimitedList } }
Resources: { Q: { Type: AWS::SQS::Queue, Properties: { QueueName: !Select [0, !Ref List] } } }`,
    });
    expect(estate.value('N/Q', 'QueueName').secret).toBe(true);
  });
});

describe('Fn::ImportValue', () => {
  const IMPORTER = `
Parameters: { Parent: { Type: String, Default: net } }
Resources:
  Link: { Type: AWS::EC2::SubnetRouteTableAssociation, Properties: { SubnetId: { Fn::ImportValue: !Sub "\${Parent}-second" } } }
`;
  const exportsList = (Value) => saved({ 'cloudformation list-exports': { Exports: [{ Name: 'net-second', Value }] } });

  test("gives the exporting template's reference", async () => {
    const estate = await read({ 'a.yaml': IMPORTER, 'z.yaml': NETWORK }, {}, exportsList('subnet-1'));
    expect(estate.value('Link', 'SubnetId').refersTo).toEqual({ resource: 'z.yaml::Two', attribute: 'Ref' });
  });

  test('is unknown when two templates export the name', async () => {
    const estate = await read({ 'a.yaml': IMPORTER, 'y.yaml': NETWORK, 'z.yaml': NETWORK });
    expect(estate.value('Link', 'SubnetId').why.message).toBe(
      'more than one stack exports net-second (y.yaml, z.yaml)',
    );
    expect(estate.lookups).toEqual([{ region: undefined, args: ['cloudformation', 'list-exports'] }]);
  });

  test('falls back on the saved exports', async () => {
    expect((await read(IMPORTER, {}, exportsList('subnet-1'))).properties('Link')).toEqual({ SubnetId: 'subnet-1' });
  });

  test('an export whose condition imports it is an invalid expression', async () => {
    const estate = await read(`
Resources: { Q: { Type: AWS::SQS::Queue, Properties: { QueueName: !ImportValue x } } }
Outputs: { Out: { Value: a, Condition: !ImportValue x, Export: { Name: x } } }`);
    expect(estate.codes).toEqual(['warning invalid-expression']);
  });

  test('does not hang on stacks that import from each other', async () => {
    const relay = (from, to) => `
Resources: { Q: { Type: AWS::SQS::Queue, Properties: { QueueName: !ImportValue ${from} } } }
Outputs: { Out: { Value: !ImportValue ${from}, Export: { Name: ${to} } } }`;
    const estate = await read({ 'a.yaml': relay('x', 'y'), 'b.yaml': relay('y', 'x') });
    expect(estate.properties('a.yaml::Q')).toEqual({ QueueName: '<error>' });
  });
});
