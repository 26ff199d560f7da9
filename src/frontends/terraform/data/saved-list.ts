import { type AwsCall, listIn, replyTo } from '../../../model/aws-call.js';
import type { JsonObject } from '../../../model/json.js';
import { printableText, unknownValue, type Value } from '../../../model/value.js';
import type { DataSource } from './data-source.js';

/** The items of a list in a reply that discovery saved. When it is missing, `discover.sh` is told to make the call. */
export function savedList(source: DataSource, call: AwsCall, list: string): JsonObject[] | undefined {
  const { run } = source.repetition;
  const lookup = { ...call, account: printableText(source.environment().account) };
  const listed = listIn(replyTo(run.discovery, lookup), list);
  if (!listed) run.lookups.set(JSON.stringify(lookup), lookup);
  return listed;
}

export function awaitingDiscovery({ repetition, block }: DataSource, attribute: string): Value {
  const message = `${repetition.address}.${attribute} is looked up when Terraform runs`;
  const remedy = 'Pass --state, or run discover.sh and pass --discovered.';
  return unknownValue({ cause: 'lookup', message, remedy, at: block.at });
}
