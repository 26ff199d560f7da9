import { posix } from 'node:path';
import { contentsOf } from '../../../model/contents.js';
import { unlessUnreadable } from '../../../model/diagnostic.js';
import type { Span } from '../../../model/span.js';
import { isScalar, printableText, type Reason, scalarText, unknownValue, type Value } from '../../../model/value.js';
import { isConfigurationFile } from '../config/loader.js';
import { evaluate } from '../expression/evaluate.js';
import { attempt, orUnknown } from '../expression/scope.js';
import { parseJsonConfiguration } from '../syntax/json.js';
import { parseNative } from '../syntax/native.js';
import { type Attribute, argumentOf, type Block, type Body } from '../syntax/tree.js';
import type { Config } from './config.js';
import type { Reading } from './reading.js';
import { isSwitch, type Section, setIn } from './section.js';

/** A file that a `generate` block writes into the folder where Terraform runs. */
export interface Generated {
  /** Undefined if it is not known. */
  readonly path: string | undefined;
  readonly contents: Value;
  readonly block: Section;
}

const SECRET: Reason = { cause: 'secret', message: 'its contents are a secret' };
const NO_TEXT: Reason = { cause: 'error', message: 'its path or contents are no text', remedy: 'Correct the block.' };

/** `exists` says whether the unit or its module has a file of its own at that path. */
export function generatedFiles(config: Config, reading: Reading, exists: (path: string) => boolean): Generated[] {
  return [...config.blocks('generate').values()].flatMap((block) => {
    const [written, disable, ifExists] = ['path', 'disable', 'if_exists'].map((name) => setIn(block, name));
    if (isSwitch(disable, true)) return [];
    const text = printableText(written && reading.paths.portable(written));
    const path = text === undefined ? undefined : posix.normalize(text);
    if (path !== undefined && printableText(ifExists) === 'skip' && exists(path)) return [];

    const undecided = [written, disable, ifExists].find((value) => value?.is === 'unknown');
    const contents = undecided ?? (path === undefined ? undefined : setIn(block, 'contents'));
    const isText = contents?.is === 'string' || contents?.is === 'unknown';
    // Without its `written` form, no part of the file is read.
    const part = undecided ? { ...block, written: undefined } : block;
    return { path, block: part, contents: isText ? reading.paths.portable(contents) : unknownValue(NO_TEXT) };
  });
}

/**
 * The Terraform code in a generated file, or why it is not known. `earlier` is the file as Terragrunt last wrote it.
 * Throws an `InputError`.
 */
export function codeOf(file: Generated, index: number, reading: Reading, earlier: string | undefined): Code | Reason {
  const { path = '', contents, block } = file;
  const at = block.written?.body.attributes.get('contents')?.at ?? block.at;
  const isJson = /\.json$/i.test(path);
  const text = printableText(contents);
  if (text !== undefined) {
    return { body: isJson ? parseJsonConfiguration(text, at.file) : parseNative(text, at.file, at.line + 1) };
  }
  const why = contents.is === 'unknown' ? contents.why : SECRET;
  if (isJson || !isConfigurationFile(path)) return why;

  const needsRun = !contents.secret && (why.cause === 'unsupported' || why.cause === 'environment');
  const written = needsRun && earlier !== undefined ? providersIn(earlier, reading) : undefined;
  if (written) {
    reading.assume(`The generated ${path} is taken to be as Terragrunt last wrote it.`, block.at);
    return { body: written };
  }
  const initHelps = needsRun && earlier !== undefined && !reading.run.workspace.hasFile(earlier);
  const unread = initHelps ? reading.uninitialised(why.message) : needsRun ? { ...why, remedy: 'Pass --state.' } : why;
  return withGaps(block, `terragrunt-gap-${index}`, at, reading) ?? unread;
}

interface Code {
  readonly body: Body;
  /** The locals that stand for what is unknown or secret in its text. */
  readonly gaps?: Body;
}

/** A command may have written a secret into the file, so only providers and settings are taken from it. */
function providersIn(file: string, { run }: Reading): Body | undefined {
  const body = unlessUnreadable(() => parseNative(run.workspace.readText(file), file));
  return body?.blocks.every(({ type }) => type === 'provider' || type === 'terraform') ? body : undefined;
}

/** One unknown role in a provider block need not hide its region and tags. */
function withGaps({ written }: Section, prefix: string, at: Span, reading: Reading): Code | undefined {
  const template = written && argumentOf(written.body, 'contents');
  if (!written || template?.is !== 'template') return undefined;
  const attributes = new Map<string, Attribute>();
  let text = '';
  let hasBareGap = false;
  for (const part of template.parts) {
    const outcome = attempt(() => evaluate(part, written.scope));
    const value = reading.paths.portable(orUnknown(outcome, part.at));
    if (isScalar(value) && !contentsOf(value).secret) {
      text += scalarText(value);
      continue;
    }
    const name = `${prefix}-${attributes.size}`;
    const line = text.slice(text.lastIndexOf('\n') + 1).replace(/\\./g, '');
    const isInString = line.split('"').length % 2 === 0;
    // Outside a string the text is code, whose value is not the text.
    const code = { ...unknownValue(value.is === 'unknown' ? value.why : SECRET), secret: value.secret };
    attributes.set(name, { at, expression: { is: 'literal', value: isInString ? value : code, at } });
    text += isInString ? `\${local.${name}}` : `(local.${name})`;
    hasBareGap ||= !isInString;
  }
  // In a heredoc, the name of a bare gap would pass for text.
  if (hasBareGap && text.includes('<<')) return undefined;
  const body = unlessUnreadable(() => parseNative(text, at.file, at.line + 1));
  return body && { body, gaps: only({ type: 'locals', labels: [], at, body: { attributes, blocks: [] } }) };
}

/** The `terraform` block that `remote_state` amounts to. A local state's path is made to start at the unit. */
export function backendOf(remoteState: Section, workingFolder: string, reading: Reading): Body | undefined {
  const { at } = remoteState;
  const { paths, run } = reading;
  const type = printableText(remoteState.get('backend'));
  if (type === undefined) return undefined;
  const config = sectionEntries(remoteState.get('config'));
  const attributes = new Map<string, Attribute>();
  for (const [name, given] of config) {
    const isPath = type === 'local' && name === 'path' && given.is === 'string';
    const value = isPath
      ? { ...given, value: paths.relative(run.deployment.root, paths.located(workingFolder, given.value)) }
      : paths.portable(given);
    attributes.set(name, { at, expression: { is: 'literal', value, at } });
  }
  const backend: Block = { type: 'backend', labels: [type], at, body: { attributes, blocks: [] } };
  return only({ type: 'terraform', labels: [], at, body: only(backend) });
}

function sectionEntries(object: Value | undefined): Iterable<readonly [string, Value]> {
  return object?.is === 'map' && !object.secret ? object.entries : [];
}

function only(block: Block): Body {
  return { attributes: new Map(), blocks: [block] };
}
