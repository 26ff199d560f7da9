import { printableText, unknownValue } from '../../../model/value.js';
import { field, type Syntax } from '../source/syntax.js';
import { eventsOf } from './event.js';
import {
  arnOf,
  choiceOf,
  conditional,
  type Fragment,
  type FragmentMap,
  isOn,
  omit,
  s3Location,
  tagList,
  toSyntax,
  uploaded,
} from './fragment.js';
import { expandFunctionEvent } from './function-events.js';
import { addAlias, addInvokeConfig, addUrl } from './function-parts.js';
import type { Generator } from './output.js';
import { allow, RolePolicies, trustPolicy } from './role.js';

/** Properties that SAM interprets. The rest go to the Lambda function as they are. */
const INTERPRETED =
  `AssumeRolePolicyDocument AutoPublishAlias AutoPublishAliasAllProperties AutoPublishCodeSha256 CodeUri
  DeadLetterQueue DeploymentPreference EventInvokeConfig Events FunctionUrlConfig ImageUri InlineCode
  PermissionsBoundary Policies PropagateTags ProvisionedConcurrencyConfig RolePath SourceKMSKeyArn Tracing
  VersionDeletionPolicy VersionDescription`.split(/\s+/);

export const CREATED_BY_SAM = { 'lambda:createdBy': 'SAM' };

export function expandFunction(generator: Generator): void {
  const role = new RolePolicies(generator);
  const isDurable = isOn(generator.property('DurableConfig'));
  role.attachServicePolicy(isDurable ? 'AWSLambdaBasicDurableExecutionRolePolicy' : 'AWSLambdaBasicExecutionRole');
  const TracingConfig = tracing(generator, role);
  if (isOn(generator.property('VpcConfig'))) role.attachServicePolicy('AWSLambdaVPCAccessExecutionRole');
  const DeadLetterConfig = deadLetters(generator, role);

  const target = addAlias(generator);
  addUrl(generator, target);
  addInvokeConfig(generator, role);
  role.addDeclared();
  if (target) for (const event of eventsOf(generator)) expandFunctionEvent(event, target, role);

  generator.replace('AWS::Lambda::Function', {
    ...omit(generator.properties, ...INTERPRETED),
    Code: codeOf(generator),
    Description: descriptionOf(generator),
    Role: addRole(generator, role),
    Tags: tagList(generator.property('Tags'), CREATED_BY_SAM),
    CapacityProviderConfig: capacityOf(generator.property('CapacityProviderConfig')),
    TracingConfig,
    DeadLetterConfig,
  });
}

function codeOf(generator: Generator): Fragment {
  if (printableText(generator.property('PackageType')) === 'Image') {
    const isBuilt = field(generator.source.body, 'Metadata', 'Dockerfile') !== undefined;
    return { ImageUri: (isBuilt ? undefined : generator.property('ImageUri')) ?? uploaded('the image', generator.at) };
  }
  const SourceKMSKeyArn = generator.property('SourceKMSKeyArn');
  const inline = generator.property('InlineCode');
  if (inline) return { ZipFile: inline, SourceKMSKeyArn };
  const uri = generator.property('CodeUri');
  const location = s3Location(uri);
  if (!location) return uploaded('CodeUri', uri?.at ?? generator.at);
  return { S3Bucket: location.Bucket, S3Key: location.Key, S3ObjectVersion: location.Version, SourceKMSKeyArn };
}

function descriptionOf(generator: Generator): Fragment {
  const description = generator.property('Description');
  const digest = generator.property('AutoPublishAlias') && generator.property('AutoPublishCodeSha256');
  return digest ? { 'Fn::Join': [' ', [isOn(description) ? description : undefined, digest]] } : description;
}

function capacityOf(config: Syntax | undefined): Fragment {
  const settings = { ...omit(config, 'Arn'), CapacityProviderArn: field(config, 'Arn') };
  return config && { LambdaManagedInstancesCapacityProviderConfig: settings };
}

function tracing(generator: Generator, role: RolePolicies): Fragment {
  const written = generator.property('Tracing');
  // SAM looks through a parameter, but through no other function.
  const mode = written && field(written, 'Ref') ? generator.output.evaluate(written) : written;
  if (mode?.is === 'unknown') {
    role.attach(unknownValue(mode.why));
    return unknownValue(mode.why);
  }
  if (!mode || printableText(mode) === 'Disabled') return undefined;
  role.attachTracing();
  return { Mode: written };
}

function deadLetters(generator: Generator, role: RolePolicies): Fragment {
  const TargetArn = generator.property('DeadLetterQueue', 'TargetArn');
  if (!TargetArn) return undefined;
  const action =
    printableText(generator.property('DeadLetterQueue', 'Type')) === 'SNS' ? 'sns:Publish' : 'sqs:SendMessage';
  const PolicyDocument = { Version: '2012-10-17', Statement: [allow(action, TargetArn)] };
  role.embed({ PolicyName: 'DeadLetterQueuePolicy', PolicyDocument });
  return { TargetArn };
}

/** Creates the role where the function has none, which may be in one branch of an `Fn::If`. Returns the ARN to use. */
function addRole(generator: Generator, policies: RolePolicies): Fragment {
  const given = generator.property('Role');
  const choice = choiceOf(given);
  if (given && (!choice || (choice.whenTrue && choice.whenFalse))) return given;

  const logicalId = `${generator.logicalId}Role`;
  const properties: FragmentMap = {
    AssumeRolePolicyDocument: generator.property('AssumeRolePolicyDocument') ?? trustPolicy('lambda.amazonaws.com'),
    ...policies.properties(),
    Path: generator.property('RolePath'),
    PermissionsBoundary: generator.property('PermissionsBoundary'),
    Tags: tagList(generator.property('Tags'), CREATED_BY_SAM),
  };
  if (!choice?.whenTrue && !choice?.whenFalse) {
    generator.add(logicalId, 'AWS::IAM::Role', properties);
    return arnOf(logicalId);
  }
  const negation = `NOT${choice.condition}`;
  generator.output.conditions.set(negation, toSyntax({ 'Fn::Not': [{ Condition: choice.condition }] }, generator.at));
  generator.add(logicalId, 'AWS::IAM::Role', properties, { Condition: choice.whenTrue ? negation : choice.condition });
  return conditional(choice.condition, choice.whenTrue ?? arnOf(logicalId), choice.whenFalse ?? arnOf(logicalId));
}
