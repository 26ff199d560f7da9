import { KINDS } from '../../kinds/index.js';
import { isListedByItsService, LIST_STACKS, TAGGING, taggedCall, tagsOfArnCall } from '../../live/calls.js';
import { arnPatterns, isListable, type Pattern, patternsOfArn, physicalIdPatterns } from '../../live/patterns.js';
import { kindsOfTypes } from '../../live/types.js';
import { tagsPathOf } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import { groupBy } from '../../model/collections.js';
import { parseArn, type Selection, type TagFilter } from '../../model/selection.js';
import { shellWord } from '../../text/shell.js';
import { scanFunctions } from './kind-functions.js';
import { caseFunction, expansion, functionName, indented, SCRIPT_VARIABLES, type Task, wordFrom } from './words.js';

/** What the script has to do for the deployments that have no code. It reads whatever it lists, so one run is enough. */
export interface SelectionAgenda {
  readonly tasks: readonly Task[];
  /** Those that it may meet, and those of them that it may have to list. */
  readonly kinds: readonly Kind[];
  readonly listed: readonly Kind[];
  /** Its calls beside the Kinds' own. */
  readonly calls: readonly string[];
  readonly functions: readonly string[][];
}

const LIST_RESOURCES = 'cloudformation list-stack-resources';

export function selectionAgenda(selections: readonly Selection[]): SelectionAgenda {
  const parts = selections.map(partFor);
  const all = <Name extends keyof Part>(name: Name): Part[Name][number][] => [
    ...new Set(parts.flatMap((part): readonly Part[Name][number][] => part[name])),
  ];
  const [byArn, byPhysicalId, scanned] = [all('byArn'), all('byPhysicalId'), all('scanned')];
  const patterns = [...byArn, ...byPhysicalId].filter(isListable);
  const filters = selections.flatMap(({ selector }) => (selector.by === 'tag' ? [selector.tags] : []));
  return {
    tasks: all('tasks'),
    kinds: [...new Set([...patterns.map(({ kind }) => kind), ...scanned])],
    listed: [
      ...new Set([...patterns.filter(({ key }) => key.includes(undefined)).map(({ kind }) => kind), ...scanned]),
    ],
    calls: all('calls'),
    functions: [
      selections.some(({ selector }) => selector.by !== 'stack') ? arnFunction(new Set(byArn)) : [],
      selections.some(({ selector }) => selector.by === 'stack') ? physicalIdFunction(new Set(byPhysicalId)) : [],
      scanned.length > 0 ? tagTest(filters) : [],
      ...scanned.flatMap(scanFunctions),
    ],
  };
}

interface Part {
  readonly tasks: readonly Task[];
  readonly calls: readonly string[];
  readonly byArn: readonly Pattern[];
  readonly byPhysicalId: readonly Pattern[];
  /** The Kinds of which every resource is asked for its tags. */
  readonly scanned: readonly Kind[];
}

function partFor({ selector, types, account, region }: Selection): Part {
  const wanted = new Set(kindsOfTypes(types, KINDS));
  const here = (command: string): Task => ({ account, region, command });
  const none = { byArn: [], byPhysicalId: [], scanned: [] };
  if (selector.by === 'stack') {
    const byPhysicalId = [...physicalIdPatterns(KINDS).values()].flatMap(({ kind, patterns }) =>
      wanted.has(kind) ? patterns : [],
    );
    return { ...none, byPhysicalId, tasks: [here(`walk_stack ${shellWord(selector.stack)}`)], calls: [LIST_RESOURCES] };
  }

  const calls = [TAGGING.join(' '), LIST_STACKS.join(' '), LIST_RESOURCES];
  if (selector.by === 'tag') {
    const taggable = [...wanted].filter(tagsPathOf);
    const scanned = taggable.filter(isListedByItsService);
    const scans = scanned.map((kind) => [functionName('scan', kind), ...kind.identity.key.map(() => "''")].join(' '));
    const tasks = [`read_tagged ${shellWord(taggedCall(selector.tags).at(-1) ?? '')}`, 'list_all_stacks', ...scans].map(
      here,
    );
    return { ...none, byArn: arnPatterns(KINDS).filter(({ kind }) => taggable.includes(kind)), scanned, tasks, calls };
  }

  const named = new Set<Kind>();
  const tasks = selector.arns.flatMap((arn): Task[] => {
    const kinds = patternsOfArn(KINDS, arn).flatMap(({ kind }) => (wanted.has(kind) ? kind : []));
    if (kinds.length === 0) return [];
    for (const kind of kinds) named.add(kind);
    const own = parseArn(arn);
    const tags = kinds.some(isListedByItsService) ? [] : [['call', ...tagsOfArnCall(arn)].map(shellWord).join(' ')];
    const commands = [`read_arn ${shellWord(arn)}`, 'list_all_stacks', ...tags];
    return commands.map((command) => ({ account: own?.account ?? account, region: own?.region ?? region, command }));
  });
  return { ...none, byArn: arnPatterns(KINDS).filter(({ kind }) => named.has(kind)), tasks, calls };
}

function arnFunction(chosen: ReadonlySet<Pattern>): string[] {
  const alike = groupBy(
    arnPatterns(KINDS).filter((pattern) => chosen.has(pattern)),
    ({ regex }) => regex,
  );
  const lines = [...alike].flatMap(([regex, patterns]) => dispatch('"$1"', regex, patterns));
  return ['read_arn() {', ...indented([...lines, ':']), '}'];
}

function physicalIdFunction(chosen: ReadonlySet<Pattern>): string[] {
  const branches = [...physicalIdPatterns(KINDS)].flatMap(([type, { patterns }]) => {
    const lines = patterns.flatMap((pattern) =>
      chosen.has(pattern) ? dispatch('"$2"', pattern.regex, [pattern]) : [],
    );
    return lines.length > 0 ? [`${shellWord(type)})`, ...indented([...lines, ';;'])] : [];
  });
  return caseFunction('read_physical_id', branches);
}

/** A line that queues the reads of what the text names, or the listing that finds it, and returns. */
function dispatch(text: string, regex: string, patterns: readonly Pattern[]): string[] {
  const tasks = patterns.filter(isListable).map(taskOf);
  return tasks.length > 0 ? [`if matches ${text} ${shellWord(regex)}; then ${tasks.join('; ')}; return; fi`] : [];
}

function taskOf({ kind, groups, key }: Pattern): string {
  function wordFor(name: string): string | undefined {
    if (groups.includes(name)) return `"\${BASH_REMATCH[${groups.indexOf(name)}]}"`;
    const variable = name === 'region' ? name : SCRIPT_VARIABLES.get(name);
    return variable && expansion(variable);
  }
  const words = key.map((template) => (template && wordFrom(template, wordFor)) || "''");
  return ['task "$region"', functionName(key.includes(undefined) ? 'find' : 'read', kind), ...words].join(' ');
}

/** Whether the last reply may show the tags of some selection. `generate` makes the exact test. */
function tagTest(selections: readonly (readonly TagFilter[])[]): string[] {
  const mentions = (text: string): string => `mentions ${shellWord(text)}`;
  const tests = selections.map((filters) =>
    filters
      .flatMap(({ key, values }) => [
        mentions(key),
        ...(values.length > 0 ? [`{ ${values.map(mentions).join(' || ')}; }`] : []),
      ])
      .join(' && '),
  );
  return ['has_tags() {', ...indented([...tests.map((test) => `${test} && return`), 'return 1']), '}'];
}
