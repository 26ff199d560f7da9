import { byAdoptionFields, defineKind, fromKey } from '../../mapping/index.js';
import { eachDomain, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const LIST = 'apigatewayv2 get-api-mappings --domain-name {domainName}';

export default defineKind('APIMapping', {
  facts: { domainName: { spec: 'domainName', ofAnother: true }, id: { status: 'apiMappingID' } },
  identity: byAdoptionFields({ domainName: 'domainName', apiMappingID: 'id' }),
  fields: {
    domainName: { refersTo: 'apigatewayv2/DomainName' },
    apiID: { ifOmitted: 'rewritten', refersTo: 'apigatewayv2/API' },
    apiMappingKey: 'rewritten',
    stage: 'rewritten',
  },
  holds: [UNTIL_DISCOVERED],
  terraform: {
    sources: [
      {
        type: 'aws_apigatewayv2_api_mapping',
        attributes: { id: 'id', domain_name: 'domainName' },
        physicalId: ['{id}/{domainName}'],
      },
    ],
  },
  cloudformation: {
    sources: [{ type: 'AWS::ApiGatewayV2::ApiMapping', attributes: { Ref: 'id', ApiMappingId: 'id' } }],
  },
  live: {
    find: [eachDomain('domainName'), { call: LIST, each: 'Items[].ApiMappingId', as: 'id' }],
    reads: [{ call: LIST, pick: 'Items', where: { ApiMappingId: '{id}' }, absent: NOT_FOUND }],
    rules: { ApiMappingId: fromKey('domainName') },
    match: ['domainName', 'apiID', 'stage', 'apiMappingKey'],
  },
});
