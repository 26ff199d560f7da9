import { byAdoptionFields, defineKind, fromKey } from '../../mapping/index.js';
import { eachApi, LIST_RESOURCES, NOT_FOUND, REST_API, UNTIL_DISCOVERED } from './common.js';

export default defineKind('Resource', {
  facts: { restAPIID: REST_API, id: { status: 'id' }, path: { status: 'path', live: 'path' } },
  identity: byAdoptionFields({ restAPIID: 'restAPIID', id: 'id' }),
  fields: {
    restAPIID: { refersTo: 'apigateway/RestAPI' },
    parentID: { ifOmitted: 'rewritten', refersTo: 'apigateway/Resource' },
    pathPart: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_resource',
        attributes: { id: 'id', rest_api_id: 'restAPIID', path: 'path' },
        physicalId: ['{restAPIID}/{id}'],
      },
    ],
  },

  cloudformation: { sources: [{ type: 'AWS::ApiGateway::Resource', attributes: { Ref: 'id', ResourceId: 'id' } }] },

  live: {
    find: [eachApi('restAPIID'), { call: LIST_RESOURCES, each: 'items[].id', as: 'id' }],
    reads: [{ call: LIST_RESOURCES, pick: 'items', where: { id: '{id}' }, absent: NOT_FOUND }],
    rules: { id: fromKey('restAPIID') },
    match: ['restAPIID', 'parentID', 'pathPart'],
  },
});
