import { printableText, unknownValue } from '../../../model/value.js';
import { entriesOf, field, type Syntax } from '../source/syntax.js';
import { addHttpDomain, addRestDomain } from './api-domain.js';
import { stageSuffixOf } from './api-events.js';
import {
  type Fragment,
  isOn,
  notExpanded,
  omit,
  pick,
  ref,
  s3Location,
  tagList,
  toSyntax,
  uploaded,
} from './fragment.js';
import type { Generator } from './output.js';
import { addUsagePlan } from './usage-plan.js';

const DEFAULT_STAGE = '$default';
const STAGE_PROPERTIES = [
  ...['StageName', 'CacheClusterEnabled', 'CacheClusterSize', 'Variables', 'MethodSettings', 'AccessLogSetting'],
  ...['CanarySetting', 'TracingEnabled'],
];
const HTTP_STAGE_PROPERTIES = ['StageVariables', 'AccessLogSettings', 'DefaultRouteSettings', 'RouteSettings'];

export function expandRestApi(generator: Generator): void {
  const { logicalId, properties } = generator;
  const switches = ['FailOnWarnings', 'Name', 'Description', 'Mode', 'ApiKeySourceType', 'Policy'];
  generator.replace('AWS::ApiGateway::RestApi', {
    ...pick(properties, 'BinaryMediaTypes', 'MinimumCompressionSize'),
    ...pick(properties, ...switches.filter((name) => isOn(generator.property(name)))),
    ...endpointOf(generator),
    ...definitionOf(generator),
  });

  const stageId = logicalId + stageIdOf(generator.property('StageName'));
  const tags = generator.property('Tags');
  generator.output.nicknames.set(`${logicalId}.Stage`, stageId);
  generator.add(stageId, 'AWS::ApiGateway::Stage', {
    ...pick(properties, ...STAGE_PROPERTIES),
    RestApiId: ref(logicalId),
    DeploymentId: addDeployment(generator),
    Tags: tags && tagList(tags),
  });
  addAuthorizerPermissions(
    generator,
    (authorizer) => !isSet(generator, authorizer, 'DisableFunctionDefaultPermissions'),
  );
  addUsagePlan(generator, stageId);
  addRestDomain(generator, stageId);
}

export function expandHttpApi(generator: Generator): void {
  const { logicalId, properties } = generator;
  const failOnWarnings = generator.property('FailOnWarnings');
  generator.replace('AWS::ApiGatewayV2::Api', {
    FailOnWarnings: isOn(failOnWarnings) ? failOnWarnings : undefined,
    ...definitionOf(generator),
  });

  const name = generator.property('StageName');
  const isDefault = !isOn(name) || printableText(name) === DEFAULT_STAGE;
  const stageId = logicalId + (isDefault ? 'ApiGatewayDefaultStage' : stageIdOf(name));
  const Tags = httpTagsOf(generator);
  generator.output.nicknames.set(`${logicalId}.Stage`, stageId);
  generator.add(stageId, 'AWS::ApiGatewayV2::Stage', {
    ...pick(properties, ...HTTP_STAGE_PROPERTIES),
    ApiId: ref(logicalId),
    StageName: isDefault ? DEFAULT_STAGE : name,
    AutoDeploy: true,
    Tags,
  });
  addAuthorizerPermissions(generator, (authorizer) => isSet(generator, authorizer, 'EnableFunctionDefaultPermissions'));
  addHttpDomain(generator, stageId, Tags);
}

function stageIdOf(name: Syntax | undefined): string {
  const { suffix, isName } = stageSuffixOf(name);
  return isName ? `${suffix}Stage` : `Stage${suffix}`;
}

/** No manifest holds a definition, so the one that SAM builds from the events is not worked out. */
function definitionOf(generator: Generator): Record<string, Fragment> {
  const uri = generator.property('DefinitionUri');
  if (!uri) return { Body: notExpanded('the OpenAPI definition') };
  return { BodyS3Location: s3Location(uri) ?? uploaded('DefinitionUri', uri.at ?? generator.at) };
}

function endpointOf(generator: Generator): Record<string, Fragment> {
  const written = generator.property('EndpointConfiguration');
  let type: Fragment = field(written, 'Type') ?? written;
  if (!written) {
    // Only the commercial regions have edge endpoints, which are the default there.
    const partition = generator.output.evaluate(toSyntax(ref('AWS::Partition'), generator.at));
    if (partition.is === 'unknown') return { EndpointConfiguration: unknownValue(partition.why) };
    if (printableText(partition) === 'aws') return {};
    type = 'REGIONAL';
  }
  const EndpointConfiguration = {
    Types: [type],
    VpcEndpointIds: field(written, 'VPCEndpointIds') ?? field(written, 'VpcEndpointIds'),
    IpAddressType: field(written, 'IpAddressType'),
  };
  return { EndpointConfiguration, Parameters: { endpointConfigurationTypes: type } };
}

/** Returns the deployment's id. Its logical id is a digest of the definition, so only the deployed stack gives it. */
function addDeployment(generator: Generator): Fragment {
  const { logicalId, output } = generator;
  const type = 'AWS::ApiGateway::Deployment';
  const deploymentId = output.deployedWithDigest(`${logicalId}Deployment`, type);
  if (deploymentId === undefined) {
    generator.leave('the deployment', 'own');
    return notExpanded(`the deployment of ${logicalId}`);
  }
  output.nicknames.set(`${logicalId}.Deployment`, deploymentId);
  generator.add(deploymentId, type, {
    RestApiId: ref(logicalId),
    Description: notExpanded("the definition's digest"),
    StageName: isOn(generator.property('OpenApiVersion')) ? undefined : 'Stage',
  });
  return ref(deploymentId);
}

/** SAM adds its own tag only where it can write the definition, which must be OpenAPI 3. */
function httpTagsOf(generator: Generator): Fragment {
  const body = generator.property('DefinitionBody');
  const tags = generator.property('Tags');
  if (generator.property('DefinitionUri')) return tags;
  const isWritable = !body || (printableText(field(body, 'openapi'))?.startsWith('3') && field(body, 'paths'));
  return isWritable ? { ...omit(tags), 'httpapi:createdBy': 'SAM' } : notExpanded('whether SAM adds its tag');
}

function addAuthorizerPermissions(generator: Generator, isWanted: (authorizer: Syntax) => boolean): void {
  const { logicalId } = generator;
  for (const [name, authorizer] of entriesOf(generator.property('Auth', 'Authorizers'))) {
    const FunctionName = field(authorizer, 'FunctionArn');
    if (!FunctionName || !isWanted(authorizer)) continue;
    const arn = 'arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/authorizers/*';
    generator.placedAt(authorizer.at).add(`${logicalId}${name}AuthorizerPermission`, 'AWS::Lambda::Permission', {
      Action: 'lambda:InvokeFunction',
      FunctionName,
      Principal: 'apigateway.amazonaws.com',
      SourceArn: { 'Fn::Sub': [arn, { Api: ref(logicalId) }] },
    });
  }
}

function isSet(generator: Generator, authorizer: Syntax, name: string): boolean {
  const value = field(authorizer, name);
  if (value?.is === 'map') generator.leave(`the function in ${name}`, 'resources');
  return isOn(value);
}
