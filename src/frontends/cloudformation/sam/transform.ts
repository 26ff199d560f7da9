import { printableText, type Value } from '../../../model/value.js';
import { type Declaration, type Expansion, NESTED_STACK } from '../source/declaration.js';
import { invalidTemplate } from '../source/problems.js';
import { entriesOf, field, functionOf, itemsOf, type Syntax } from '../source/syntax.js';
import { expandHttpApi, expandRestApi } from './api.js';
import { embeddedConnectors, expandConnector } from './connector.js';
import { isOn, notExpanded, omit, tagList } from './fragment.js';
import { CREATED_BY_SAM, expandFunction } from './function.js';
import { addImplicitApis, addRouteSettings } from './implicit-api.js';
import { expandLayer } from './layer.js';
import { Generator, Output } from './output.js';
import { expandStateMachine } from './state-machine.js';

const PREFIX = 'AWS::Serverless::';

const EXPANDERS = new Map<string, (generator: Generator) => void>([
  ['Function', expandFunction],
  ['StateMachine', expandStateMachine],
  ['SimpleTable', expandSimpleTable],
  ['Application', expandApplication],
  ['Api', expandRestApi],
  ['HttpApi', expandHttpApi],
  ['LayerVersion', expandLayer],
  ['Connector', expandConnector],
  ['GraphQLApi', noteDataSourcePolicies],
]);

/** These add nothing to the other resources of the template. */
const SELF_CONTAINED = /^AWS::Serverless::(LayerVersion|GraphQLApi)$/;

const KEY_TYPES = new Map([
  ['String', 'S'],
  ['Number', 'N'],
  ['Binary', 'B'],
]);

/** Rewrites SAM's resources into plain ones, under the logical ids that SAM gives them. */
export function expandSam(
  source: Expansion,
  globals: Syntax | undefined,
  evaluate: (node: Syntax) => Value,
  deployed: ReadonlyMap<string, { readonly type: string }> = new Map(),
): Expansion {
  const isSam = ({ type, body }: Declaration): boolean => type.startsWith(PREFIX) || Boolean(field(body, 'Connectors'));
  if (![...source.declarations.values()].some(isSam)) return source;

  const output = new Output(source, evaluate, deployed);
  addImplicitApis(output, globals);
  addRouteSettings(output);
  for (const connector of [...source.declarations.values()].flatMap(embeddedConnectors)) {
    const { logicalId, at } = connector;
    if (output.declarations.has(logicalId)) throw invalidTemplate(`gives a connector the id ${logicalId} twice`, at);
    output.declarations.set(logicalId, connector);
  }
  const all = [...output.declarations.values()];
  const isConnector = ({ type }: Declaration): boolean => type === `${PREFIX}Connector`;
  for (const declaration of [...all.filter((one) => !isConnector(one)), ...all.filter(isConnector)]) {
    const { type, body } = declaration;
    const kind = type.startsWith(PREFIX) ? type.slice(PREFIX.length) : '';
    const properties = withGlobals(globalsFor(declaration, field(globals, kind)), field(body, 'Properties'));
    EXPANDERS.get(kind)?.(new Generator(output, declaration, properties));
  }
  for (const { logicalId, type, at } of output.declarations.values()) {
    if (!type.startsWith(PREFIX)) continue;
    output.gaps.push({ what: `${logicalId} (${type})`, at, reach: SELF_CONTAINED.test(type) ? 'own' : 'resources' });
  }
  return output;
}

/** Without those that the resource's `IgnoreGlobals` names. */
function globalsFor({ body }: Declaration, globals: Syntax | undefined): Syntax | undefined {
  const ignored = itemsOf(field(body, 'IgnoreGlobals')).map(printableText);
  if (globals?.is !== 'map' || ignored.includes('*')) return undefined;
  return { ...globals, entries: new Map([...globals.entries].filter(([name]) => !ignored.includes(name))) };
}

/** Maps are merged and lists are joined; anything else, a function included, is replaced. */
function withGlobals(global: Syntax | undefined, local: Syntax | undefined): Syntax | undefined {
  if (global?.is === 'list' && local?.is === 'list') return { ...local, items: [...global.items, ...local.items] };
  if (global?.is !== 'map' || local?.is !== 'map' || functionOf(global) || functionOf(local)) return local ?? global;
  const entries = new Map(global.entries);
  for (const [key, child] of local.entries) entries.set(key, withGlobals(entries.get(key), child) ?? child);
  return { ...local, entries };
}

/** A GraphQL API is not expanded. A data source without a role gets one through a connector, which has no policy. */
function noteDataSourcePolicies(generator: Generator): void {
  const sources = [...entriesOf(generator.property('DataSources')).values()].flatMap((kind) => [
    ...entriesOf(kind).values(),
  ]);
  if (sources.every((source) => field(source, 'ServiceRoleArn'))) return;
  generator.output.unretainable.push({
    what: `the IAM policies of the data sources of ${generator.logicalId}`,
    remedy:
      'The API would lose its access. Give each data source a `ServiceRoleArn`, of a role that the template declares.',
    addresses: [],
    at: generator.at,
  });
}

function expandSimpleTable(generator: Generator): void {
  const AttributeName = generator.property('PrimaryKey', 'Name') ?? 'id';
  const keyType =
    printableText(generator.property('PrimaryKey', 'Type')) ?? (generator.property('PrimaryKey') ? '' : 'String');
  const tags = generator.property('Tags');
  generator.replace('AWS::DynamoDB::Table', {
    ...omit(generator.properties, 'PrimaryKey'),
    AttributeDefinitions: [
      { AttributeName, AttributeType: KEY_TYPES.get(keyType) ?? notExpanded('the type of the key') },
    ],
    KeySchema: [{ AttributeName, KeyType: 'HASH' }],
    BillingMode: isOn(generator.property('ProvisionedThroughput')) ? undefined : 'PAY_PER_REQUEST',
    Tags: isOn(tags) ? tagList(tags) : undefined,
  });
}

function expandApplication(generator: Generator): void {
  const location = generator.property('Location');
  const applicationId = field(location, 'ApplicationId');
  generator.replace(NESTED_STACK, {
    ...omit(generator.properties, 'Location', 'TemplateUrl'),
    TemplateURL: applicationId ? notExpanded('an application of the Serverless Application Repository') : location,
    Tags: tagList(generator.property('Tags'), {
      ...CREATED_BY_SAM,
      'serverlessrepo:applicationId': applicationId,
      'serverlessrepo:semanticVersion': field(location, 'SemanticVersion'),
    }),
  });
}
