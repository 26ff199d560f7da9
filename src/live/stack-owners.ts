import { type DeployedStack, isFullyRead, stackCalled } from '../frontends/cloudformation/deployment/deployed-stack.js';
import type { Kind } from '../mapping/kind.js';
import { listIn } from '../model/aws-call.js';
import { agree, locationIn } from '../model/environment.js';
import type { Owner } from '../model/estate.js';
import { textAt } from '../model/json.js';
import { STACK_NAME_TAG } from '../model/owner-tags.js';
import { stringValue } from '../model/value.js';
import { LIST_STACKS } from './calls.js';
import { ownerCalled } from './owners.js';
import { type Match, matchOf, physicalIdPatterns } from './patterns.js';
import type { Place } from './place.js';

const STACK_ID_TAG = 'aws:cloudformation:stack-id';

/** Which stack of a region holds what. CloudFormation tags only some types, and its tags outlive a deleted stack. */
export class StackOwners {
  /** Why a resource that no stack is seen to hold may still be one's. */
  readonly doubt: string | undefined;
  /** By name: the name of the top-level stack, which is its own unless it is nested. */
  readonly #tops = new Map<string, string>();
  readonly #byIdentifier = new Map<string, string>();

  constructor(
    private readonly place: Place,
    all: readonly DeployedStack[],
    kinds: readonly Kind[],
  ) {
    const summaries = listIn(place.reply(LIST_STACKS), 'StackSummaries');
    const here = all.filter(({ region, account }) => agree(region, place.region) && agree(account, place.account));
    const byName = new Map(here.map((stack) => [stack.name, stack]));
    for (const summary of summaries ?? []) {
      if (textAt(summary, 'StackStatus') === 'DELETE_COMPLETE') continue;
      const name = textAt(summary, 'StackName') ?? '';
      this.#tops.set(name, stackCalled(textAt(summary, 'RootId') ?? name, undefined).name);
    }
    for (const name of this.#tops.keys()) {
      for (const { type, physicalId } of byName.get(name)?.resources?.values() ?? []) {
        if (physicalId === undefined) continue;
        const match = matchOf(physicalIdPatterns(kinds).get(type)?.patterns ?? [], physicalId, place.bindings);
        for (const identifier of [physicalId, ...identifiersOf(match)]) this.#byIdentifier.set(identifier, name);
      }
    }
    const unlisted = [...this.#tops.keys()].find((name) => !isFullyRead(byName.get(name)));
    if (!summaries) this.doubt = 'the stacks were not listed';
    else if (unlisted) this.doubt = `the resources of the stack ${unlisted} were not listed`;
  }

  of(arn: string, match: Match | undefined, tags: ReadonlyMap<string, string | undefined>): Owner | undefined {
    const holder = [arn, ...identifiersOf(match)].map((one) => this.#byIdentifier.get(one)).find(Boolean);
    if (holder) return stackOwner(holder, this.#tops.get(holder), 'its list of resources');
    if (!tags.has(STACK_NAME_TAG)) return undefined;

    const name = tags.get(STACK_NAME_TAG);
    const isHere = agree(locationIn(stringValue(tags.get(STACK_ID_TAG) ?? '')).region, this.place.region);
    const isDeleted = name !== undefined && isHere && !this.doubt && !this.#tops.has(name);
    return isDeleted ? undefined : stackOwner(name, this.#tops.get(name ?? ''), `the tag ${STACK_NAME_TAG}`);
  }
}

/** A queue's URL has several spellings, so its name counts too. */
function identifiersOf(match: Match | undefined): string[] {
  if (!match) return [];
  const { kind, key, facts } = match;
  const parts = key.size > 1 ? [] : Object.entries(kind.facts.name?.partOf ?? {});
  const names = parts.flatMap(([whole, part]) => (key.has('url') ? (part.exec(key.get(whole) ?? '')?.[0] ?? []) : []));
  const whole = key.size === kind.identity.key.length ? [[...key.values()].join('|')] : [];
  const ids = whole.length === 0 ? (facts.get('id') ?? []) : [];
  return [whole, names, ids].flat().map((text) => `${kind.id} ${text}`);
}

function stackOwner(name: string | undefined, top: string | undefined, sign: string): Owner {
  const alternative = `Scan its template, or adopt its top-level stack with --deployed-stack ${top ?? 'NAME'}.`;
  return ownerCalled(name ? `The stack ${name}` : 'A CloudFormation stack', sign, alternative);
}
