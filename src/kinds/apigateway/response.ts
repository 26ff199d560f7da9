import { bySpec, fromKey, type Live, type Source } from '../../mapping/index.js';
import {
  EACH_METHOD,
  METHOD_ATTRIBUTES,
  METHOD_FACTS,
  METHOD_KEY,
  NOT_FOUND,
  THIS_METHOD,
  UNTIL_DISCOVERED,
} from './common.js';

const RESPONSE_KEY = [...METHOD_KEY, 'statusCode'];

/** What a method's response and an integration's have in common. */
export const RESPONSE = {
  facts: { ...METHOD_FACTS, statusCode: { spec: 'statusCode' } },
  identity: bySpec(...RESPONSE_KEY),
  holds: [UNTIL_DISCOVERED],
};

export function responseSource(type: string): Source {
  return {
    type,
    attributes: { ...METHOD_ATTRIBUTES, status_code: 'statusCode' },
    physicalId: ['{restAPIID}/{resourceID}/{httpMethod}/{statusCode}'],
  };
}

/** `responses` is where the method's description holds them. */
export function liveResponse(operation: string, responses: string): Live {
  return {
    find: [
      ...EACH_METHOD,
      { call: `apigateway get-method ${THIS_METHOD}`, each: `${responses}.*.statusCode`, as: 'statusCode' },
    ],
    reads: [{ call: `apigateway ${operation} ${THIS_METHOD} --status-code {statusCode}`, absent: NOT_FOUND }],
    rules: { statusCode: fromKey(...RESPONSE_KEY) },
    match: RESPONSE_KEY,
  };
}
