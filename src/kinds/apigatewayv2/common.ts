import {
  type Fact,
  fromKey,
  type Live,
  type Rules,
  type Source,
  type Step,
  untilDiscovered,
} from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered('The controller compares it with what API Gateway filled in.');
export const NOT_FOUND = ['NotFoundException'];

export const API: Fact = { spec: 'apiID', ofAnother: true };

export function eachApi(as: string): Step {
  return { call: 'apigatewayv2 get-apis', each: 'Items[].ApiId', as };
}

export function eachDomain(as: string): Step {
  return { call: 'apigatewayv2 get-domain-names', each: 'Items[].DomainName', as };
}

/** Reads one part of an API out of the listing of them all, where `member` holds its id. */
export function partOfApi(operation: string, member: string, match: readonly string[]): Live {
  const call = `apigatewayv2 ${operation} --api-id {apiID}`;
  return {
    find: [eachApi('apiID'), { call, each: `Items[].${member}`, as: 'id' }],
    reads: [{ call, pick: 'Items', where: { [member]: '{id}' }, absent: NOT_FOUND }],
    rules: { [member]: fromKey('apiID') },
    match: ['apiID', ...match],
  };
}

export function terraformPart(type: string, rules: Rules = {}): Source {
  return { type, attributes: { id: 'id', api_id: 'apiID' }, physicalId: ['{apiID}/{id}'], rules };
}
