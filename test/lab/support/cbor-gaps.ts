import { encode, Token, Type } from 'cborg';
import type { Patch } from './patch.js';

const EPOCH_TIME_TAG = 1;
const TIME_MEMBER = /Timestamp$|^LastModified$/;

function timeTokens(time: Date): Token[] {
  return [new Token(Type.tag, EPOCH_TIME_TAG), new Token(Type.float, time.getTime() / 1000)];
}

/** CloudWatch takes the same calls in CBOR and in JSON. The Go SDK sends CBOR, and moto reads only JSON. */
export const cborAsJson: Patch = async ({ operation, path, body }, forward) => {
  if (path === '/') return forward();
  const reply = await forward(Buffer.from(JSON.stringify(body)), {
    path: '/',
    headers: {
      'content-type': 'application/x-amz-json-1.0',
      'x-amz-target': `GraniteServiceVersion20100801.${operation}`,
    },
  });
  const json = JSON.parse(reply.body.toString() || '{}', (member, value) =>
    TIME_MEMBER.test(member) ? new Date(value * 1000) : value,
  );
  return {
    status: reply.status,
    headers: { ...reply.headers, 'content-type': 'application/cbor', 'smithy-protocol': 'rpc-v2-cbor' },
    body: Buffer.from(encode(json, { typeEncoders: { Date: timeTokens } })),
  };
};
