import { posix } from 'node:path';
import { type Builtin, EvaluationError } from '../../../eval/call.js';
import { InputError } from '../../../model/diagnostic.js';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import { mapValue, printableText, type Value } from '../../../model/value.js';
import { lazyObject } from '../expression/lazy.js';
import type { Host } from '../expression/scope.js';
import { type Block, type Body, blocksOf } from '../syntax/tree.js';
import { dependencyValue } from './dependency.js';
import { functionsAt } from './functions.js';
import { entryIn, mergeDeeply, mergeInputs } from './merge.js';
import { CORRECT_IT, type Reading } from './reading.js';
import { isSwitch, layered, objectOf, type Section, sectionFrom, sectionOf, setIn } from './section.js';

const VALUES_FILE = 'terragrunt.values.hcl';
const STRATEGIES = ['shallow', 'deep', 'no_merge'];
const PARTS = ['locals', 'inputs', 'terraform', 'remote_state', 'generate', 'dependency', 'feature'];

interface Include {
  /** Empty for the one block that may go without a label. */
  readonly name: string;
  readonly config: Config;
  readonly isExposed: boolean;
  readonly strategy: string;
}

/** One Terragrunt file, merged with those that it includes. Everything is evaluated when first needed. */
export class Config implements Host {
  readonly file: string;
  /** The arguments at the top of this file alone. */
  readonly #top: Section;
  readonly #locals: Section;
  readonly #reading: Reading;
  readonly #body: Body;
  /** The file that includes this one, or else this one. Paths and dependencies are as that file sees them. */
  readonly #main: Config;
  readonly #depth: number;
  readonly #functions: (name: string) => Builtin | undefined;
  readonly #sections = new Map<Block, Section>();
  readonly #read = new Map<string, Config>();
  #includes: readonly Include[] | undefined;

  /** Throws an `InputError`, as does whatever needs an included file that cannot be read. */
  constructor(file: string, reading: Reading, includedBy?: Config, depth = 0) {
    const at = { file, line: 1 };
    this.file = file;
    this.#reading = reading;
    this.#body = reading.parse(file);
    this.#main = includedBy ?? this;
    this.#depth = depth;
    this.#top = sectionOf(this.#body, at, '', { host: this }, reading);
    const attributes = new Map(blocksOf(this.#body, 'locals').flatMap(({ body }) => [...body.attributes]));
    this.#locals = sectionOf({ attributes, blocks: [] }, at, 'local.', { host: this }, reading);
    this.#functions = functionsAt({
      reading,
      at,
      folder: this.#folder,
      parentFolder: (name) => this.#parentFolder(name),
      readConfig: (other) => this.#other(other).#asValue(),
    });
  }

  get includedFiles(): string[] {
    return this.#included().map(({ config }) => config.file);
  }

  /** One input. It may be known although others are not, such as those of a file that sops decrypts. */
  input(name: string): Value | undefined {
    return this.#merged().reduceRight(
      (child, { config, strategy }) => {
        if (child && strategy !== 'deep') return child;
        const parent = config.input(name);
        return child && parent ? mergeDeeply(parent, child) : (child ?? parent);
      },
      entryIn(this.#ownInputs(), name),
    );
  }

  /** An argument at the top, such as `iam_role`. */
  setting(name: string): Value | undefined {
    return this.#files().reduceRight<Value | undefined>((found, file) => found ?? setIn(file.#top, name), undefined);
  }

  /** A block without a label. The last file's replaces the others, but for `terraform`, whose arguments are merged. */
  block(type: string): Section | undefined {
    const all = this.#files().flatMap((file) => {
      const object = setIn(file.#top, type);
      return object ? sectionFrom(object, file.#top.at) : blocksOf(file.#body, type).map((each) => file.#section(each));
    });
    return type === 'terraform' ? all.reduce<Section | undefined>(layered, undefined) : all.at(-1);
  }

  /** The blocks of a type by their labels, also those inside `terraform`. A later one replaces its namesake. */
  blocks(type: string): Map<string, Section> {
    const found = new Map<string, Section>();
    const isDeep = type === 'dependency' && this.#merged().some(({ strategy }) => strategy === 'deep');
    for (const file of this.#files()) {
      for (const [name, section] of file.#named(type))
        found.set(name, isDeep ? layered(found.get(name), section) : section);
    }
    return found;
  }

  resolve([kind = '', name = '']: readonly string[]): readonly [Value, number] {
    const value = kind === 'local' && name !== '' ? this.#locals.get(name) : this.#variable(kind);
    if (!value) throw new EvaluationError(`${kind === 'local' ? `local.${name}` : kind} is not declared`);
    return [value, kind === 'local' && name !== '' ? 2 : 1];
  }

  function(name: string): Builtin | undefined {
    return this.#functions(name);
  }

  spend(turns: number, at: Span): void {
    this.#reading.run.spend(turns, at);
  }

  get #folder(): string {
    return posix.dirname(this.#main.file);
  }

  #ownInputs(): Value {
    const own = setIn(this.#top, 'inputs') ?? mapValue();
    const at = this.#body.attributes.get('inputs')?.at ?? this.#top.at;
    return own.is === 'map' || own.is === 'unknown' ? own : this.#reading.refuse('inputs', at, 'it is no map');
  }

  #allInputs(): Value {
    return this.#merged().reduceRight(
      (child, { config, strategy }) => mergeInputs(config.#ownInputs(), child, strategy === 'deep'),
      this.#ownInputs(),
    );
  }

  #variable(kind: string): Value | undefined {
    if (kind === 'local') return objectOf(this.#locals);
    if (kind === 'dependency') return this.#dependencies(this.#seenBlocks(kind));
    if (kind === 'feature') return this.#features(this.#seenBlocks(kind));
    if (kind === 'values') {
      const file = posix.join(this.#folder, VALUES_FILE);
      return this.#reading.run.workspace.hasFile(file) ? objectOf(this.#other(file).#top) : undefined;
    }
    if (kind !== 'include') return undefined;
    const exposed = this.#included().filter(({ isExposed }) => isExposed);
    const [first] = exposed;
    if (first?.name === '' && exposed.length === 1) return first.config.#asValue();
    return mapValue(exposed.map(({ name, config }) => [name, config.#asValue()]));
  }

  /** A file that is not merged still sees its own blocks. */
  #seenBlocks(type: string): Map<string, Section> {
    return new Map([...this.#named(type), ...this.#main.blocks(type)]);
  }

  #dependencies(blocks: ReadonlyMap<string, Section>): Value {
    const entryOf = (name: string, block: Section): Value => dependencyValue(name, block, this.#folder, this.#reading);
    return mapValue(Array.from(blocks, ([name, block]) => [name, entryOf(name, block)]));
  }

  #features(blocks: ReadonlyMap<string, Section>): Value {
    const read = (name: string): Value | undefined => {
      const block = blocks.get(name);
      const value = block?.get('default');
      if (!block || !value) return undefined;
      this.#reading.assume(`The Terragrunt feature ${name} is taken to have its default.`, block.at);
      return mapValue([['value', value]]);
    };
    return lazyObject({ names: () => blocks.keys(), read });
  }

  /** As `read_terragrunt_config` and an exposed include give it. */
  #asValue(): Value {
    const read = (name: string): Value | undefined => {
      if (name === 'locals') return objectOf(this.#locals);
      if (name === 'inputs') return this.#allInputs();
      if (name === 'dependency') return this.#dependencies(this.blocks(name));
      if (name === 'feature') return this.#features(this.blocks(name));
      if (name === 'generate') return mapValue(Array.from(this.blocks(name), ([key, each]) => [key, objectOf(each)]));
      const block = PARTS.includes(name) ? this.block(name) : undefined;
      return block ? objectOf(block) : this.setting(name);
    };
    return lazyObject({ names: () => new Set([...PARTS, ...this.#top.names()]), read });
  }

  #other(file: string): Config {
    if (this.#depth >= LIMITS.unitDepth) throw new EvaluationError('configurations read each other without end');
    const config = this.#read.get(file) ?? new Config(file, this.#reading, undefined, this.#depth + 1);
    this.#read.set(file, config);
    return config;
  }

  #named(type: string): [string, Section][] {
    const { at } = this.#top;
    const object = type === 'generate' ? setIn(this.#top, type) : undefined;
    if (object?.is === 'unknown') return [[type, sectionFrom(object, at)]];
    if (object) {
      const all = sectionFrom(object, at);
      return Array.from(all.names(), (name) => [name, sectionFrom(all.get(name) ?? object, at)]);
    }
    const bodies = [this.#body, ...blocksOf(this.#body, 'terraform').map(({ body }) => body)];
    return bodies.flatMap((body) => blocksOf(body, type)).map((block) => [block.labels[0] ?? '', this.#section(block)]);
  }

  #section(block: Block): Section {
    const prefix = `${[block.type, ...block.labels].join('.')}.`;
    const section = this.#sections.get(block) ?? sectionOf(block.body, block.at, prefix, { host: this }, this.#reading);
    this.#sections.set(block, section);
    return section;
  }

  #merged(): Include[] {
    return this.#included().filter(({ strategy }) => strategy !== 'no_merge');
  }

  /** Weakest first. */
  #files(): Config[] {
    return [...this.#merged().map(({ config }) => config), this];
  }

  #included(): readonly Include[] {
    if (this.#includes) return this.#includes;
    // The path of an include is evaluated before there are any.
    this.#includes = [];
    this.#includes = blocksOf(this.#body, 'include').map((block) => this.#include(block));
    return this.#includes;
  }

  #include(block: Block): Include {
    const refused = (problem: string, remedy = CORRECT_IT): InputError => {
      const message = `The unit ${this.#reading.run.deployment.root} cannot be read: ${problem}.`;
      return new InputError({ code: 'unread-include', message, remedy, at: block.at });
    };
    if (this.#main !== this) throw refused('an included file includes another, which Terragrunt does not allow');
    const section = this.#section(block);
    const [path, strategy, expose] = ['path', 'merge_strategy', 'expose'].map((name) => setIn(section, name));
    for (const value of [path, strategy, expose]) {
      if (value?.is === 'unknown')
        throw refused(`its include is not known, because ${value.why.message}`, value.why.remedy);
    }
    const [written, how = strategy ? '' : 'shallow'] = [path, strategy].map(printableText);
    if (!written) throw refused('its include has no path');
    if (!STRATEGIES.includes(how))
      throw refused(`the merge_strategy of its include is none of ${STRATEGIES.join(', ')}`);

    const place = this.#reading.paths.located(this.#folder, written);
    const config = new Config(this.#reading.configAt(place) ?? place, this.#reading, this, this.#depth);
    return { name: block.labels[0] ?? '', config, isExposed: isSwitch(expose, true), strategy: how };
  }

  #parentFolder(name: string | undefined): string {
    if (this.#main !== this) return posix.dirname(this.file);
    const includes = this.#included();
    const include = includes.length === 1 ? includes[0] : includes.find((each) => each.name === name);
    if (!include && includes.length > 0) throw new EvaluationError('it needs the name of one of the includes');
    return posix.dirname((include?.config ?? this).file);
  }
}
