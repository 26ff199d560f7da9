import {
  type Fact,
  type FieldDeclarations,
  type Rules,
  type Source,
  type Step,
  toolOnly,
  untilDiscovered,
} from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered('The controller compares it with what API Gateway filled in.');
export const NOT_FOUND = ['NotFoundException'];

export const REST_API: Fact = { spec: 'restAPIID', ofAnother: true };

export function eachApi(as: string): Step {
  return { call: 'apigateway get-rest-apis', each: 'items[].id', as };
}

export const LIST_RESOURCES = 'apigateway get-resources --rest-api-id {restAPIID}';

/** A method, its integration and the responses of both are all found by the method's place in the API. */
export const METHOD_KEY = ['restAPIID', 'resourceID', 'httpMethod'];
export const METHOD_FACTS: Readonly<Record<string, Fact>> = {
  restAPIID: REST_API,
  resourceID: { spec: 'resourceID', ofAnother: true },
  httpMethod: { spec: 'httpMethod' },
};
export const METHOD_ATTRIBUTES = { rest_api_id: 'restAPIID', resource_id: 'resourceID', http_method: 'httpMethod' };
export const METHOD_FIELDS: FieldDeclarations = {
  restAPIID: { refersTo: 'apigateway/RestAPI' },
  resourceID: { refersTo: 'apigateway/Resource' },
};
export const THIS_METHOD = '--rest-api-id {restAPIID} --resource-id {resourceID} --http-method {httpMethod}';

export const EACH_METHOD: readonly Step[] = [
  eachApi('restAPIID'),
  { call: LIST_RESOURCES, each: 'items[].id', as: 'resourceID' },
  {
    call: 'apigateway get-resource --rest-api-id {restAPIID} --resource-id {resourceID} --embed methods',
    each: 'resourceMethods.*.httpMethod',
    as: 'httpMethod',
  },
];

export const OWN_OBJECT = toolOnly('It becomes an object of its own.');

/** CloudFormation writes a method's integration and responses inside the method. */
export function insideMethod(attribute: string, rules: Rules = {}): Source {
  const type = 'AWS::ApiGateway::Method';
  const inherits = { RestApiId: 'RestApiId', ResourceId: 'ResourceId', HttpMethod: 'HttpMethod' };
  return { type: `${type}.${attribute}`, attributes: {}, rules, embeddedIn: [{ type, attribute, inherits }] };
}
