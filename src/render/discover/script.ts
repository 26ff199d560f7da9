import type { Accounts } from '../../model/account.js';
import { PARTITIONS } from '../../model/environment.js';
import { readPackageText } from '../../package-files.js';
import type { Plan } from '../../plan/plan.js';
import { shellWord } from '../../text/shell.js';
import { findFunction, readFunction } from './kind-functions.js';
import { secretRules } from './secrets.js';
import { type Agenda, agendaOf, stackRow } from './tasks.js';
import { caseFunction, functionName, indented, operationOf, stepsOfReads } from './words.js';

/** The text of `discover.sh`. */
export function discoverScript(plan: Plan, accounts: Accounts = {}): string {
  const agenda = agendaOf(plan);
  const sections = [
    settings(plan, agenda, accounts),
    dnsSuffixFunction(),
    distinct(listedPaths(agenda)),
    distinct(secretRules(plan, agenda)),
    ...agenda.kinds.map(readFunction),
    ...[...agenda.listed].map(findFunction),
    ...(agenda.walksStacks ? stackFunctions(agenda) : []),
    ...agenda.selections.functions,
    queueFunction(agenda),
  ];
  const generated = sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
  return textOf('data/discover.sh')
    .replace('# PYTHON\n', () => textOf('data/discover.py'))
    .replace('# GENERATED', () => generated);
}

function textOf(file: string): string {
  return readPackageText(file).replaceAll('\r\n', '\n');
}

function settings({ outOfScope }: Plan, { tasks, accounts }: Agenda, given: Accounts): string[] {
  const all = distinct(tasks.flatMap(({ account }) => account ?? [])).sort();
  const lookedInto = all.filter((account) => !accounts.includes(account));
  const profiles = all.flatMap((account) => {
    const profile = given[account]?.profile;
    return profile ? `${shellWord(account)}) printf %s ${shellWord(profile)} ;;` : [];
  });
  // The results give their region to all code that names none, so one wave's must not pass for another's.
  const unplaced = outOfScope.filter(({ region }) => region === undefined);
  const [region, ...otherRegions] = distinct([...tasks, ...unplaced].map((one) => one.region));
  return [
    ...(accounts.length > 0 ? [`EXPECTED_ACCOUNTS=${shellWord(accounts.join(' '))}`] : []),
    ...(lookedInto.length > 0 ? [`LOOKUP_ACCOUNTS=${shellWord(lookedInto.join(' '))}`] : []),
    ...(accounts.length > 1 || Object.keys(given).length > 1 ? ['SEVERAL_ACCOUNTS=yes'] : []),
    ...(profiles.length > 0 ? caseFunction('profile_of', profiles) : []),
    ...(region !== undefined && otherRegions.length === 0 ? [`ONLY_REGION=${shellWord(region)}`] : []),
  ];
}

function dnsSuffixFunction(): string[] {
  const [commercial, ...others] = PARTITIONS;
  const branches = others.map(({ name, dnsSuffix }) => `${name}) echo ${dnsSuffix} ;;`);
  return caseFunction('dns_suffix', [...branches, `*) echo ${commercial?.dnsSuffix} ;;`]);
}

function listedPaths({ kinds, listed }: Agenda): string[] {
  return kinds
    .flatMap((kind) => [...(listed.has(kind) ? kind.live.find : []), ...stepsOfReads(kind)])
    .map(({ call, each }) => `lists ${shellWord(operationOf(call))} ${shellWord(each)}`);
}

function stackFunctions({ readByPhysicalId, passedOver, stackClues }: Agenda): string[][] {
  const readers = Array.from(
    readByPhysicalId,
    ([type, kind]) => `${shellWord(type)}) task "$region" ${functionName('read', kind)} "$2" ;;`,
  );
  return [
    caseFunction('read_stack_resource', readers),
    membershipTest('is_out_of_scope', passedOver),
    membershipTest('is_in_a_template', stackClues.map(stackRow)),
  ];
}

function membershipTest(name: string, members: readonly string[]): string[] {
  const branches = distinct(members).map((member) => `${shellWord(member)}) ;;`);
  return branches.length > 0 ? caseFunction(name, [...branches, '*) return 1 ;;']) : [];
}

/** It is called once for each account. */
function queueFunction({ tasks, accounts }: Agenda): string[] {
  const isOneAccount = tasks.every(({ account }) => account === undefined || account === accounts[0]);
  const lines = tasks.map(({ account, region, command }) => {
    const task = `task ${region === undefined ? '"$DEFAULT_REGION"' : shellWord(region)} ${command}`;
    if (isOneAccount) return task;
    return `[[ ${account === undefined ? '$FOLDER != "$TOP"' : `$ACCOUNT != ${shellWord(account)}`} ]] || ${task}`;
  });
  return ['queue_tasks() {', ...indented(lines.length > 0 ? distinct(lines) : [':']), '}'];
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}
