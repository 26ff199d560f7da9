import { tagReads } from '../../live/calls.js';
import type { Kind } from '../../mapping/kind.js';
import type { Read, Step } from '../../mapping/live.js';
import { placeholdersIn } from '../../mapping/template.js';
import { shellWord } from '../../text/shell.js';
import { callWords, expansion, functionName, indented } from './words.js';

const [ALL_VALUES, FIRST_VALUE] = ['"${VALUES[@]}"', '"${VALUES[@]:0:1}"'];

/** A bash function that takes a Kind's key and makes its reads. The planner's `LiveReader` replays the same calls. */
export function readFunction(kind: Kind): string[] {
  const reads = kind.live.reads.flatMap((read, index) => readLines(read, index === 0));
  return [`${functionName('read', kind)}() {`, ...indented([keyParameters(kind), ...reads]), '}'];
}

/** A bash function that takes what is known of a key, then name prefixes, and queues the reads of each candidate. */
export function findFunction(kind: Kind): string[] {
  return listingFunction(kind, 'find', 'read');
}

/** Bash functions that ask every resource of a Kind for its tags, and queue the reads of those that have the right ones. */
export function scanFunctions(kind: Kind): string[][] {
  const reads = tagReads(kind).flatMap((read, index) => readLines(read, index === 0));
  const body = [keyParameters(kind), ...reads, `has_tags && ${queueing('read', kind)}`];
  return [listingFunction(kind, 'scan', 'check'), [`${functionName('check', kind)}() {`, ...indented(body), '}']];
}

function queueing(verb: 'read' | 'check', kind: Kind): string {
  return ['task "$region"', functionName(verb, kind), ...kind.identity.key.map(expansion)].join(' ');
}

function listingFunction(kind: Kind, verb: 'find' | 'scan', next: 'read' | 'check'): string[] {
  const { key } = kind.identity;
  const queue = queueing(next, kind);
  const innermost = key.includes('name') ? `starts_with "$name" "\${@:${key.length + 1}}" && ${queue}` : queue;
  const loops = kind.live.find.reduceRight(
    (body, step) => {
      const position = key.indexOf(step.as) + 1;
      const command = position > 0 ? `known_or_each "$${position}"` : 'each';
      return loop(`${absentPrefix(kind.live.reads[0])}${command}`, step, ALL_VALUES, body);
    },
    [innermost],
  );
  return [`${functionName(verb, kind)}() {`, ...indented([keyParameters(kind), ...loops]), '}'];
}

function keyParameters({ identity }: Kind): string {
  return `local ${identity.key.map((fact, index) => `${fact}=$${index + 1}`).join(' ')}`;
}

function readLines(read: Read, isFirst: boolean): string[] {
  const call = `${absentPrefix(read)}call ${callWords(read.call)}${isFirst ? ' || return' : ''}`;
  const step = read.forEach ?? read.using;
  if (!step) return isFirst ? [call, ...existenceChecks(read)] : [call];
  return loop(`${absentPrefix(read)}each`, step, read.forEach ? ALL_VALUES : FIRST_VALUE, [call]);
}

/** The other reads of a resource that its listing lacks would only fail. */
function existenceChecks({ where = {}, unescape: escapes }: Read): string[] {
  // Route 53 escapes a wildcard and leaves out an empty set identifier, so its listing need not show the key.
  if (escapes) return [];
  return Object.entries(where)
    .filter(([path, template]) => /^\w+$/.test(path) && placeholdersIn(template).length > 0)
    .map(([, template]) => `mentions ${callWords(template)} || return`);
}

function loop(command: string, step: Step, values: string, body: readonly string[]): string[] {
  return [
    `${command} ${shellWord(step.each)} ${callWords(step.call)}`,
    `for ${step.as} in ${values}; do`,
    ...indented(step.after === undefined ? [] : [`${step.as}=\${${step.as}#${shellWord(step.after)}}`]),
    ...indented(body),
    'done',
  ];
}

function absentPrefix({ absent }: Read): string {
  return absent?.length ? `absent=${shellWord(absent.join(' '))} ` : '';
}
