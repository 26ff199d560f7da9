import { statSync } from 'node:fs';
import path from 'node:path';
import { type AwsCall, type Discovery, NO_DISCOVERY, type Reply, type SavedCall } from '../model/aws-call.js';
import { groupBy } from '../model/collections.js';
import { type Diagnostic, InputError, UsageError, unlessUnreadable } from '../model/diagnostic.js';
import { agree } from '../model/environment.js';
import { isJsonObject, type Json, memberAt, nonEmptyText, objectOf } from '../model/json.js';
import { CLUSTER_FILES, type Observation } from '../model/observation.js';
import type { Workspace } from '../workspace/workspace.js';
import { ageWarnings } from './age.js';
import { readObservations } from './observations.js';
import { isPartial, joinPages } from './pages.js';

const MARKER_FILE = 'ack-adopt-discovery';
const ACCOUNTS_FOLDER = 'accounts';
/** Version 2 added `startedAt`, and 3 a folder of the same form for each further account. */
const FORMAT_VERSIONS: readonly Json[] = [1, 2, 3];

/** The `aws cloudformation` operations whose plain output is accepted, by the member that gives each away. */
const PLAIN_OUTPUTS = [
  ['Stacks', 'describe-stacks'],
  ['StackResources', 'describe-stack-resources'],
  ['StackResourceSummaries', 'list-stack-resources'],
  ['Exports', 'list-exports'],
] as const;

interface Marker {
  readonly account: string | undefined;
  readonly defaultRegion: string | undefined;
  readonly finished: boolean;
  /** In milliseconds. No reply is older. */
  readonly startedAt: number;
}

interface DiscoveryResults {
  readonly discovery: Discovery;
  readonly observations: readonly Observation[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Reads the folder that `discover.sh` wrote, and the AWS CLI output and cluster files that the user put there. */
export function readDiscovery(workspace: Workspace, folder: string): DiscoveryResults {
  if (!workspace.list(folder)) {
    throw new UsageError(`There is no folder ${folder} with discovery results. Run discover.sh first.`);
  }
  const cluster = readObservations(workspace, folder);
  const diagnostics = [...(cluster?.diagnostics ?? [])];
  const top = readAccount(workspace, folder, 'The discovery results', diagnostics);
  const others = readOtherAccounts(workspace, folder, diagnostics);
  if (!top && others.size === 0 && !cluster) {
    const problem = `${folder} holds no discovery results. Give the folder that you gave to discover.sh.`;
    const [unread] = diagnostics;
    throw new UsageError(
      unread ? `${problem} Or mend what you saved there: ${unread.message} ${unread.remedy}` : problem,
    );
  }
  if (top?.account !== undefined && others.has(top.account)) {
    throw new UsageError(`${folder} holds the account ${top.account} twice. Run discover.sh again, with a new folder.`);
  }
  if (top && top.account === undefined && others.size > 0) {
    throw new UsageError(
      `The AWS CLI output in ${folder} does not say which account it is from. Move it to ${folder}/${ACCOUNTS_FOLDER}/ID.`,
    );
  }
  const own = top ?? NO_DISCOVERY;
  const [region, ...otherRegions] = new Set(Array.from(others.values(), ({ defaultRegion }) => defaultRegion));
  const defaultRegion = top ? top.defaultRegion : otherRegions.length === 0 ? region : undefined;
  return {
    discovery: others.size > 0 ? { ...own, defaultRegion, others } : own,
    observations: cluster?.observations ?? [],
    diagnostics,
  };
}

function readOtherAccounts(workspace: Workspace, folder: string, diagnostics: Diagnostic[]): Map<string, Discovery> {
  const parent = path.posix.join(folder, ACCOUNTS_FOLDER);
  const accounts = (workspace.list(parent) ?? []).filter((name) => /^\d{12}$/.test(name)).sort();
  return new Map(
    accounts.flatMap((account): [string, Discovery][] => {
      const own = path.posix.join(parent, account);
      const read = readAccount(workspace, own, `The discovery results of ${account}`, diagnostics);
      if (read && !agree(read.account, account)) {
        throw new UsageError(`${own} holds the results of ${read.account}. Delete it, and run discover.sh again.`);
      }
      return read ? [[account, { ...read, account }]] : [];
    }),
  );
}

/** Undefined if the folder has no calls. `label` is the plural subject of a warning. */
function readAccount(
  workspace: Workspace,
  folder: string,
  label: string,
  diagnostics: Diagnostic[],
): Discovery | undefined {
  const marker = readMarker(workspace, path.posix.join(folder, MARKER_FILE));

  function readAll(directory: string, parse: (json: Json, file: string) => SavedCall): SavedCall[] {
    const names = (workspace.list(directory) ?? []).filter(
      (name) => /\.json$/i.test(name) && name !== CLUSTER_FILES.objects && name !== CLUSTER_FILES.deployments,
    );
    // Every run of the script rewrites the git-ignored folder, so its files are not tracked.
    return names.flatMap((name) => {
      const file = path.posix.join(directory, name);
      return unlessUnreadable(() => parse(workspace.readUntrackedJson(file), file), diagnostics) ?? [];
    });
  }

  const calls = [
    ...(marker ? joinPages(readAll(path.posix.join(folder, 'calls'), savedCall)) : []),
    ...readAll(folder, plainCall),
  ];
  if (marker) diagnostics.push(...ageWarnings(label, marker.startedAt, 'Run discover.sh again.'));
  if (marker && !marker.finished) {
    diagnostics.push({
      severity: 'warning',
      code: 'unfinished-discovery',
      message: `discover.sh was stopped, or some of its calls failed, so ${folder} lacks some replies.`,
      remedy: 'Run it again with the same folder: it makes only the calls that have no answer.',
    });
  }
  return marker !== undefined || calls.length > 0 ? indexed(calls, marker) : undefined;
}

function readMarker(workspace: Workspace, file: string): Marker | undefined {
  if (!workspace.hasFile(file)) return undefined;
  let json: Json = null;
  try {
    json = workspace.readUntrackedJson(file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  const { formatVersion = null, account, defaultRegion, finished, startedAt: written } = objectOf(json);
  // For version 1, the file's own time is the best there is.
  const startedAt = formatVersion === 1 ? statSync(workspace.absolute(file)).mtimeMs : Date.parse(String(written));
  if (!FORMAT_VERSIONS.includes(formatVersion) || Number.isNaN(startedAt)) {
    throw new UsageError(`${file} is damaged, or from another release. Run discover.sh again, with a new folder.`);
  }
  return {
    account: nonEmptyText(account),
    defaultRegion: nonEmptyText(defaultRegion),
    finished: finished === true,
    startedAt,
  };
}

function savedCall(json: Json, file: string): SavedCall {
  const { region, args, answer, error } = objectOf(json);
  const code = nonEmptyText(error);
  if (Array.isArray(args)) {
    const call = { region: nonEmptyText(region), args: args.map(String) };
    if (isJsonObject(answer)) return { ...call, reply: replyOf(answer.reply) };
    if (code) return { ...call, reply: { is: 'error', code } };
  }
  throw invalid(file, 'is not a reply that discover.sh saved.', 'Delete it, and run discover.sh again.');
}

function replyOf(body: Json | undefined): Reply {
  if (!isJsonObject(body) || Object.keys(body).length === 0) return { is: 'answer', body: null };
  return { is: 'answer', body };
}

function invalid(file: string, problem: string, remedy: string): InputError {
  return new InputError({ code: 'invalid-discovery', message: `${file} ${problem}`, remedy, at: { file, line: 1 } });
}

function plainCall(body: Json, file: string): SavedCall {
  const [, operation] = PLAIN_OUTPUTS.find(([member]) => Array.isArray(memberAt(body, member))) ?? [];
  if (!operation) {
    const operations = PLAIN_OUTPUTS.map(([, name]) => name).join(', ');
    const remedy = `Save the JSON of aws cloudformation ${operations}, with no --query.`;
    throw invalid(file, 'is not AWS CLI output that can be used.', remedy);
  }
  if (isPartial(body)) {
    throw invalid(file, 'holds only the first part of a list.', 'Save it again, without --max-items or --no-paginate.');
  }
  // This reply does not say which stack it is about, so the file's name must.
  const stack =
    operation === 'list-stack-resources' ? ['--stack-name', path.posix.basename(file).replace(/\..*/, '')] : [];
  return { file, region: undefined, args: ['cloudformation', operation, ...stack], reply: { is: 'answer', body } };
}

function indexed(calls: readonly SavedCall[], marker: Marker | undefined): Discovery {
  const idOf = ({ region, args }: AwsCall): string => JSON.stringify([region ?? marker?.defaultRegion, args]);
  const byOperation = groupBy(calls, ({ args }) => `${args[0]} ${args[1]}`);
  const replies = new Map<string, Reply>(calls.toReversed().map((call) => [idOf(call), call.reply]));
  return {
    account: marker?.account,
    defaultRegion: marker?.defaultRegion,
    reply: (call) => replies.get(idOf(call)),
    callsOf: (service, operation) => byOperation.get(`${service} ${operation}`) ?? [],
  };
}

/** Whether `discover.sh` has written to the folder. It refuses any other that is not empty. */
export function isFilledByScript(workspace: Workspace, folder: string): boolean {
  const accounts = path.posix.join(folder, ACCOUNTS_FOLDER);
  const below = (workspace.list(accounts) ?? []).map((account) => path.posix.join(accounts, account));
  return [folder, ...below].some((one) => workspace.list(one)?.includes(MARKER_FILE));
}
