import { printableText, unknownValue } from '../../../model/value.js';
import { field } from '../source/syntax.js';
import type { Invocable } from './event.js';
import { arnOf, choiceOf, type Fragment, notExpanded, omit, ref } from './fragment.js';
import type { Generator } from './output.js';
import { deliveryPolicy, type RolePolicies } from './role.js';

/** Returns what the function's events start: its alias, if it has one. Undefined if the alias has no known name. */
export function addAlias(generator: Generator): Invocable | undefined {
  const { logicalId, output } = generator;
  const written = generator.property('AutoPublishAlias');
  if (!written) return { logicalId, name: ref(logicalId), arn: arnOf(logicalId) };

  noteCodeDeploy(generator);
  const name = printableText(output.evaluate(written));
  if (name === undefined) {
    generator.leave('the alias, with the events,', 'resources');
    return undefined;
  }
  // The version's logical id is a digest of the uploaded code.
  generator.leave('the published version', 'own');
  const preference = generator.property('DeploymentPreference');
  if (preference) generator.leave('the DeploymentPreference', 'own');

  const aliasId = `${logicalId}Alias${name.replaceAll('-', 'D').replaceAll('_', 'U')}`;
  output.nicknames.set(`${logicalId}.Alias`, aliasId);
  const properties = {
    Name: written,
    FunctionName: ref(logicalId),
    FunctionVersion: unknownValue({
      cause: 'computed',
      message: `a version of ${logicalId} is published at deployment`,
    }),
    ProvisionedConcurrencyConfig: generator.property('ProvisionedConcurrencyConfig'),
  };
  const attributes = preference
    ? { UpdatePolicy: { CodeDeployLambdaAliasUpdate: { DeploymentGroupName: `${logicalId}DeploymentGroup` } } }
    : {};
  generator.add(aliasId, 'AWS::Lambda::Alias', properties, attributes);
  return { logicalId: aliasId, name: ref(aliasId), arn: ref(aliasId) };
}

/** SAM gives the CodeDeploy resources of a `DeploymentPreference` no policy, whatever the function has. */
function noteCodeDeploy(generator: Generator): void {
  const preference = generator.property('DeploymentPreference');
  if (!preference || /^false$/i.test(printableText(field(preference, 'Enabled')) ?? '')) return;
  const role = field(preference, 'Role') ? [] : ['CodeDeployServiceRole'];
  const addresses = ['ServerlessDeploymentApplication', `${generator.logicalId}DeploymentGroup`, ...role];
  generator.output.unretainable.push({
    what: `the \`DeploymentPreference\` of ${generator.logicalId}`,
    remedy: 'Its CodeDeploy resources go with the stack, which ends gradual deployments and harms no function.',
    addresses,
    at: preference.at ?? generator.at,
  });
}

export function addUrl(generator: Generator, target: Invocable | undefined): void {
  const config = generator.property('FunctionUrlConfig');
  if (!config || !target) return;
  const { logicalId } = generator;
  generator.add(`${logicalId}Url`, 'AWS::Lambda::Url', { ...omit(config), TargetFunctionArn: target.name });
  if (printableText(field(config, 'AuthType')) !== 'NONE') return;

  const everyone = { FunctionName: target.name, Principal: '*' };
  generator.add(`${logicalId}UrlPublicPermissions`, 'AWS::Lambda::Permission', {
    ...everyone,
    Action: 'lambda:InvokeFunctionUrl',
    FunctionUrlAuthType: 'NONE',
  });
  generator.add(`${logicalId}URLInvokeAllowPublicAccess`, 'AWS::Lambda::Permission', {
    ...everyone,
    Action: 'lambda:InvokeFunction',
    InvokedViaFunctionUrl: true,
  });
}

export function addInvokeConfig(generator: Generator, role: RolePolicies): void {
  const config = generator.property('EventInvokeConfig');
  if (!config) return;
  generator.add(`${generator.logicalId}EventInvokeConfig`, 'AWS::Lambda::EventInvokeConfig', {
    ...omit(config),
    FunctionName: ref(generator.logicalId),
    Qualifier: generator.property('AutoPublishAlias') ?? '$LATEST',
    DestinationConfig: {
      OnSuccess: addDestination(generator, role, 'OnSuccess'),
      OnFailure: addDestination(generator, role, 'OnFailure'),
    },
  });
}

/** SAM creates a queue or topic that is not given. */
function addDestination(generator: Generator, role: RolePolicies, outcome: string): Fragment {
  const config = generator.property('EventInvokeConfig', 'DestinationConfig', outcome);
  if (!config) return undefined;
  const prefix = `${generator.logicalId}EventInvokeConfig${outcome}`;
  const kind = printableText(field(config, 'Type'));
  const given = field(config, 'Destination');
  const choice = choiceOf(given);

  let Destination: Fragment = given;
  if (choice && !(choice.whenTrue && choice.whenFalse)) {
    generator.leave(`the conditional ${outcome} destination`, 'own');
    Destination = notExpanded(`the conditional ${outcome} destination`);
  } else if (!given) {
    const noun = kind === 'SNS' ? 'Topic' : 'Queue';
    generator.add(prefix + noun, kind === 'SNS' ? 'AWS::SNS::Topic' : 'AWS::SQS::Queue', {});
    generator.output.nicknames.set(`${generator.logicalId}.Destination${noun}`, prefix + noun);
    Destination = kind === 'SNS' ? ref(prefix + noun) : arnOf(prefix + noun);
  }
  const policy = deliveryPolicy(kind, prefix, Destination);
  if (policy) role.embed(policy);
  return { Destination };
}
