import { posix } from 'node:path';
import { providerAddress } from '../../frontends/terraform/config/provider-names.js';
import { rootModuleOf } from '../../frontends/terraform/evaluate.js';
import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import { argumentOf, type Block, blocksOf, literalText } from '../../frontends/terraform/syntax/tree.js';
import { ACK_TAG_PREFIX, CAPABILITY_TAGS, GRAPH_TAGS } from '../../mapping/tags.js';
import { groupBy } from '../../model/collections.js';
import type { Estate, Resource } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { STEPS_FOLDER } from '../../workspace/output-paths.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FileEdit } from '../patch/edit.js';
import type { Repository } from '../patch/repository.js';
import { newFile } from './file-edits.js';
import { object, quoted, tuple } from './hcl.js';

export const IGNORE_TAGS_FILE = `${STEPS_FOLDER}/ignore-tags.diff`;

// An override file reaches a provider block wherever that is written, and changes no line that a release patch does.
const OVERRIDE_FILE = 'ack_tags_override.tf';
const IGNORE_FILE = '.gitignore';
const HEADER = '# Keeps Terraform from stripping the tags that ACK adds to what it manages.';
const AWS = /^hashicorp\/aws(\.|$)/;

export interface TagSettings {
  readonly edits: readonly FileEdit[];
  /** Where the provider blocks are that need the setting by hand. */
  readonly byHand: readonly string[];
}

/** By root: what makes its AWS providers ignore ACK's tags, where they do not yet. */
export function ignoreTagsEdits(
  estate: Estate,
  workspace: Workspace,
  repository: Repository,
): Map<string, TagSettings> {
  const resources = groupBy(estate.resources, ({ deployment }) => deployment);
  const settings = new Map<string, TagSettings>();
  for (const [root, deployments] of groupBy(estate.deployments, (deployment) => deployment.root)) {
    const [module] = deployments.flatMap((deployment) => rootModuleOf(deployment) ?? []);
    const own = deployments.flatMap(({ id }) => resources.get(id) ?? []).filter(({ type }) => type.startsWith('aws_'));
    if (!module || own.length === 0) continue;
    const file = posix.join(root, OVERRIDE_FILE);
    const isFree = !workspace.hasFile(file);
    const keys = [...GRAPH_TAGS.filter((key) => !own.some((resource) => setsTag(resource, key))), ...CAPABILITY_TAGS];

    const byHand = new Set<string>();
    const inner = modulesBelow(module).flatMap(awsProviders);
    const declared = awsProviders(module);
    const overrides = declared.flatMap(([name, block]) => {
      if (ignoresAckTags(block)) return [];
      const text = isFree ? overrideOf(name, block, keys) : undefined;
      if (text === undefined) byHand.add(formatSpan(block.at));
      return text ?? [];
    });
    if (isFree && declared.length + inner.length === 0) overrides.push(overrideOf('aws', undefined, keys) ?? '');
    for (const [, block] of inner) if (!ignoresAckTags(block)) byHand.add(formatSpan(block.at));
    const created = newFile(file, `${[HEADER, ...overrides].join('\n\n')}\n`);
    const edits = overrides.length > 0 ? [created, ...keptInGit(root, workspace, repository)] : [];
    settings.set(root, { edits, byHand: [...byHand] });
  }
  return settings;
}

/** The usual .gitignore for Terraform has `*_override.tf`, so the file would never reach a pipeline. */
function keptInGit(root: string, workspace: Workspace, repository: Repository): FileEdit[] {
  const lists = repository.foldersUpFrom(root).map((folder) => posix.join(folder, IGNORE_FILE));
  const texts = lists.filter((list) => workspace.hasFile(list)).map((list) => workspace.skimText(list));
  if (!texts.some((text) => /^[^#!\n]*override/m.test(text))) return [];

  const [file, line] = [posix.join(root, IGNORE_FILE), `!/${OVERRIDE_FILE}\n`];
  if (!workspace.hasFile(file)) return [newFile(file, line)];
  const text = repository.read(file);
  if (!text || text.before.includes(line)) return [];
  const end = text.before.length;
  return [
    {
      file,
      from: file,
      ...text,
      splices: [{ start: end, end, text: /(^|\n)$/.test(text.before) ? line : `\n${line}` }],
    },
  ];
}

/** An ignored tag that the code sets would show as a change in every plan. */
function setsTag({ attributes, inheritedTags }: Resource, key: string): boolean {
  return [attributes?.entries.get('tags'), inheritedTags].some((tags) => tags?.is === 'map' && tags.entries.has(key));
}

function modulesBelow(module: ModuleInstance): ModuleInstance[] {
  const children = [...module.source.config.calls.keys()].flatMap((name) => module.children(name)?.instances[0] ?? []);
  return children.flatMap((child) => [child, ...modulesBelow(child)]);
}

function awsProviders({ source: { config } }: ModuleInstance): [string, Block][] {
  return [...config.providers].filter(([name]) => AWS.test(providerAddress(config, name)));
}

function ignoresAckTags(block: Block): boolean {
  return listed(block, 'key_prefixes')?.includes(ACK_TAG_PREFIX) ?? false;
}

/** It replaces any `ignore_tags`, and so repeats that. Undefined if that is not written as plain lists. */
function overrideOf(name: string, block: Block | undefined, ours: readonly string[]): string | undefined {
  const [prefixes, keys] = block ? [listed(block, 'key_prefixes'), listed(block, 'keys')] : [[], []];
  if (!prefixes || !keys) return undefined;
  const list = (items: readonly string[]): string => tuple([...new Set(items)].map(quoted));
  const setting = object([
    ['key_prefixes', list([...prefixes, ACK_TAG_PREFIX])],
    ['keys', list([...keys, ...ours])],
  ]);
  const [type = '', alias] = name.split('.');
  const aliasLines = alias === undefined ? [] : [`  alias = ${quoted(alias)}`, ''];
  return [`provider ${quoted(type)} {`, ...aliasLines, `ignore_tags ${setting}`.replace(/^/gm, '  '), '}'].join('\n');
}

function listed({ body }: Block, name: string): string[] | undefined {
  if (blocksOf(body, 'dynamic').some(({ labels }) => labels[0] === 'ignore_tags')) return undefined;
  const lists = blocksOf(body, 'ignore_tags').flatMap((setting) => argumentOf(setting.body, name) ?? []);
  const texts = lists.flatMap((list) => (list.is === 'tuple' ? list.items.map(literalText) : [undefined]));
  return texts.every((text) => text !== undefined) ? texts : undefined;
}
