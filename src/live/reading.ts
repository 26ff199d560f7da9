import type { DeployedStacks } from '../frontends/cloudformation/deployment/deployed-stacks.js';
import type { Kind } from '../mapping/kind.js';
import { type Discovery, RUN_DISCOVERY } from '../model/aws-call.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { idOf, type Resource, type Unit } from '../model/estate.js';
import { parseArn, type Selection } from '../model/selection.js';
import type { Span } from '../model/span.js';
import { boolValue, unknownValue } from '../model/value.js';
import type { Discovered } from '../plan/identify/subject.js';
import { type Match, matchOf, patternsOfArn } from './patterns.js';
import { Place } from './place.js';
import { StackOwners } from './stack-owners.js';
import { kindsOfTypes } from './types.js';

/** What the reading of one selection shares, and what it finds. */
export class Reading {
  /** Nothing is in a file, so everything is placed at the selection. */
  readonly at: Span;
  readonly home: Place;
  /** The Kinds that `--type` leaves. */
  readonly wanted: ReadonlySet<Kind>;
  readonly resources: Resource[] = [];
  readonly units: Unit[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly incomplete: string[] = [];
  /** How many resources `--type` left out. */
  narrowedOut = 0;
  readonly #places = new Map<string, Place>();
  readonly #owners = new Map<Place, StackOwners>();

  constructor(
    readonly selection: Selection,
    readonly kinds: readonly Kind[],
    private readonly discovery: Discovery,
    readonly stacks: DeployedStacks,
  ) {
    this.at = { file: selection.id, line: 0 };
    this.home = this.placeIn(undefined, undefined);
    this.wanted = new Set(kindsOfTypes(selection.types, kinds));
  }

  placeIn(account = this.selection.account, region = this.selection.region): Place {
    const place = this.#places.get(`${account} ${region}`) ?? new Place(this.discovery, account, region);
    this.#places.set(`${account} ${region}`, place);
    return place;
  }

  stackOwnersIn(place: Place): StackOwners {
    const owners = this.#owners.get(place) ?? new StackOwners(place, this.stacks.all(), this.kinds);
    this.#owners.set(place, owners);
    return owners;
  }

  matchArn(arn: string, place: Place): Match | undefined {
    const matches = patternsOfArn(this.kinds, arn).flatMap((one) => matchOf([one], arn, place.bindings) ?? []);
    if (matches.length < 2) return matches[0];
    const found = matches.find((match) => place.read(match)?.is === 'found');
    return found ?? matches.find(({ kind }) => kind.service === parseArn(arn)?.service) ?? matches[0];
  }

  /** Counts what it turns away. */
  admits(kind: Kind | undefined): boolean {
    const isAdmitted = kind ? this.wanted.has(kind) : this.selection.types.length === 0;
    if (!isAdmitted) this.narrowedOut += 1;
    return isAdmitted;
  }

  /** `what` is plural. `code` is AWS's error, if the call was made. */
  lacks(what: string, code: string | undefined): void {
    this.incomplete.push(`${what} were not listed`);
    this.diagnostics.push({
      severity: 'warning',
      code: code ? 'listing-failed' : 'not-discovered',
      message: code ? `Discovery could not list ${what} (${code}).` : `Discovery has not listed ${what} yet.`,
      remedy: code ? 'Mend what discover.sh reported, run it again, and generate again.' : RUN_DISCOVERY,
      at: this.at,
    });
  }

  note(code: string, message: string, remedy: string): void {
    this.diagnostics.push({ severity: 'note', code, message, remedy, at: this.at });
  }

  /** `discovered` is undefined where the key is not whole, so that nothing could be asked. */
  resource(address: string, type: string, name: string, place: Place, discovered?: Discovered): Resource {
    const id = idOf(this.selection.id, address);
    const unread = { cause: 'lookup', message: 'discovery has not read it', remedy: RUN_DISCOVERY } as const;
    return {
      id,
      deployment: this.selection.id,
      address,
      dialect: 'cloudformation',
      type,
      name,
      declaration: id,
      at: this.at,
      exists: discovered?.is === 'unanswered' ? unknownValue(unread) : boolValue(true),
      environment: place.environment,
      ignoredChanges: [],
      dependsOn: [],
      doubts: ['there is no code, so only discovery describes it'],
    };
  }
}
