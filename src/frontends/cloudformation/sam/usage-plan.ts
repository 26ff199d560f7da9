import { printableText } from '../../../model/value.js';
import { field, itemsOf } from '../source/syntax.js';
import { isOn, pick, ref } from './fragment.js';
import type { Generator, Output } from './output.js';

const SHARED = 'Serverless';
const SETTINGS = ['UsagePlanName', 'Description', 'Quota', 'Tags', 'Throttle'];

/** A usage plan with one key, for this API or for all that share it. The last of those gives its settings. */
export function addUsagePlan(generator: Generator, stageId: string): void {
  const { logicalId, output } = generator;
  const plan = generator.property('Auth', 'UsagePlan');
  const written = field(plan, 'CreateUsagePlan');
  const scope = written && printableText(output.evaluate(written));
  if (!plan || scope === 'NONE') return;
  // SAM joins the conditions of the APIs that share a plan.
  const isConditional = field(generator.source.body, 'Condition') !== undefined;
  if (scope === undefined || (scope === 'SHARED' && (isConditional || output.isSharedPlanLeft))) {
    if (scope === 'SHARED') leaveSharedPlan(output);
    generator.leave('the usage plan', 'resources');
    return;
  }

  const prefix = scope === 'SHARED' ? SHARED : logicalId;
  const [planId, keyId, linkId] = [`${prefix}UsagePlan`, `${prefix}ApiKey`, `${prefix}UsagePlanKey`];
  const earlier = (id: string, list: string): ReturnType<typeof itemsOf> =>
    itemsOf(field(output.declarations.get(id)?.body, 'Properties', list));
  const ApiStages = [...earlier(planId, 'ApiStages'), { ApiId: ref(logicalId), Stage: ref(stageId) }];
  const StageKeys = [...earlier(keyId, 'StageKeys'), { RestApiId: ref(logicalId), StageName: ref(stageId) }];
  removeGenerated(output, prefix);

  const settings = pick(plan, ...SETTINGS.filter((name) => isOn(field(plan, name))));
  generator.add(planId, 'AWS::ApiGateway::UsagePlan', { ...settings, ApiStages });
  generator.add(keyId, 'AWS::ApiGateway::ApiKey', { Enabled: true, StageKeys }, { DependsOn: [planId] });
  const link = { KeyId: ref(keyId), KeyType: 'API_KEY', UsagePlanId: ref(planId) };
  generator.add(linkId, 'AWS::ApiGateway::UsagePlanKey', link);
  output.nicknames.set(`${logicalId}.UsagePlan`, planId);
  output.nicknames.set(`${logicalId}.ApiKey`, keyId);
  output.nicknames.set(`${logicalId}.UsagePlanKey`, linkId);
}

/** Without one of its APIs the plan would be wrong, so none of it is kept. */
function leaveSharedPlan(output: Output): void {
  output.isSharedPlanLeft = true;
  removeGenerated(output, SHARED);
}

function removeGenerated({ declarations }: Output, prefix: string): void {
  for (const part of ['UsagePlan', 'ApiKey', 'UsagePlanKey']) {
    if (declarations.get(prefix + part)?.generatedBy) declarations.delete(prefix + part);
  }
}
