import { distinct } from '../../../model/collections.js';
import { printableText } from '../../../model/value.js';
import type { Declaration } from '../source/declaration.js';
import { entriesOf, field, type Syntax } from '../source/syntax.js';
import { type FragmentMap, isOn, notExpanded, omit, referredId, toSyntax } from './fragment.js';
import type { Output } from './output.js';

export const IMPLICIT_REST_API = 'ServerlessRestApi';
export const IMPLICIT_HTTP_API = 'ServerlessHttpApi';

const IMPLICIT = [
  { logicalId: IMPLICIT_REST_API, event: 'Api', key: 'RestApiId', Properties: { StageName: 'Prod' } },
  { logicalId: IMPLICIT_HTTP_API, event: 'HttpApi', key: 'ApiId', Properties: {} },
];

/** Declares the APIs that SAM creates for the events that name none. They take the place of a user's namesakes. */
export function addImplicitApis(output: Output, globals: Syntax | undefined): void {
  for (const { logicalId, event, key, Properties } of IMPLICIT) {
    const owners = [...output.declarations.values()].filter(
      ({ type, body }) =>
        /^AWS::Serverless::(Function|StateMachine)$/.test(type) &&
        [...entriesOf(field(body, 'Properties', 'Events')).values()].some(
          (one) => printableText(field(one, 'Type')) === event && !field(one, 'Properties', key),
        ),
    );
    const [first] = owners;
    if (!first) continue;
    const retained = (policy: string): string | undefined =>
      owners.some(({ body }) => printableText(field(body, policy)) === 'Retain') ? 'Retain' : undefined;
    const attributes = {
      Condition: conditionOf(output, logicalId, owners, first),
      DeletionPolicy: retained('DeletionPolicy'),
      UpdateReplacePolicy: retained('UpdateReplacePolicy'),
    };
    const { at, logicalId: generatedBy } = first;
    const body = toSyntax({ ...attributes, Properties: { ...Properties, ...propagatedTags(owners, globals) } }, at);
    output.declarations.set(logicalId, { logicalId, type: `AWS::Serverless::${event}`, at, body, generatedBy });
  }
}

function propagatedTags(owners: readonly Declaration[], globals: Syntax | undefined): FragmentMap {
  const tags = owners.flatMap(({ type, body }) => {
    const setting = (name: string): Syntax | undefined =>
      [field(body, 'Properties', name), field(globals, type.split('::')[2] ?? '', name)].find(isOn);
    return setting('PropagateTags') ? [...entriesOf(setting('Tags'))] : [];
  });
  return tags.length > 0 ? { Tags: Object.fromEntries(tags), PropagateTags: true } : {};
}

/** Moves the `RouteSettings` of each event to its HTTP API, whose stage then gets them. */
export function addRouteSettings(output: Output): void {
  for (const { body } of output.source.declarations.values()) {
    for (const event of entriesOf(field(body, 'Properties', 'Events')).values()) {
      const property = (name: string): Syntax | undefined => field(event, 'Properties', name);
      const api = output.declarations.get(referredId(property('ApiId')) ?? IMPLICIT_HTTP_API);
      if (!api || !property('RouteSettings')) continue;
      const path = printableText(property('Path')) ?? '$default';
      const route = path === '$default' ? path : `${printableText(property('Method'))?.toUpperCase()} ${path}`;
      const properties = field(api.body, 'Properties');
      const settings = field(body, 'Condition')
        ? notExpanded("a conditional function's route settings")
        : { ...omit(field(properties, 'RouteSettings', route)), ...omit(property('RouteSettings')) };
      const RouteSettings = { ...omit(field(properties, 'RouteSettings')), [route]: settings };
      const rewritten = toSyntax({ ...omit(api.body), Properties: { ...omit(properties), RouteSettings } }, api.at);
      output.declarations.set(api.logicalId, { ...api, body: rewritten });
    }
  }
}

/** The API exists if any of its owners does. */
function conditionOf(
  output: Output,
  api: string,
  owners: readonly Declaration[],
  { at }: Declaration,
): string | undefined {
  const conditions = distinct(owners.map(({ body }) => printableText(field(body, 'Condition')) ?? ''));
  if (conditions.includes('')) return undefined;
  if (conditions.length === 1) return conditions[0];
  const any = conditions
    .map((Condition) => toSyntax({ Condition }, at))
    .reduce((left, right) => toSyntax({ 'Fn::Or': [left, right] }, at));
  output.conditions.set(`${api}Condition`, any);
  return `${api}Condition`;
}
