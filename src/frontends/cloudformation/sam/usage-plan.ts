import { printableText } from '../../../model/value.js';
import { field, itemsOf } from '../source/syntax.js';
import { isOn, pick, ref } from './fragment.js';
import type { Generator } from './output.js';

const SETTINGS = ['UsagePlanName', 'Description', 'Quota', 'Tags', 'Throttle'];

/** A usage plan with one key, for this API or for all that share it. The last of those gives its settings. */
export function addUsagePlan(generator: Generator, stageId: string): void {
  const { logicalId, output, source } = generator;
  const plan = generator.property('Auth', 'UsagePlan');
  const written = field(plan, 'CreateUsagePlan');
  const scope = written && printableText(output.evaluate(written));
  if (!plan || scope === 'NONE') return;
  // SAM joins the conditions of the APIs that share a plan.
  if (scope === undefined || (scope === 'SHARED' && field(source.body, 'Condition'))) {
    generator.leave('the usage plan', 'resources');
    return;
  }

  const prefix = scope === 'SHARED' ? 'Serverless' : logicalId;
  const [planId, keyId, linkId] = [`${prefix}UsagePlan`, `${prefix}ApiKey`, `${prefix}UsagePlanKey`];
  const earlier = (id: string, list: string): ReturnType<typeof itemsOf> =>
    itemsOf(field(output.declarations.get(id)?.body, 'Properties', list));
  const ApiStages = [...earlier(planId, 'ApiStages'), { ApiId: ref(logicalId), Stage: ref(stageId) }];
  const StageKeys = [...earlier(keyId, 'StageKeys'), { RestApiId: ref(logicalId), StageName: ref(stageId) }];
  for (const id of [planId, keyId, linkId])
    if (output.declarations.get(id)?.generatedBy) output.declarations.delete(id);

  const settings = pick(plan, ...SETTINGS.filter((name) => isOn(field(plan, name))));
  generator.add(planId, 'AWS::ApiGateway::UsagePlan', { ...settings, ApiStages });
  generator.add(keyId, 'AWS::ApiGateway::ApiKey', { Enabled: true, StageKeys }, { DependsOn: [planId] });
  const link = { KeyId: ref(keyId), KeyType: 'API_KEY', UsagePlanId: ref(planId) };
  generator.add(linkId, 'AWS::ApiGateway::UsagePlanKey', link);
  output.nicknames.set(`${logicalId}.UsagePlan`, planId);
  output.nicknames.set(`${logicalId}.ApiKey`, keyId);
  output.nicknames.set(`${logicalId}.UsagePlanKey`, linkId);
}
