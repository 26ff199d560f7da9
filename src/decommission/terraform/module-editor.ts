import { formerSourceComment, isOverrideFile, localFolder, sourceOf } from '../../frontends/terraform/config/loader.js';
import type { Attribute, Block } from '../../frontends/terraform/syntax/tree.js';
import { groupBy } from '../../model/collections.js';
import { formatSpan } from '../../model/span.js';
import { type CodeFile, Obstacle } from './code-file.js';
import type { Departure, Module } from './departures.js';
import { object, quoted, tuple } from './hcl.js';
import type { Literals } from './literal.js';
import { type Use, usesIn } from './remaining-code.js';
import { INSTANCE_VARIABLE, standInFor } from './stand-in.js';

export interface Declaration {
  readonly file: CodeFile;
  readonly block: Block;
}

/** Changes the text of one module. Every change may throw an `Obstacle`. */
export class ModuleEditor {
  /** Its callers must give it `INSTANCE_VARIABLE`. */
  needsInstance = false;
  readonly #declarations: ReadonlyMap<string, readonly Declaration[]>;
  readonly #uses: ReadonlyMap<string, readonly Use[]>;
  /** Outputs that nothing reads, and that name something that leaves, by that name. */
  readonly #deadOutputs = new Map<string, Declaration[]>();
  readonly #locals: Set<string>;
  readonly #dropped = new Map<Attribute, Use[]>();

  /** `outputsRead` is undefined if any may be. `gone` has blocks that are removed already. */
  constructor(
    readonly module: Module,
    readonly files: readonly CodeFile[],
    departures: readonly Departure[],
    outputsRead: ReadonlySet<string> | undefined,
    gone: ReadonlySet<Block>,
  ) {
    const overriddenFirst = files.toSorted((a, b) => Number(isOverrideFile(a.name)) - Number(isOverrideFile(b.name)));
    const all = overriddenFirst.flatMap((file) =>
      file.body.blocks.flatMap((block) => (gone.has(block) ? [] : { file, block })),
    );
    this.#declarations = groupBy(all, ({ block }) => nameOf(block));
    this.#locals = new Set(module.config.locals.keys());

    const leaving = new Map(departures.map((departure) => [departure.name, departure]));
    const uses = [...this.#declarations].flatMap(([name, declarations]) => {
      if (leaving.has(name) && !leaving.get(name)?.some) return [];
      const own = declarations.flatMap(({ file, block }) => usesIn(file, block));
      const isUnread = name.startsWith('output.') && outputsRead?.has(name.slice('output.'.length)) === false;
      const cause = isUnread ? own.find((use) => leaving.has(use.name))?.name : undefined;
      if (cause === undefined) return own;
      this.#deadOutputs.set(cause, [...(this.#deadOutputs.get(cause) ?? []), ...declarations]);
      return [];
    });
    this.#uses = groupBy(uses, ({ name }) => name);
  }

  /** The block of this name, and those that override it. */
  declarationsOf(name: string): readonly Declaration[] {
    return this.#declarations.get(name) ?? [];
  }

  /** Where the code that stays names it. */
  usesOf(name: string): readonly Use[] {
    return this.#uses.get(name) ?? [];
  }

  /** Takes it out, and gives the code that stays a local value in its place. `rebase` respells a local source. */
  release(departure: Departure, literals: Literals, rebase: (source: string) => string): void {
    const { name, some } = departure;
    for (const { file, block } of this.#deadOutputs.get(name) ?? []) file.remove(block);
    for (const use of this.usesOf(name)) if (use.ordering) this.#dropOrdering(use, departure);
    const locals = this.#standIn(departure, literals);
    const declarations = this.declarationsOf(name);
    if (some) {
      const [first] = declarations;
      if (locals) first?.file.insertBefore(first.block, `${locals}\n\n`);
      const keys = tuple(some.map(({ key }) => quoted(String(key)))).replaceAll('\n', '\n    ');
      for (const [file, attribute] of this.argumentsOf(name, 'for_each')) {
        file.wrapValue(attribute, '{\n    for key, value in ', `\n    : key => value if !contains(${keys}, key)\n  }`);
      }
      return;
    }
    for (const [index, { file, block }] of declarations.entries()) {
      const source = block.type === 'module' ? sourceOf(block) : undefined;
      const isLocal = source !== undefined && localFolder('.', source) !== undefined;
      const lines = [
        ...(index === 0 && (locals || isLocal) ? [`# ACK manages what was ${name}.`] : []),
        ...(isLocal ? [formerSourceComment(rebase(source))] : []),
      ];
      if (index === 0 && locals) lines.push(locals);
      if (lines.length > 0) file.replace(block, lines.join('\n'));
      else file.remove(block);
    }
  }

  argumentsOf(name: string, argument: string): [CodeFile, Attribute][] {
    return this.declarationsOf(name).flatMap(({ file, block }): [CodeFile, Attribute][] => {
      const attribute = block.body.attributes.get(argument);
      return attribute ? [[file, attribute]] : [];
    });
  }

  /** Keeps `path.module` as it was, for a copy: its value may be in the state, and other files are not copied. */
  pinPath(path: string): void {
    const uses = this.usesOf('path.module');
    if (uses.length === 0) return;
    const local = this.#claimLocal('original_path');
    for (const { file, expression } of uses) file.replaceNames(expression, 2, () => `local.${local}`);
    this.#append(`locals ${object([[local, quoted(path)]])}`);
  }

  /** Makes the changes that rest on all the others. */
  finish(): void {
    for (const [attribute, uses] of this.#dropped) {
      const items = attribute.expression.is === 'tuple' ? attribute.expression.items : [];
      const dropped = new Set(uses.map(({ expression }) => expression));
      const lastKept = items.findLastIndex((item) => !dropped.has(item));
      if (lastKept < 0) uses[0]?.file.remove(attribute);
      else for (const { file, expression } of uses) file.removeItem(expression, items.indexOf(expression) > lastKept);
    }
    if (this.needsInstance && !this.module.config.variables.has(INSTANCE_VARIABLE)) {
      const description = quoted('The keys of this instance, which pick the values of its released resources.');
      this.#append(
        `variable "${INSTANCE_VARIABLE}" ${object([
          ['description', description],
          ['type', 'string'],
        ])}`,
      );
    }
  }

  #standIn(departure: Departure, literals: Literals): string | undefined {
    const uses = this.usesOf(departure.name).filter(({ ordering }) => !ordering);
    if (uses.length === 0) return undefined;
    const alike = groupBy(
      uses.flatMap((use) => use.reads()),
      ({ steps, isWhole }) => JSON.stringify([steps, isWhole]),
    );
    const reads = [...alike.values()].flatMap(([first]) => first ?? []);
    const { expression, usesInstanceVariable } = standInFor(departure, this.module, reads, literals);
    this.needsInstance ||= usesInstanceVariable;
    const name = this.#claimLocal(`released_${departure.name.replace('.', '_')}`);
    const change = (names: string): string => (departure.some ? `merge(${names}, local.${name})` : `local.${name}`);
    for (const use of uses) use.file.replaceNames(use.expression, use.length, change);
    return `locals ${object([[name, expression]])}`;
  }

  #dropOrdering(use: Use, { some }: Departure): void {
    const { name = '', attribute } = use.ordering ?? {};
    if (!attribute || (some && name === 'depends_on')) return;
    if (some) throw new Obstacle(`${formatSpan(attribute.at)} has its block in ${name}. Promote every instance of it.`);
    use.file.checkEditable();
    this.#dropped.set(attribute, [...(this.#dropped.get(attribute) ?? []), use]);
  }

  /** To a file that is changed anyway, and that overrides nothing. */
  #append(block: string): void {
    const primaries = this.files.filter(({ name }) => !isOverrideFile(name));
    (primaries.find(({ splices }) => splices.length > 0) ?? primaries[0])?.append(block);
  }

  #claimLocal(wanted: string): string {
    const name = freeName(wanted, '_', (one) => this.#locals.has(one));
    this.#locals.add(name);
    return name;
  }
}

export function freeName(wanted: string, separator: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let copy = 2; isTaken(name); copy++) name = `${wanted}${separator}${copy}`;
  return name;
}

function nameOf({ type, labels }: Block): string {
  return (type === 'resource' ? labels : [type, ...labels]).join('.');
}
