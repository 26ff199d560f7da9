import { isJsonObject } from '../model/json.js';
import { adoptionFieldsOf, kindOf } from './claims.js';
import { type AckOnDisk, type Problem, problemIn } from './documents.js';

const POLICIES = {
  'services.k8s.aws/adoption-policy': 'adopt-or-create',
  'services.k8s.aws/deletion-policy': 'retain',
};

const PLACEHOLDER = /^\s*$|^<.*>$|^(todo|tbd|replace[-_ ]?me|change[-_ ]?me)\b|-x{4,}$|\.\.\.|…/i;

export function policyProblems(ack: AckOnDisk): Problem[] {
  return Object.entries(POLICIES)
    .filter(([name, value]) => ack.annotations[name] !== value)
    .map(([name, value]) => problemIn(ack, `needs the annotation ${name}: "${value}", as a literal.`));
}

/** The controller ignores adoption-fields that are malformed or misspelt, and creates a second resource. */
export function adoptionFieldProblems(ack: AckOnDisk, isListed: (command: string) => boolean): Problem[] {
  const fault = adoptionFieldFault(ack);
  if (ack.isHeldBack && ack.annotations['services.k8s.aws/read-only'] !== 'true') {
    return [problemIn(ack, 'needs discovery, so it must be read-only.')];
  }
  if (fault === undefined) return [];
  if (ack.slot !== undefined || ack.annotations['services.k8s.aws/read-only'] !== 'true') {
    return [problemIn(ack, `${fault}, so ACK would create a second ${ack.kind}.`)];
  }
  if (!/#\s*TODO\(discovery\):.*\baws\s/.test(ack.text)) {
    return [problemIn(ack, `${fault}, and no "# TODO(discovery):" comment gives the command that finds them.`)];
  }
  const command = /TODO\(discovery\):\s*(.*)/.exec(ack.text)?.[1]?.trim() ?? '';
  return isListed(command) ? [] : [problemIn(ack, 'is not listed under Requires Discovery.')];
}

/** Tells whether the report gives a command under Requires Discovery. Without a report there is nothing to miss. */
export function listedForDiscovery(pages: readonly string[]): (command: string) => boolean {
  if (pages.length === 0) return () => true;
  const section = pages
    .map((page) => page.split(/^## /m).find((part) => part.startsWith('Requires Discovery')))
    .join('\n');
  // Our own report gives each command a line, which saves searching the section once for each object.
  const lines = new Set(section.split(/\r?\n/));
  return (command) => lines.has(command) || section.includes(command);
}

function adoptionFieldFault(ack: AckOnDisk): string | undefined {
  const keys = Object.keys(kindOf(ack)?.identity.adoptionFields ?? {});
  const text = ack.annotations['services.k8s.aws/adoption-fields'];
  if (text === undefined) return keys.length > 0 ? `has no adoption-fields (${keys.join(', ')})` : undefined;
  if (typeof text !== 'string') return 'has adoption-fields that are not a string of JSON';

  if (ack.slot !== undefined && text.includes('${')) {
    const missing = keys.find((key) => !text.includes(`"${key}"`));
    return missing && `has adoption-fields without the key ${missing}`;
  }
  const fields = adoptionFieldsOf(ack);
  if (!isJsonObject(fields)) return 'has adoption-fields that are not a JSON object';
  const missing = keys.find((key) => !Object.hasOwn(fields, key));
  if (missing) return `has adoption-fields without the key ${missing}`;
  const bad = Object.entries(fields).find(([, value]) => typeof value !== 'string' || PLACEHOLDER.test(value));
  return bad && `has adoption-fields whose ${bad[0]} is no identifier`;
}
