import { type AwsCall, listIn } from '../../../model/aws-call.js';
import type { JsonObject } from '../../../model/json.js';
import { unknownValue, type Value } from '../../../model/value.js';
import type { DataSource } from './data-source.js';

/** The items of a list in a reply that discovery saved. When it is missing, `discover.sh` is told to make the call. */
export function savedList({ repetition: { run } }: DataSource, call: AwsCall, list: string): JsonObject[] | undefined {
  const listed = listIn(run.discovery.reply(call), list);
  if (!listed) run.lookups.set(JSON.stringify(call), call);
  return listed;
}

export function awaitingDiscovery({ repetition, block }: DataSource, attribute: string): Value {
  const message = `${repetition.address}.${attribute} is looked up when Terraform runs`;
  const remedy = 'Pass --state, or run discover.sh and pass --discovered.';
  return unknownValue({ cause: 'lookup', message, remedy, at: block.at });
}
