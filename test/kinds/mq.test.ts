import { expect, it } from 'vitest';
import { adopt, managed, manifests } from '../crossplane/support.js';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { planOf, stateOf } from './support.js';

const ADDRESS = 'aws_mq_broker.events';
const Tags = { Team: 'shop', ...Object.fromEntries(ACK_TAGS.map(({ Key, Value }) => [Key, Value])) };

const events = (changes = {}) =>
  afterDiscovery('mq', ADDRESS, {
    'mq list-brokers': { BrokerSummaries: [{ BrokerId: 'b-1' }] },
    'mq describe-broker --broker-id b-1': {
      BrokerId: 'b-1',
      BrokerName: 'events',
      EngineType: 'ActiveMQ',
      EngineVersion: '5.18.4',
      HostInstanceType: 'mq.m5.large',
      DeploymentMode: 'SINGLE_INSTANCE',
      AutoMinorVersionUpgrade: true,
      PubliclyAccessible: false,
      EncryptionOptions: { UseAwsOwnedKey: true },
      Logs: { Audit: false, General: true, GeneralLogGroup: '/aws/amazonmq/broker/b-1/general' },
      Users: [{ Username: 'app' }],
      Tags,
      ...changes,
    },
  });

it('maps the same spec from Terraform and CloudFormation, without its users', async () => {
  const { terraform } = await expectDialectsToAgree('mq', { [ADDRESS]: 'Events' });
  expect(terraform.object(ADDRESS).spec).toMatchObject({
    name: 'events',
    deploymentMode: 'SINGLE_INSTANCE',
    users: [],
  });
  expect(terraform.entry(ADDRESS).verdict).toBe('needs-discovery');
});

it('is found by its name, and written as it runs', async () => {
  const { verdict, spec, facts } = await events();
  expect([verdict, facts.get('id')]).toEqual(['ready', 'b-1']);
  expect(spec).toMatchObject({
    hostInstanceType: 'mq.m5.large',
    encryptionOptions: { useAWSOwnedKey: true },
    users: [],
  });
  expect(spec.logs).toEqual({ audit: false, general: true });
});

it('leaves the patch version open only where AWS changes it', async () => {
  expect((await events()).spec.engineVersion).toBe('5.18');
  expect((await events({ AutoMinorVersionUpgrade: false })).spec.engineVersion).toBe('5.18.4');
});

it("waits for ACK's tags, which the controller compares but never writes", async () => {
  expect((await events({ Tags: { Team: 'shop' } })).reasons).toEqual([expect.stringContaining('its own tags')]);
});

it('is held while a change waits for a reboot', async () => {
  expect((await events({ PendingHostInstanceType: 'mq.m5.xlarge' })).reasons).toEqual([
    expect.stringContaining('PendingHostInstanceType'),
  ]);
  expect((await events({ PendingSecurityGroups: [] })).verdict).toBe('ready');
});

it('is held until discovery shows whether a change is waiting', async () => {
  const { entry } = await planOf({
    'main.tf': 'resource "aws_mq_broker" "events" { broker_name = "events" }',
    ...stateOf({ [ADDRESS]: { id: 'b-1', broker_name: 'events' } }),
  });
  expect(entry(ADDRESS).reasons).toContainEqual(expect.stringContaining('no log shows those'));
});

it("never writes its directory's password", async () => {
  const directory = 'ldap_server_metadata {\nservice_account_username = "mq"\nservice_account_password = "hunter2"\n}';
  const { object } = await planOf({ 'main.tf': `resource "aws_mq_broker" "events" {\n${directory}\n}` });
  expect(object(ADDRESS).spec.ldapServerMetadata).toEqual({ serviceAccountUsername: 'mq' });
});

it("takes only a broker's id from Crossplane's external name", async () => {
  async function idFrom(name: string) {
    const metadata = { annotations: { 'crossplane.io/external-name': name } };
    const { entry } = await adopt({
      'mq.yaml': manifests(managed('mq/Broker', 'events', { brokerName: 'events' }, { metadata })),
    });
    return entry('events').object.facts.get('id');
  }
  const id = 'b-1234a5b6-78cd-901e-2f12-3a45b6c178d9';
  expect([await idFrom(id), await idFrom('events')]).toEqual([id, undefined]);
});
