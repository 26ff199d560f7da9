import { printableText } from '../../../model/value.js';
import { entryNamed, fold } from '../bridge/names.js';
import { asUnknown, freeze } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { copyEntries } from '../interpreter/members.js';
import { type Arguments, arrayOf, type Dict, dictOf, type Runtime, settled } from '../interpreter/runtime.js';
import { joinLists } from '../library/lists.js';
import { wordsIn } from '../syntax.js';
import { unknownProvider } from './providers.js';
import type { Node, Provider, Stack } from './stack.js';

const TRANSFORMED = 'a Pulumi transformation may change its arguments';
export const MAY_IGNORE_CHANGES = 'a Pulumi transformation may add to its ignoreChanges';
const ACCUMULATING = /^(dependson|ignorechanges|aliases|transformations|transforms|additionalsecretoutputs|providers)$/;
const KNOWN_OPTIONS = new Set(
  `additionalSecretOutputs aliases customTimeouts deleteBeforeReplace deletedWith dependsOn hideDiffs hooks ignoreChanges
  import parent pluginDownloadURL protect provider providers replaceOnChanges replaceWith replacementTrigger
  retainOnDelete transformations transforms version`
    .split(/\s+/)
    .map(fold),
);

/** A resource's or component's options. */
export class Options {
  readonly parent: Node | undefined;
  readonly #stack: Stack;
  readonly #given: Runtime | undefined;

  constructor(stack: Stack, given: Runtime | undefined) {
    this.#stack = stack;
    this.#given = given && settled(given);
    this.parent = this.#nodeOf(this.get('parent'));
  }

  /** By its TypeScript name. Undefined if it is not set. */
  get(name: string): Runtime | undefined {
    const given = this.#given;
    if (!given || given.is === 'null') return undefined;
    if (given.is !== 'dict') return asUnknown(given);
    const found = entryNamed(given.store.entries, name) ?? given.store.open;
    return found?.is === 'null' ? undefined : found;
  }

  /** One that is not known may name any attribute. */
  get ignoreChanges(): string[] {
    return this.#items('ignoreChanges').map((item) => printableText(freeze(item)) ?? '*');
  }

  get additionalSecretOutputs(): string[] {
    return this.#items('additionalSecretOutputs').flatMap((item) => printableText(freeze(item)) ?? []);
  }

  get dependsOn(): string[] {
    return this.#items('dependsOn').flatMap((item) => this.#nodeOf(item)?.id ?? []);
  }

  /** Undefined for the stack's default one. */
  get provider(): Provider | undefined {
    return this.#providerOf('aws', this.parent?.provider);
  }

  get nativeProvider(): Provider | undefined {
    return this.#providerOf('aws-native', this.parent?.nativeProvider);
  }

  #providerOf(name: string, inherited: Provider | undefined): Provider | undefined {
    for (const candidate of [...this.#items('provider'), ...this.#items('providers')]) {
      const node = this.#nodeOf(candidate);
      if (node?.qualifiedType.endsWith(`pulumi:providers:${name}`)) return node.provider;
      if (!node) return unknownProvider(asUnknown(candidate));
    }
    const parent = this.get('parent');
    return parent?.is === 'unknown' ? unknownProvider(parent) : inherited;
  }

  get doubts(): string[] {
    const doubts = new Set(this.parent?.doubts);
    const isKnown = !this.#given || this.#given.is === 'dict' || this.#given.is === 'null';
    if (!isKnown) doubts.add('its options are not known');
    else
      for (const one of ['transformations', 'transforms'].flatMap((name) => this.#items(name)))
        doubts.add(doubtFrom(one));
    const names = this.#given?.is === 'dict' ? [...this.#given.store.entries.keys()] : [];
    for (const name of names.filter((each) => !KNOWN_OPTIONS.has(fold(each)) && this.get(each))) {
      doubts.add(`the effect of its option ${name} is not known`);
    }
    return [...doubts];
  }

  qualify(token: string): string {
    return this.parent ? `${this.parent.qualifiedType}$${token}` : token;
  }

  #items(name: string): readonly Runtime[] {
    const found = this.get(name);
    const value = found && settled(found);
    if (!value) return [];
    if (value.is === 'array') return value.store.items.filter((item) => item.is !== 'null');
    const isMap = value.is === 'dict' && !value.store.class;
    return isMap ? [...value.store.entries.values()] : [value];
  }

  #nodeOf(runtime: Runtime | undefined): Node | undefined {
    if (runtime?.is === 'host') return this.#stack.nodes.get(runtime.identity);
    if (runtime?.is !== 'dict') return undefined;
    return this.#stack.nodes.get(runtime.store) ?? this.#nodeOf(runtime.store.delegate);
  }
}

/** A transformation is not run. Only its own text shows whether it leaves fields to others. */
export function doubtFrom(transformation: Runtime | undefined): string {
  const words = transformation?.is === 'closure' ? wordsIn(transformation.node) : [];
  return words.some((word) => fold(word) === 'ignorechanges') ? MAY_IGNORE_CHANGES : TRANSFORMED;
}

/** Python's `ResourceOptions(...)` and `...Args(...)`: an object of the keywords. */
export function recordOf(machine: Machine, args: Arguments, kind: 'options' | 'record'): Dict {
  const record = dictOf([], kind);
  if (args.keywords) copyEntries(machine, record, args.keywords);
  const [parent] = args.positional;
  if (parent && kind === 'options') record.store.entries.set('parent', parent);
  return record;
}

/** Lists are joined; otherwise the later option wins, if it is set. */
export function mergeOptions(machine: Machine, { positional }: Arguments): Runtime {
  const merged = dictOf([], 'options');
  const asList = (value: Runtime): Runtime =>
    value.is === 'array' || value.is === 'unknown' ? value : arrayOf([value]);
  for (const options of positional.map(settled)) {
    if (options.is === 'null') continue;
    if (options.is !== 'dict' || options.store.open) return asUnknown(options);
    for (const [key, value] of options.store.entries) {
      const earlier = ACCUMULATING.test(fold(key)) && value.is !== 'dict' ? merged.store.entries.get(key) : undefined;
      if (value.is !== 'null') {
        merged.store.entries.set(key, earlier ? joinLists(machine, [asList(earlier), asList(value)]) : value);
      }
    }
  }
  return merged;
}
