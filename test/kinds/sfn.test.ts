import { expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { planOf, plansOf } from './support.js';

const STATES = 'arn:aws:states:eu-west-1:123456789012';
const CHECKOUT = 'aws_sfn_state_machine.checkout';

function machine(properties) {
  const Properties = { StateMachineName: 'checkout', ...properties };
  return { 'template.json': { Resources: { Checkout: { Type: 'AWS::StepFunctions::StateMachine', Properties } } } };
}

test('the fixture gives the same specs in both dialects', async () => {
  const { terraform, cloudFormation } = await plansOf('sfn', { trustSource: true });
  expect(cloudFormation.object('Checkout').spec).toEqual(terraform.object(CHECKOUT).spec);
  expect(cloudFormation.object('Approve').spec).toEqual(terraform.object('aws_sfn_activity.approve').spec);
  expect(terraform.object(CHECKOUT)).toMatchObject({
    verdict: 'ready',
    adoptionFields: { arn: `${STATES}:stateMachine:checkout` },
    spec: {
      definition: expect.stringContaining(`"Resource":"${STATES}:activity:approve"`),
      type_: 'STANDARD',
      loggingConfiguration: { level: 'ERROR', includeExecutionData: false },
      tracingConfiguration: { enabled: false },
    },
  });
});

test('only the placeholders that have a substitution are replaced', async () => {
  const placeholder = (name) => `\${${name}}`;
  const DefinitionString = `{"Seconds": ${placeholder('wait')}, "Comment": "${placeholder('other')}"}`;
  const { object } = await planOf(machine({ DefinitionString, DefinitionSubstitutions: { wait: 5 } }));
  expect(object('Checkout').spec.definition).toBe(`{"Seconds": 5, "Comment": "${placeholder('other')}"}`);
});

test('a definition in a bucket takes discovery', async () => {
  const files = machine({ DefinitionS3Location: { Bucket: 'artifacts', Key: 'checkout.json' } });
  expect((await planOf(files, { trustSource: true })).object('Checkout').verdict).toBe('needs-discovery');

  const arn = `${STATES}:stateMachine:checkout`;
  const replies = {
    [`stepfunctions describe-state-machine --state-machine-arn ${arn}`]: {
      name: 'checkout',
      definition: '{}',
      type: 'EXPRESS',
    },
    [`stepfunctions list-tags-for-resource --resource-arn ${arn}`]: { tags: [{ key: 'team', value: 'orders' }] },
  };
  expect((await planOf(files, { discovered: discovered(replies) })).object('Checkout')).toMatchObject({
    verdict: 'ready',
    spec: { definition: '{}', type_: 'EXPRESS', tags: [{ key: 'team', value: 'orders' }] },
  });
});
