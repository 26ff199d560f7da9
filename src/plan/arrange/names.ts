import { kebabCase } from 'change-case';
import { digestOf } from '../../model/digest.js';
import type { InstanceKey, Unit } from '../../model/estate.js';

/** Names become label values in kro, and those end at 63 characters. */
const MAX_LENGTH = 63;

export interface NameRequest {
  readonly id: string;
  /** Names must differ only within one space. */
  readonly space: string;
  /** From the name that it would like to ever longer ones, each as its words. */
  readonly choices: readonly (readonly (string | number | undefined)[])[];
  /** The name that an earlier run gave it. */
  readonly earlier?: string;
}

/** A valid Kubernetes name: `orders.fifo` and `My_Table` become `orders-fifo` and `my-table`. */
export function kubernetesName(words: readonly (string | number | undefined)[]): string {
  const text = words.filter((word) => word !== undefined).join('-');
  const name = kebabCase(text.normalize('NFKD').replace(/\p{M}/gu, ''))
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  if (name === '') return `x-${shortDigest(text)}`;
  return name.length <= MAX_LENGTH ? name : withDigest(name, text);
}

/** For a place in a module. `this` says nothing, and neither does the index of a block that is only switched on or off. */
export function shortWords(levels: readonly Pick<Unit, 'name' | 'key' | 'loop'>[]): (InstanceKey | undefined)[] {
  return levels.flatMap(({ name, key, loop }) => [
    name === 'this' ? undefined : name,
    loop?.isSwitch ? undefined : key,
  ]);
}

/**
 * Whoever had a name keeps it, and nobody else gets a reserved one. Those that want the same name all take their next
 * choice, so order does not matter.
 */
export function allocateNames(
  requests: readonly NameRequest[],
  isReserved: (request: NameRequest, name: string) => boolean,
): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();

  function grant({ id, space }: NameRequest, name: string): void {
    names.set(id, name);
    taken.add(`${space}/${name}`);
  }

  for (const request of requests) {
    const name = request.earlier;
    const isUsable = name !== undefined && name === kubernetesName([name]);
    if (isUsable && !taken.has(`${request.space}/${name}`)) grant(request, name);
  }

  let waiting = requests.filter(({ id }) => !names.has(id));
  for (let round = 0; waiting.length > 0; round += 1) {
    const wishes = waiting.map((request) => ({ request, name: choice(request, round) }));
    const demand = new Map<string, number>();
    for (const { request, name } of wishes) {
      demand.set(`${request.space}/${name}`, (demand.get(`${request.space}/${name}`) ?? 0) + 1);
    }
    for (const { request, name } of wishes) {
      const slot = `${request.space}/${name}`;
      const isLastResort = round >= request.choices.length;
      const isFree = !taken.has(slot) && !isReserved(request, name);
      if (isFree && (demand.get(slot) === 1 || isLastResort)) grant(request, name);
    }
    waiting = waiting.filter(({ id }) => !names.has(id));
  }
  return names;
}

function choice({ id, choices }: NameRequest, round: number): string {
  const words = choices[round];
  return words ? kubernetesName(words) : withDigest(kubernetesName(choices[0] ?? []), `${id}#${round}`);
}

function withDigest(name: string, of: string): string {
  const digest = shortDigest(of);
  return `${name.slice(0, MAX_LENGTH - digest.length - 1).replace(/-$/, '')}-${digest}`;
}

function shortDigest(text: string): string {
  return digestOf(text).slice(-6);
}
