import { bySpec, defineKind, erases, fromKey, type Input } from '../../mapping/index.js';
import {
  EACH_METHOD,
  insideMethod,
  METHOD_ATTRIBUTES,
  METHOD_FACTS,
  METHOD_FIELDS,
  METHOD_KEY,
  NOT_FOUND,
  OWN_OBJECT,
  THIS_METHOD,
  UNTIL_DISCOVERED,
} from './common.js';

/** The controller reads the backend's verb into `httpMethod`, and patches it whenever the two differ. */
function whyVerbWouldChange(spec: Input): string | undefined {
  const verb = spec.get('httpMethod').string();
  return spec.get('integrationHTTPMethod').string() === verb
    ? undefined
    : `The controller mistakes the backend's HTTP method for the route's, and would change it to ${verb}.`;
}

export default defineKind('Integration', {
  facts: METHOD_FACTS,
  identity: bySpec(...METHOD_KEY),
  fields: {
    ...METHOD_FIELDS,
    cacheKeyParameters: erases('remove the cache keys that are not listed'),
    requestParameters: erases('remove the parameter mappings that are not listed'),
    requestTemplates: erases('remove the mapping templates that are not listed'),
    cacheNamespace: 'rewritten',
    connectionID: { ifOmitted: 'rewritten', refersTo: 'apigateway/VPCLink' },
    connectionType: 'rewritten',
    contentHandling: 'rewritten',
    credentials: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    integrationTarget: 'rewritten',
    passthroughBehavior: 'rewritten',
    responseTransferMode: 'rewritten',
    timeoutInMillis: 'rewritten',
    tlsConfig: 'rewritten',
    type: 'rewritten',
    uri: 'rewritten',
    integrationHTTPMethod: 'ignored',
  },
  holds: [UNTIL_DISCOVERED, whyVerbWouldChange],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_integration',
        attributes: METHOD_ATTRIBUTES,
        physicalId: ['{restAPIID}/{resourceID}/{httpMethod}'],
        rules: { timeout_milliseconds: 'timeoutInMillis' },
      },
    ],
  },

  cloudformation: { sources: [insideMethod('Integration', { IntegrationResponses: OWN_OBJECT })] },

  live: {
    find: EACH_METHOD,
    reads: [{ call: `apigateway get-integration ${THIS_METHOD}`, absent: NOT_FOUND }],
    rules: { httpMethod: 'integrationHTTPMethod', type: ['type', ...fromKey(...METHOD_KEY)] },
    match: METHOD_KEY,
  },
});
