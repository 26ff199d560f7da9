import { printableText } from '../../../model/value.js';
import { entriesOf, field, type Syntax } from '../source/syntax.js';
import { addPermission, type Event, type Invocable } from './event.js';
import { digestOf, type Fragment, ref, referredId } from './fragment.js';
import { IMPLICIT_HTTP_API, IMPLICIT_REST_API } from './implicit-api.js';

const DEFAULT_ROUTE = '$default';

export function addRestPermission(event: Event, target: Invocable): void {
  const api = field(event.properties, 'RestApiId') ?? ref(IMPLICIT_REST_API);
  const SourceArn = routeArn(event, api, printableText(field(event.properties, 'Path')) ?? '');
  addPermission(event, target, 'apigateway', { SourceArn }, `${event.id}Permission${stageSuffix(event)}`);
}

export function addHttpPermission(event: Event, target: Invocable): void {
  const api = field(event.properties, 'ApiId') ?? ref(IMPLICIT_HTTP_API);
  const path = pathOf(event);
  const isAlias = target.logicalId !== event.generator.logicalId;
  if (path !== DEFAULT_ROUTE && !isAlias && hasDefaultRoute(event)) return;
  addPermission(event, target, 'apigateway', { SourceArn: routeArn(event, api, path === DEFAULT_ROUTE ? '' : path) });
}

function pathOf({ properties }: Pick<Event, 'properties'>): string {
  return printableText(field(properties, 'Path')) ?? DEFAULT_ROUTE;
}

/** The permission for a function's default route covers its other routes on that API. An alias's does not. */
function hasDefaultRoute({ generator, properties }: Event): boolean {
  return [...entriesOf(generator.property('Events')).values()].some(
    (other) =>
      printableText(field(other, 'Type')) === 'HttpApi' &&
      pathOf({ properties: field(other, 'Properties') }) === DEFAULT_ROUTE &&
      referredId(field(other, 'Properties', 'ApiId')) === referredId(field(properties, 'ApiId')),
  );
}

function routeArn({ type, properties }: Event, api: Fragment, path: string): Fragment {
  const method = printableText(field(properties, 'Method'))?.toUpperCase() ?? 'ANY';
  const pattern = path.replace(/(?<=.)\/$/, '').replace(/\{([a-zA-Z0-9._-]+|proxy\+)\}/g, '*');
  const verb = method === 'ANY' || method === 'X-AMAZON-APIGATEWAY-ANY-METHOD' ? '*' : method;
  const route = type === 'HttpApi' && method === 'ANY' && path === `/${DEFAULT_ROUTE}` ? path : `/${verb}${pattern}`;
  const text = `arn:\${AWS::Partition}:execute-api:\${AWS::Region}:\${AWS::AccountId}:\${Api}/*${route}`;
  return { 'Fn::Sub': [text, { Api: api }] };
}

/** The permission is named after the API's stage. */
function stageSuffix({ properties, generator }: Event): string {
  const given = field(properties, 'RestApiId');
  if (!given) return 'Prod';
  const apiId = referredId(given);
  if (apiId === undefined) return 'AllStages';
  const api = generator.output.source.declarations.get(apiId);
  return stageSuffixOf(field(api?.body, 'Properties', 'StageName')).suffix || 'Stage';
}

/** What stands for a stage's name in a logical id: the name, its digest, or nothing if it is a function. */
export function stageSuffixOf(name: Syntax | undefined): { suffix: string; isName: boolean } {
  if (name?.is !== 'string') return { suffix: '', isName: false };
  const isName = /^[A-Za-z0-9]+$/.test(name.value);
  return { suffix: isName ? name.value : digestOf(name.value), isName };
}
