import {
  ackArn,
  all,
  bySpec,
  cannotExpress,
  convert,
  type Defaults,
  defineKind,
  erases,
  evenIfEmpty,
  type Fold,
  filledIn,
  type Input,
  into,
  noField,
  type RuleContext,
  type RuleResult,
  together,
  toolOnly,
  unless,
} from '../../mapping/index.js';
import { mapValue } from '../../model/value.js';
import { ON_DELETE } from '../common-rules.js';
import { anyPipeline } from '../common-writers.js';
import { FUNCTION_ARN, INVOKE_ARN, listFunctions, NAME_IN_ARN } from './function-name.js';
import {
  IN_API,
  IN_TERRAFORM,
  type InvokeConfigSpelling,
  invokeConfig,
  invokeConfigRules,
  isUnqualified,
  readInvokeConfig,
} from './invoke-config.js';

const GET_FUNCTION = 'lambda get-function --function-name {name}';

const ZIP = 'The manifest names no zip archive, so that ACK cannot redeploy one. The deployed code stays.';
const IMAGE = 'A manifest names the image that was deployed when it was generated, and ACK goes back to that one.';
const CODE = noField(ZIP);
const DUAL_STACK = cannotExpress('IPv6 traffic from dual-stack subnets');
const LAYER = 'The controller cannot look up a layer version: it would publish a new one. Functions keep their layers.';
const LEFT_AS_IT_IS = 'The Function has no field for it, and the controller leaves it as it is.';

/** Without `architectures` the controller deploys the code again. */
const ALWAYS: Defaults = {
  code: mapValue(),
  architectures: ['x86_64'],
  description: '',
  memorySize: 128,
  packageType: 'Zip',
  timeout: 3,
};

/** Only an image is compared, and the one that the source names may be older than the one that runs. */
function deployedCode(imageUri: Input): RuleResult {
  return imageUri.isSet() ? { imageURI: imageUri } : mapValue();
}

function loggingDefaults(format: string | undefined, { text }: RuleContext): Record<string, RuleResult> {
  const levels = format === 'JSON' ? { applicationLogLevel: 'INFO', systemLogLevel: 'INFO' } : {};
  return { logFormat: 'Text', logGroup: text('/aws/lambda/{name}'), ...levels };
}

function invokeConfigFold(spelling: InvokeConfigSpelling): Fold {
  return {
    parent: { namedBy: [spelling.name], when: (child) => isUnqualified(child, spelling) },
    rules: invokeConfigRules(spelling, (child) => {
      const qualifier = child.get(spelling.qualifier);
      const isLatest = (qualifier.string() ?? '$LATEST') === '$LATEST';
      return isLatest ? invokeConfig(child, spelling) : qualifier.refuse('names a published version');
    }),
  };
}

export default defineKind('Function', {
  facts: {
    name: { spec: 'name', partOf: { arn: NAME_IN_ARN } },
    arn: ackArn({ built: `${FUNCTION_ARN}{name}`, live: 'FunctionArn' }),
    invokeArn: { built: INVOKE_ARN },
  },
  identity: bySpec('name'),
  awsOwned: { live: 'MasterArn' },
  changedOnlyBy: /^(aws_lambda_|AWS::Lambda::)/,
  fields: {
    architectures: erases('deploy the code again'),
    codeSigningConfigARN: erases('stop checking the signature of the code'),
    deadLetterConfig: erases('remove the dead-letter queue'),
    environment: {
      ifOmitted: erases('replace the environment variables'),
      members: { variables: { confidential: 'environment' } },
    },
    functionEventInvokeConfig: erases('delete the destinations and retry settings for asynchronous calls'),
    kmsKeyARN: { ifOmitted: erases('stop encrypting the environment with its KMS key'), refersTo: 'kms/Key' },
    reservedConcurrentExecutions: erases('remove the reserved concurrency'),
    vpcConfig: {
      ifOmitted: erases('take the function out of its VPC'),
      members: { subnetIDs: { refersTo: 'ec2/Subnet' }, securityGroupIDs: { refersTo: 'ec2/SecurityGroup' } },
    },
    code: {
      ifOmitted: 'rewritten',
      writtenBy: [anyPipeline()],
      unwritten: (spec) => spec.get('packageType').string() === 'Zip',
    },
    description: 'rewritten',
    durableConfig: 'rewritten',
    ephemeralStorage: { ifOmitted: 'rewritten', default: { size: 512 } },
    fileSystemConfigs: 'rewritten',
    handler: 'rewritten',
    layers: 'rewritten',
    loggingConfig: {
      ifOmitted: 'rewritten',
      default: (_, context) => loggingDefaults(undefined, context),
      normalise: (logging, _, context) =>
        context.layer === 'source'
          ? filledIn(logging, loggingDefaults(logging.get('logFormat').string(), context))
          : logging,
    },
    memorySize: 'rewritten',
    packageType: 'rewritten',
    role: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    runtime: 'rewritten',
    snapStart: { ifOmitted: 'rewritten', default: { applyOn: 'None' } },
    tenancyConfig: 'rewritten',
    timeout: 'rewritten',
    tracingConfig: { ifOmitted: 'rewritten', default: { mode: 'PassThrough' } },
    imageConfig: 'ignored',
    publish: { ifOmitted: 'ignored', unread: true },
  },
  holds: [
    (spec, { live }) =>
      !live && spec.get('packageType').string() === 'Image'
        ? 'Only discovery shows which image runs now, and with any other ACK would deploy the code again.'
        : undefined,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_lambda_function',
        attributes: { id: 'name', function_name: 'name', arn: 'arn', invoke_arn: 'invokeArn' },
        rules: {
          function_name: 'name',
          description: evenIfEmpty('description'),
          'package_type + image_uri': together('code', (own, { layer }) =>
            layer === 'state' ? deployedCode(own.get('image_uri')) : mapValue(),
          ),
          package_type: 'packageType',
          image_uri: noField(IMAGE),
          ...all(['filename', 's3_bucket', 's3_key', 's3_object_version'], CODE),
          ...all(['code_sha256', 'source_code_hash', 'source_kms_key_arn'], CODE),
          reserved_concurrent_executions: unless(-1, 'reservedConcurrentExecutions'),
          // State has no block where AWS says None.
          snap_start: convert('snapStart', (block) => ({ applyOn: block.get('apply_on').string() ?? 'None' })),
          durable_config: into('durableConfig', { retention_period: 'retentionPeriodInDays' }),
          vpc_config: into('vpcConfig', { ipv6_allowed_for_dual_stack: DUAL_STACK }),
          capacity_provider_config: noField(),
          ...all(['publish', 'publish_to'], toolOnly('It publishes a version at each deployment.')),
          ...all(['skip_destroy', 'replace_security_groups_on_destroy', 'replacement_security_group_ids'], ON_DELETE),
        },
        defaults: ALWAYS,
      },
    ],
    folds: { aws_lambda_function_event_invoke_config: invokeConfigFold(IN_TERRAFORM) },
    leavesAlone: {
      aws_lambda_layer_version: LAYER,
      aws_lambda_layer_version_permission: LAYER,
      aws_lambda_function_recursion_config: LEFT_AS_IT_IS,
      aws_lambda_runtime_management_config: LEFT_AS_IT_IS,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Lambda::Function',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: {
          FunctionName: 'name',
          Code: noField(`${ZIP} ${IMAGE}`),
          DurableConfig: into('durableConfig', { KMSKeyArn: cannotExpress('the KMS key for durable executions') }),
          FileSystemConfigs: into('fileSystemConfigs', { S3FilesConfig: cannotExpress('the settings of an S3 mount') }),
          ...all(['AcceleratorConfig', 'RuntimeConfig'], noField()),
          VpcConfig: into('vpcConfig', { Ipv6AllowedForDualStack: DUAL_STACK }),
          ...all(
            ['CapacityProviderConfig', 'FunctionScalingConfig', 'RecursiveLoop', 'RuntimeManagementConfig'],
            noField(),
          ),
          PublishToLatestPublished: toolOnly('It publishes a version at each deployment.'),
        },
        defaults: ALWAYS,
      },
    ],
    folds: { 'AWS::Lambda::EventInvokeConfig': invokeConfigFold(IN_API) },
    leavesAlone: {
      'AWS::Lambda::LayerVersion': LAYER,
      'AWS::Lambda::LayerVersionPermission': LAYER,
      'AWS::Lambda::Version':
        'A published version never changes, and a Version object that missed it would publish another. Retain it.',
    },
  },

  live: {
    find: [listFunctions('name')],
    reads: [
      {
        call: GET_FUNCTION,
        pick: 'Configuration',
        absent: ['ResourceNotFoundException'],
        digest: 'Configuration.Environment.Variables',
        errors: {
          Environment: 'Configuration.Environment.Error',
          ImageConfigResponse: 'Configuration.ImageConfigResponse.Error',
        },
      },
      {
        call: GET_FUNCTION,
        pick: '{ImageUri: Code.ImageUri, Concurrency: Concurrency, Tags: Tags}',
        errors: { Tags: 'TagsError', ImageUri: 'Code.Error' },
      },
      readInvokeConfig('--function-name {name}'),
      {
        as: 'CodeSigningConfigArn',
        // AWS refuses the call for an image.
        using: { call: GET_FUNCTION, each: "[Configuration][?PackageType!='Image'].FunctionName", as: 'zipped' },
        call: 'lambda get-function-code-signing-config --function-name {zipped}',
        pick: 'CodeSigningConfigArn',
      },
    ],
    rules: {
      FunctionName: 'name',
      'FunctionName + ImageUri': together('code', (own) => deployedCode(own.get('ImageUri'))),
      'Concurrency.ReservedConcurrentExecutions': 'reservedConcurrentExecutions',
      Environment: 'environment',
      'ImageConfigResponse.ImageConfig': 'imageConfig',
      InvokeConfig: convert('functionEventInvokeConfig', (config) => invokeConfig(config, IN_API)),
      Layers: convert('layers', (layers) => layers.items().map((layer) => layer.get('Arn'))),
      VpcConfig: into('vpcConfig', { Ipv6AllowedForDualStack: DUAL_STACK }),
    },
    taggedByStacks: true,
  },
});
