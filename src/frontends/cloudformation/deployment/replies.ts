import type { Discovery } from '../../../model/aws-call.js';
import { isJsonObject, type Json, type JsonObject, memberAt, textAt } from '../../../model/json.js';

/** `describe-stack-resources` stops here without saying so. */
const MOST_DESCRIBED_RESOURCES = 100;

interface Answer {
  readonly file: string | undefined;
  readonly readIn: string | undefined;
  readonly region: string | undefined;
  /** The stack that was asked for, by name or id. */
  readonly name: string | undefined;
  readonly body: Json;
}

/** A saved list of one stack's resources. */
export interface Listing extends Answer {
  readonly rows: readonly Json[];
  readonly isWhole: boolean;
}

/** The saved answers to one operation of `aws cloudformation`, in all accounts. */
export function answersTo(all: Discovery, operation: string): Answer[] {
  const results = [[undefined, all] as const, ...(all.others ?? [])];
  return results.flatMap(([readIn, discovery]) =>
    discovery.callsOf('cloudformation', operation).flatMap(({ file, region, args, reply }) => {
      if (reply.is !== 'answer') return [];
      const name = args.includes('--stack-name') ? args[args.indexOf('--stack-name') + 1] : undefined;
      return [{ file, region: region ?? discovery.defaultRegion, readIn, name, body: reply.body }];
    }),
  );
}

export function listingsIn(discovery: Discovery): Listing[] {
  const described = answersTo(discovery, 'describe-stack-resources').map((answer) => {
    const rows = rowsAt(answer.body, 'StackResources');
    return {
      ...answer,
      name: stackNamedIn(rows[0]) ?? answer.name,
      rows,
      isWhole: rows.length < MOST_DESCRIBED_RESOURCES,
    };
  });
  const listed = answersTo(discovery, 'list-stack-resources').map((answer) => {
    const { body } = answer;
    return { ...answer, rows: rowsAt(body, 'StackResourceSummaries'), isWhole: !memberAt(body, 'NextToken') };
  });
  return [...described, ...listed];
}

export function stackNamedIn(row: Json | undefined): string | undefined {
  return textAt(row, 'StackId') ?? textAt(row, 'StackName');
}

export function rowsAt(body: Json, key: string): Json[] {
  const rows = memberAt(body, key) ?? [];
  return Array.isArray(rows) ? rows : [rows];
}

/** The objects in a member that holds a list of them, or just one. */
export function objectsAt(json: Json | undefined, key: string): JsonObject[] {
  return [memberAt(json, key)].flat().filter(isJsonObject);
}

export function membersAt(json: Json | undefined, key: string): [string, Json | undefined][] {
  const member = memberAt(json, key);
  return isJsonObject(member) ? Object.entries(member) : [];
}
