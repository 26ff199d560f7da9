import { expect, it } from 'vitest';
import { afterDiscovery } from './deployed.js';
import { planOf, READY, twinPlans } from './support.js';

const ADDRESS = 'aws_ses_configuration_set.receipts';

it('has only its name, and reports the settings that ACK leaves alone', async () => {
  const { specs, cloudformation } = await twinPlans('ses');
  expect(specs(ADDRESS, 'Receipts')).toEqual([{ name: 'receipts' }, { name: 'receipts' }]);
  expect(cloudformation.entry('Receipts')).toMatchObject({
    ...READY,
    leftovers: [{ attribute: 'DeliveryOptions', is: 'noField' }],
  });
});

it("is the same Kind in SES's second API", async () => {
  const main =
    'resource "aws_sesv2_configuration_set" "it" {\nconfiguration_set_name = "receipts"\ntags = { Team = "shop" }\n}';
  const { object, unrecognised } = await planOf({ 'main.tf': main }, { trustSource: true });
  expect([object('aws_sesv2_configuration_set.it').spec, unrecognised]).toEqual([{ name: 'receipts' }, []]);
});

it('is adopted only if AWS has it', async () => {
  const verdictAfter = async (reply: object | string) =>
    (
      await afterDiscovery('ses', ADDRESS, {
        'ses describe-configuration-set --configuration-set-name receipts': reply,
      })
    ).verdict;
  expect(await verdictAfter({ ConfigurationSet: { Name: 'receipts' } })).toBe('ready');
  expect(await verdictAfter('ConfigurationSetDoesNotExist')).toBe('needs-discovery');
});
