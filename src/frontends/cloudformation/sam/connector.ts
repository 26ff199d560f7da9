import { isJsonObject, type Json } from '../../../model/json.js';
import { printableText } from '../../../model/value.js';
import type { Declaration } from '../source/declaration.js';
import { entriesOf, field, itemsOf, type Syntax } from '../source/syntax.js';
import { type ConnectorProfile, samData } from './data.js';
import { type Fragment, type FragmentMap, omit, ref, toSyntax } from './fragment.js';
import type { Generator } from './output.js';

const CONNECTOR = 'AWS::Serverless::Connector';
const PLAIN_TYPES = new Map([
  ['AWS::Serverless::Function', 'AWS::Lambda::Function'],
  ['AWS::Serverless::StateMachine', 'AWS::StepFunctions::StateMachine'],
  ['AWS::Serverless::Api', 'AWS::ApiGateway::RestApi'],
  ['AWS::Serverless::HttpApi', 'AWS::ApiGatewayV2::Api'],
  ['AWS::Serverless::SimpleTable', 'AWS::DynamoDB::Table'],
]);

/** A connector's source or destination, with the values that a profile may name. */
interface End {
  readonly type: string;
  readonly values: FragmentMap;
}

type Generated = readonly [suffix: string, type: string, properties: FragmentMap];

/** The connectors in a resource's `Connectors` section. They inherit no attribute from it, not even its policies. */
export function embeddedConnectors({ logicalId, body, at }: Declaration): Declaration[] {
  return Array.from(entriesOf(field(body, 'Connectors')), ([name, connector]) => {
    const properties = field(connector, 'Properties');
    const Source = { Id: logicalId, ...omit(field(properties, 'SourceReference')) };
    const own = connector.at ?? at;
    const rewritten = toSyntax({ ...omit(connector), Properties: { ...omit(properties), Source } }, own);
    return { logicalId: logicalId + name, type: CONNECTOR, at: own, body: rewritten };
  });
}

/** It reads its two ends as they are after the transform. One that cannot be worked out in full stays as it is. */
export function expandConnector(generator: Generator): void {
  const { logicalId, output } = generator;
  const source = generator.property('Source');
  const destinations = generator.property('Destination');
  const permissions = itemsOf(generator.property('Permissions')).map(printableText);
  const generated = itemsOf(destinations).map((destination) =>
    connect(endOf(generator, source, destination), endOf(generator, destination, source), permissions),
  );
  if (generated.length === 0 || generated.includes(undefined)) return;

  output.declarations.delete(logicalId);
  for (const [index, resources = []] of generated.entries()) {
    const ending = destinations?.is === 'list' ? `Destination${index}` : '';
    for (const [suffix, type, properties] of resources) generator.add(logicalId + suffix + ending, type, properties);
  }
}

function connect(source: End, destination: End, permissions: readonly (string | undefined)[]): Generated[] | undefined {
  const profile = samData().connectorProfiles[source.type]?.[destination.type];
  const categories = profile?.Properties.AccessCategories ?? {};
  const isValid = permissions.length > 0 && permissions.every((name = '') => Object.hasOwn(categories, name));
  if (!profile || !isValid) return undefined;

  let isWhole = true;
  const named = (end: End, name: string): Fragment => {
    isWhole &&= end.values[name] !== undefined;
    return end.values[name];
  };
  const granted = Object.entries(categories)
    .filter(([name]) => permissions.includes(name))
    .map(([name, grant]) => {
      const filled = fill(grant, (end, value) => named(end === 'Source' ? source : destination, value));
      return [name, filled as FragmentMap] as const;
    });
  const holder = profile.Properties.SourcePolicy ? source : destination;
  const resources = resourcesOf(profile, granted, (name) => named(holder, name));
  return isWhole ? resources : undefined;
}

function resourcesOf(
  { Type }: ConnectorProfile,
  granted: readonly (readonly [string, FragmentMap])[],
  ofHolder: (name: string) => Fragment,
): Generated[] {
  if (Type === 'AWS_LAMBDA_PERMISSION') {
    const FunctionName = ofHolder('Arn');
    return granted.map(([name, grant]) => [
      `${name}LambdaPermission`,
      'AWS::Lambda::Permission',
      { ...grant, FunctionName },
    ]);
  }
  const PolicyDocument = { Version: '2012-10-17', Statement: granted.flatMap(([, { Statement }]) => Statement) };
  if (Type === 'AWS_SQS_QUEUE_POLICY') {
    return [['QueuePolicy', 'AWS::SQS::QueuePolicy', { PolicyDocument, Queues: [ofHolder('QueueUrl')] }]];
  }
  if (Type === 'AWS_SNS_TOPIC_POLICY') {
    return [['TopicPolicy', 'AWS::SNS::TopicPolicy', { PolicyDocument, Topics: [ofHolder('Arn')] }]];
  }
  return [['Policy', 'AWS::IAM::ManagedPolicy', { PolicyDocument, Roles: [ofHolder('RoleName')] }]];
}

/** Puts values in the place of a profile's `%{Source.Arn}` and the like. */
function fill(json: Json | undefined, lookUp: (end: string, name: string) => Fragment): Fragment {
  if (Array.isArray(json)) return json.map((item) => fill(item, lookUp));
  if (isJsonObject(json)) {
    return Object.fromEntries(Object.entries(json).map(([key, member]) => [key, fill(member, lookUp)]));
  }
  if (typeof json !== 'string') return (json ?? undefined) as Fragment;
  const [, wholeEnd, wholeName = ''] = /^%\{(\w+)\.?(\w*)\}$/.exec(json) ?? [];
  if (wholeEnd) return lookUp(wholeEnd, wholeName);
  const variables: Record<string, Fragment> = {};
  const text = json.replace(/%\{(\w+)\.(\w+)\}/g, (_, end: string, name: string) => {
    variables[end + name] = lookUp(end, name);
    return `\${${end}${name}}`;
  });
  return text.includes('${') ? { 'Fn::Sub': [text, variables] } : text;
}

function endOf({ output }: Generator, written: Syntax | undefined, other: Syntax | undefined): End {
  const logicalId = printableText(field(written, 'Id'));
  if (logicalId === undefined) {
    const type = printableText(field(written, 'Type')) ?? '';
    return { type: PLAIN_TYPES.get(type) ?? type, values: omit(written) };
  }
  const { type = '', body } = output.declarations.get(logicalId) ?? {};
  const { Inputs, Outputs } = samData().connectorEnds[type] ?? {};
  const { Arn, Name, Url, Id, Qualifier } = fill(Outputs ?? {}, () => logicalId) as FragmentMap;
  const properties = field(body, 'Properties');
  const role = idIn(typeof Inputs?.Role === 'string' ? field(properties, Inputs.Role) : targetRole(properties, other));
  return {
    type,
    values: {
      Arn,
      Name,
      QueueUrl: Url,
      ResourceId: Id,
      Qualifier: field(written, 'Qualifier') ?? Qualifier,
      RoleName: role && ref(role),
    },
  };
}

/** A rule has a role for each target. */
function targetRole(rule: Syntax | undefined, target: Syntax | undefined): Syntax | undefined {
  const [logicalId, arn] = ['Id', 'Arn'].map((key) => printableText(field(target, key)));
  const found = itemsOf(field(rule, 'Targets')).find((one) =>
    logicalId ? idIn(field(one, 'Arn')) === logicalId : arn !== undefined && printableText(field(one, 'Arn')) === arn,
  );
  return field(found, 'RoleArn');
}

/** The logical id in a `Ref` or an `Fn::GetAtt`. */
function idIn(node: Syntax | undefined): string | undefined {
  return printableText(field(node, 'Ref') ?? itemsOf(field(node, 'Fn::GetAtt'))[0])?.split('.')[0];
}
