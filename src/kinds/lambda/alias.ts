import {
  ackArn,
  bySpec,
  cannotExpress,
  convert,
  defineKind,
  erases,
  evenIfEmpty,
  type Fold,
  type Input,
  into,
  keyed,
  type Parent,
  type RuleResult,
  toolOnly,
} from '../../mapping/index.js';
import { mapValue } from '../../model/value.js';
import { ON_DELETE } from '../common-rules.js';
import { anyPipeline, autoScaling, neighbour } from '../common-writers.js';
import { FUNCTION_ARN, INVOKE_ARN, listFunctions, NAME_IN_ARN, nameIn, qualifierOf, toName } from './function-name.js';
import {
  IN_API,
  IN_TERRAFORM,
  type InvokeConfigSpelling,
  invokeConfig,
  invokeConfigRules,
  readInvokeConfig,
} from './invoke-config.js';
import { CLOUDFORMATION_PERMISSION, permissionsIn, TERRAFORM_PERMISSION } from './permissions.js';

const THIS_ALIAS = '--function-name {functionName} --qualifier {name}';
const ONLY_THROUGH_URL = 'a permission that holds only for calls through the function URL';
const UNMANAGED_PERMISSION =
  "ACK manages only an adopted alias's permissions, and leaves this one in place, unmanaged. " +
  'Retain it when you remove it from the IaC, or its caller loses access.';
/** A deployment's own AppSpec names the alias, so any alias beside such an application may be the one. */
const CODE_DEPLOY = neighbour(
  'CodeDeploy',
  [{ type: 'aws_codedeploy_app' }, { type: 'AWS::CodeDeploy::Application' }],
  ({ attributes: app }) => (app.get('compute_platform').string() ?? app.get('ComputePlatform').string()) === 'Lambda',
);

/** A child names its alias in an attribute of its own, or as part of the function's name. */
function childOfAlias({ name, qualifier }: InvokeConfigSpelling): Parent {
  return {
    namedBy: [qualifier, name],
    when: (child) => child.get(qualifier).string() !== '$LATEST',
    matches: (child, { input, text }) =>
      qualifierOf(child.get(name), child.get(qualifier)) === input(text('{name}')).string() &&
      nameIn(child.get(name)) === input(text('{functionName}')).string(),
  };
}

function invokeConfigFold(spelling: InvokeConfigSpelling): Fold {
  return {
    parent: childOfAlias(spelling),
    rules: invokeConfigRules(spelling, (child) => invokeConfig(child, spelling)),
  };
}

/** Unlike a function's, an alias's config is read with both destinations, set or not. */
function withBothDestinations(config: Input): RuleResult {
  const destination = (outcome: string): RuleResult => config.get(`destinationConfig.${outcome}`).take() ?? mapValue();
  return {
    maximumEventAgeInSeconds: config.get('maximumEventAgeInSeconds'),
    maximumRetryAttempts: config.get('maximumRetryAttempts'),
    destinationConfig: { onFailure: destination('onFailure'), onSuccess: destination('onSuccess') },
  };
}

function whyPermissionsNeverMatch(spec: Input): string | undefined {
  const permissions = spec.get('permissions');
  if (permissions.value?.is !== 'list') return undefined;
  return permissions.items().some((permission) => permission.get('principal').string() === '*')
    ? 'The controller cannot read a permission for everyone, and would revoke and grant it again at every pass.'
    : undefined;
}

export default defineKind('Alias', {
  facts: {
    functionName: { spec: 'functionName', partOf: { arn: NAME_IN_ARN }, ofAnother: true },
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    qualifiedName: { built: '{functionName}:{name}' },
    arn: ackArn({ built: `${FUNCTION_ARN}{functionName}:{name}`, live: 'AliasArn' }),
    invokeArn: { built: INVOKE_ARN },
  },
  identity: bySpec('functionName', 'name'),
  fields: {
    functionName: { refersTo: 'lambda/Function' },
    permissions: { ifOmitted: erases('revoke the permissions that are not listed'), evidence: 'discovery-or-trust' },
    provisionedConcurrencyConfig: {
      ifOmitted: erases('delete the provisioned concurrency'),
      evidence: 'discovery-or-trust',
      writtenBy: [autoScaling(/(?<=^function:).+/, 'lambda:')],
    },
    functionEventInvokeConfig: {
      ifOmitted: erases('delete the destinations and retry settings for asynchronous calls'),
      normalise: withBothDestinations,
    },
    functionVersion: {
      ifOmitted: erases('move the traffic to another version'),
      // Deployment pipelines move aliases.
      evidence: 'discovery-or-trust',
      writtenBy: [CODE_DEPLOY, anyPipeline()],
    },
    description: { ifOmitted: 'rewritten', default: '' },
    routingConfig: { ifOmitted: 'rewritten', evidence: 'discovery-or-trust', writtenBy: [CODE_DEPLOY, anyPipeline()] },
  },
  holds: [whyPermissionsNeverMatch],

  terraform: {
    sources: [
      {
        type: 'aws_lambda_alias',
        attributes: { id: 'arn', arn: 'arn', name: 'name', invoke_arn: 'invokeArn' },
        physicalId: ['{functionName}/{name}'],
        rules: { function_name: toName, description: evenIfEmpty('description') },
      },
    ],
    folds: {
      aws_lambda_function_event_invoke_config: invokeConfigFold(IN_TERRAFORM),
      aws_lambda_permission: {
        parent: childOfAlias(IN_TERRAFORM),
        rules: {
          ...TERRAFORM_PERMISSION,
          statement_id_prefix: toolOnly('Terraform makes the statement id from it.'),
          invoked_via_function_url: cannotExpress(ONLY_THROUGH_URL),
        },
      },
      aws_lambda_provisioned_concurrency_config: {
        parent: childOfAlias(IN_TERRAFORM),
        rules: {
          provisioned_concurrent_executions: 'provisionedConcurrencyConfig.provisionedConcurrentExecutions',
          skip_destroy: ON_DELETE,
        },
      },
    },
    leavesAlone: { aws_lambda_permission: UNMANAGED_PERMISSION },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Lambda::Alias',
        attributes: { Ref: 'arn', AliasArn: 'arn' },
        rules: {
          FunctionName: toName,
          RoutingConfig: into('routingConfig', {
            AdditionalVersionWeights: keyed('additionalVersionWeights', 'FunctionVersion', 'FunctionWeight'),
          }),
        },
      },
    ],
    folds: {
      'AWS::Lambda::EventInvokeConfig': invokeConfigFold(IN_API),
      'AWS::Lambda::Permission': {
        parent: { namedBy: ['FunctionName'], matches: childOfAlias(IN_API).matches },
        rules: {
          ...CLOUDFORMATION_PERMISSION,
          InvokedViaFunctionUrl: cannotExpress(ONLY_THROUGH_URL),
        },
      },
    },
    leavesAlone: { 'AWS::Lambda::Permission': UNMANAGED_PERMISSION },
  },

  live: {
    find: [
      listFunctions('functionName'),
      { call: 'lambda list-aliases --function-name {functionName}', each: 'Aliases[].Name', as: 'name' },
    ],
    reads: [
      { call: 'lambda get-alias --function-name {functionName} --name {name}', absent: ['ResourceNotFoundException'] },
      readInvokeConfig(THIS_ALIAS),
      {
        as: 'ProvisionedConcurrency',
        call: `lambda get-provisioned-concurrency-config ${THIS_ALIAS}`,
        pick: 'RequestedProvisionedConcurrentExecutions',
        absent: ['ProvisionedConcurrencyConfigNotFoundException', 'ResourceNotFoundException'],
      },
      { as: 'Policy', call: `lambda get-policy ${THIS_ALIAS}`, pick: 'Policy', absent: ['ResourceNotFoundException'] },
    ],
    rules: {
      AliasArn: toName,
      InvokeConfig: convert('functionEventInvokeConfig', (config) => invokeConfig(config, IN_API)),
      ProvisionedConcurrency: 'provisionedConcurrencyConfig.provisionedConcurrentExecutions',
      Policy: [
        convert('permissions', permissionsIn),
        cannotExpress(ONLY_THROUGH_URL, (policy) => Boolean(policy.string()?.includes('lambda:InvokedViaFunctionUrl'))),
      ],
    },
    // Every function may have an alias called `live`.
    match: ['functionName'],
  },
});
