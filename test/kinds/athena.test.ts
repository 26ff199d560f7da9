import { expect, it } from 'vitest';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree, terraformOf } from './deployed.js';
import { heldFor, planOf, READY, template } from './support.js';

const WORKGROUP = 'aws_athena_workgroup.reports';
const CATALOG = 'aws_athena_data_catalog.partner';
const STATEMENT = 'aws_athena_prepared_statement.orders';
const TAGS = 'athena list-tags-for-resource --resource-arn arn:aws:athena:eu-west-1:123456789012';
const FUNCTION = 'arn:aws:lambda:eu-west-1:123456789012:function:partner';

const PARAMETERS = { catalog: 'partner', 'metadata-function': FUNCTION, 'record-function': FUNCTION };
const Configuration = {
  ResultConfiguration: {},
  RequesterPaysEnabled: false,
  EngineVersion: { SelectedEngineVersion: 'AUTO', EffectiveEngineVersion: 'Athena engine version 3' },
};

const replies = (Tags) => ({
  'athena get-work-group --work-group reports': { WorkGroup: { Name: 'reports', State: 'ENABLED', Configuration } },
  [`${TAGS}:workgroup/reports`]: { Tags },
  'athena get-data-catalog --name partner': {
    DataCatalog: { Name: 'partner', Type: 'LAMBDA', Parameters: PARAMETERS },
  },
  [`${TAGS}:datacatalog/partner`]: { Tags },
  'athena get-prepared-statement --work-group reports --statement-name orders': {
    PreparedStatement: { StatementName: 'orders', WorkGroupName: 'reports', QueryStatement: 'SELECT 1' },
  },
});

it('is the same in both dialects', async () => {
  const { terraform } = await expectDialectsToAgree('athena', {
    [WORKGROUP]: 'Reports',
    [CATALOG]: 'Partner',
    [STATEMENT]: 'Orders',
  });
  expect(terraform.object(WORKGROUP).spec.configuration.resultConfiguration.encryptionConfiguration).toEqual({
    encryptionOption: 'SSE_KMS',
    kmsKey: 'arn:aws:kms:eu-west-1:123456789012:key/0a',
  });
});

it("only a statement is ready on the source's word", async () => {
  const { entry } = await planOf(terraformOf('athena'), { trustSource: true });
  expect(entry(STATEMENT)).toMatchObject(READY);
  expect(entry(WORKGROUP).reasons).toContainEqual(expect.stringContaining('current value of: configuration'));
  expect(entry(CATALOG).reasons).toContainEqual(expect.stringContaining('current value of: parameters'));
});

it.each([
  [
    WORKGROUP,
    {
      name: 'reports',
      configuration: {
        resultConfiguration: {},
        requesterPaysEnabled: false,
        engineVersion: { selectedEngineVersion: 'AUTO', effectiveEngineVersion: 'Athena engine version 3' },
      },
    },
  ],
  [CATALOG, { name: 'partner', type: 'LAMBDA', parameters: PARAMETERS }],
  [STATEMENT, { name: 'orders', workGroup: 'reports', queryStatement: 'SELECT 1' }],
])('%s is exactly as discovery shows it', async (address, expected) => {
  const { verdict, spec } = await afterDiscovery('athena', address, replies(ACK_TAGS));
  expect([verdict, spec]).toEqual(['ready', expected]);
});

it.each([WORKGROUP, CATALOG])("%s needs ACK's tags first", async (address) => {
  expect(await afterDiscovery('athena', address, replies([]))).toMatchObject(heldFor('Adding its own tags'));
});

it.each([WORKGROUP, CATALOG])('%s cannot be read in another partition', async (address) => {
  const { entry } = await planOf(terraformOf('athena'), { region: 'us-gov-west-1' });
  expect(entry(address).reasons).toContainEqual(expect.stringContaining('cannot read it in aws-us-gov'));
});

it("skips the account's own catalog", async () => {
  const files = template({ Own: ['AWS::Athena::DataCatalog', { Name: 'AwsDataCatalog', Type: 'GLUE' }] });
  expect((await planOf(files)).entry('Own').verdict).toBe('skipped');
});
