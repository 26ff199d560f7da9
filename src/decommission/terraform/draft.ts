import { posix } from 'node:path';
import { addressOf, stepsOf } from '../../frontends/terraform/address.js';
import { formerSourceComment, isDownloaded, localFolder, sourceOf } from '../../frontends/terraform/config/loader.js';
import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import type { DeploymentRun } from '../../frontends/terraform/run.js';
import { argumentOf, type Block } from '../../frontends/terraform/syntax/tree.js';
import type { Repository } from '../patch/repository.js';
import { CodeFile, Obstacle } from './code-file.js';
import { addressIn, type Departure, type Departures, type Module } from './departures.js';
import { movedBlock, quoted, removedBlock } from './hcl.js';
import { removeImports } from './imports.js';
import type { Literals } from './literal.js';
import { freeName, ModuleEditor } from './module-editor.js';
import { outputsReadBy } from './remaining-code.js';
import { type Selection, unlessObstructed } from './selection.js';
import type { Sharing } from './sharing.js';
import { INSTANCE_VARIABLE, joined, keysOf } from './stand-in.js';

/** A module's files, and the folder that the patch puts them in. */
export interface Placed {
  readonly files: readonly CodeFile[];
  readonly from: string;
  readonly to: string;
  /** `overlay` is for a Terragrunt unit, whose own files replace those of the same name in its module. */
  readonly as: 'itself' | 'copy' | 'overlay';
}

export interface DraftInput {
  /** That of any deployment of the root. */
  readonly run: DeploymentRun;
  readonly selection: Selection;
  readonly departures: Departures;
  readonly literals: Literals;
  readonly sharing: Sharing;
  readonly repository: Repository;
}

/** One attempt at the changes to a root. It tells the selection of each obstacle, and is then of no use. */
export class Draft {
  readonly placed: Placed[] = [];
  /** The `moved` and `removed` blocks that the root gains. */
  readonly blocks: string[] = [];
  readonly #input: DraftInput;
  readonly #root: string;
  readonly #spares: Set<string>;

  constructor(root: Module, input: DraftInput) {
    this.#input = input;
    this.#root = input.run.deployment.root;
    const earlier = root.config.moves.flatMap(
      ({ body }) => stepsOf(argumentOf(body, 'to'))?.reduce(addressOf, '') ?? [],
    );
    this.#spares = new Set(earlier);
    const { directory } = root.config;
    const placed = this.#place(directory, this.#root, directory === this.#root ? 'itself' : 'overlay', true);
    this.#edit(root, placed, undefined, removeImports(placed.files, root.instances, input.selection));
  }

  #edit(module: Module, placed: Placed, outputsRead?: ReadonlySet<string>, gone = new Set<Block>()): ModuleEditor {
    const { selection, departures, literals } = this.#input;
    const leaving = departures.from(module);
    const editor = new ModuleEditor(module, placed.files, leaving, outputsRead, gone);
    for (const departure of leaving) {
      const address = addressIn(module, departure.name);
      unlessObstructed(
        () => editor.release(departure, literals, (source) => this.#rebased(source, placed)),
        // A call that cannot go may still give up its resources one by one.
        (reason) =>
          departure.name.startsWith('module.')
            ? selection.keptCalls.add(address)
            : selection.leaveOut(departure.ids, reason),
      );
      for (const block of this.#forgetting(address, departure)) this.blocks.push(block);
    }

    const byName = new Map(leaving.map((departure) => [departure.name, departure]));
    for (const [label, call] of module.config.calls) {
      const departure = byName.get(`module.${label}`);
      if (departure && !departure.some) continue;
      const dropped = new Set(departure?.some?.map(({ address }) => address));
      const instances = module.instances
        .flatMap((instance) => instance.children(label)?.instances ?? [])
        .filter(({ site }) => !dropped.has(site.address));
      const ids = instances.flatMap((instance) => departures.idsIn(instance));
      if (ids.length === 0) {
        if (placed.as === 'copy') this.#keepCall(editor, placed, call, instances);
        continue;
      }
      unlessObstructed(
        () => this.#editCall(editor, placed, call, instances),
        (reason) => selection.leaveOut(ids, reason),
      );
    }
    if (placed.as === 'copy') this.#pinPath(editor, placed);
    editor.finish();
    return editor;
  }

  /** A `removed` block takes no key, so a single instance first moves to an address that has none. */
  #forgetting(address: string, { name, some }: Departure): string[] {
    if (!some) return [removedBlock(address)];
    return some.flatMap((instance) => {
      const wanted = `${name}_released_${String(instance.key).replace(/[^\w-]+/g, '_')}`;
      const spare = freeName(wanted, '_', (one) => this.#spares.has(one));
      this.#spares.add(spare);
      return [movedBlock(instance.address, spare), removedBlock(spare)];
    });
  }

  /** Edits the module of a call that stays: in place if nothing else uses it, and otherwise in a copy. */
  #editCall(caller: ModuleEditor, around: Placed, call: Block, instances: readonly ModuleInstance[]): void {
    const { run, sharing } = this.#input;
    const name = `module.${call.labels[0]}`;
    const address = addressIn(caller.module, name);
    if (around.as === 'overlay') {
      throw new Obstacle(
        `A unit cannot replace the code of ${address}, so that call has to go whole. Promote the rest of it.`,
      );
    }
    const local = localFolder(around.from, sourceOf(call));
    const [from = run.loader.canonical(local ?? ''), another] = new Set(
      instances.map(({ source }) => source.config.directory),
    );
    const { config } = run.loader.load(from);
    if (another !== undefined || !config) throw new Obstacle(`The source of ${address} is not one readable folder.`);

    const isOwn = around.as === 'itself' && local !== undefined && sharing.isOwnModule(from, this.#root, run.loader);
    const placed = this.#place(from, isOwn ? from : this.#folderFor(address), isOwn ? 'itself' : 'copy');
    const outputsRead = outputsReadBy(caller.usesOf(name), call);
    const editor = this.#edit({ address, config, instances }, placed, outputsRead);
    if (editor.needsInstance && !call.body.attributes.has(INSTANCE_VARIABLE)) passInstance(caller, call, instances);
    if (isOwn) return;

    for (const [file, source] of caller.argumentsOf(name, 'source'))
      file.replaceValue(source, quoted(this.#pathTo(placed.to, around)));
    for (const [file, version] of caller.argumentsOf(name, 'version')) file.remove(version);
    const [first] = caller.declarationsOf(name);
    if (local === undefined || isDownloaded(from)) return;
    first?.file.insertBefore(first.block, `${formerSourceComment(this.#pathTo(from, around))}\n`);
  }

  /** A copy calls the same modules as its original did, but for those in a download, which the next `init` deletes. */
  #keepCall(editor: ModuleEditor, placed: Placed, call: Block, instances: readonly ModuleInstance[]): void {
    const source = sourceOf(call);
    if (source === undefined)
      throw new Obstacle(`${placed.from} must be copied, but computes a module's source. Copy it by hand.`);
    if (localFolder(placed.from, source) === undefined) return;
    if (isDownloaded(placed.from)) {
      this.#editCall(editor, placed, call, instances);
      return;
    }
    for (const [file, attribute] of editor.argumentsOf(`module.${call.labels[0]}`, 'source')) {
      file.replaceValue(attribute, quoted(this.#rebased(source, placed)));
    }
  }

  #pinPath(editor: ModuleEditor, { from }: Placed): void {
    if (isDownloaded(from) && editor.usesOf('path.module').length > 0) {
      throw new Obstacle(
        `The downloaded module ${editor.module.address} must be copied, but reads its own folder. Copy it by hand.`,
      );
    }
    const { loader } = this.#input.run;
    editor.pinPath(posix.relative(loader.absolute(this.#root), loader.absolute(from)));
  }

  #place(from: string, to: string, as: Placed['as'], isRoot = false): Placed {
    const { run, repository, sharing } = this.#input;
    const whyFixed = (file: string): string | undefined =>
      as !== 'copy' && posix.dirname(file) === to ? sharing.whyShared(file, this.#root) : undefined;
    const { bodies = [] } = isRoot ? run.code : run.loader.load(from);
    const placed = {
      from,
      to,
      as,
      files: bodies.map(({ file, body }) => new CodeFile(file, body, repository, whyFixed)),
    };
    this.placed.push(placed);
    return placed;
  }

  #folderFor(address: string): string {
    const wanted = posix.join(this.#root, 'modules', address.replace(/^module\./, '').replaceAll('.module.', '-'));
    const { workspace } = this.#input.run;
    const isTaken = (folder: string): boolean =>
      workspace.list(folder) !== undefined || workspace.hasFile(folder) || this.placed.some(({ to }) => to === folder);
    return freeName(wanted, '-', isTaken);
  }

  /** A local source of a module, as it is spelt where the module is placed. */
  #rebased(source: string, placed: Placed): string {
    return placed.as === 'copy' ? this.#pathTo(localFolder(placed.from, source) ?? source, placed) : source;
  }

  #pathTo(folder: string, { to }: Placed): string {
    const { loader } = this.#input.run;
    const path = posix.relative(loader.absolute(to), loader.absolute(folder));
    return `${path}/`.startsWith('../') ? path.replace(/\.\.$/, '../') : `./${path}`;
  }
}

function passInstance(caller: ModuleEditor, call: Block, [instance]: readonly ModuleInstance[]): void {
  const isNested = instance?.caller !== undefined && keysOf(instance.caller.module).length > 0;
  caller.needsInstance ||= isNested;
  const { attributes } = call.body;
  const own = (attributes.has('count') && ['count.index']) || (attributes.has('for_each') && ['each.key']) || [];
  const [[file, source] = []] = caller.argumentsOf(`module.${call.labels[0]}`, 'source');
  const value = joined([...(isNested ? [`var.${INSTANCE_VARIABLE}`] : []), ...own]);
  if (source) file?.insertAfter(source, `\n\n  ${INSTANCE_VARIABLE} = ${value}\n`);
}
