import path from 'node:path';
import { InputError } from '../../../model/diagnostic.js';
import type { Span } from '../../../model/span.js';
import { childrenOf, printableText } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import { afterComments, checkIndentation, checkMerged, parseSyntax } from './parse.js';
import { checkDepth, invalidTemplate } from './problems.js';
import { entriesOf, field, itemsOf, mapChildren, type Syntax } from './syntax.js';

/** A top-level key. serverless.yml and Kubernetes objects that embed a template have theirs further in. */
const CLAIMS_TO_BE_TEMPLATE = /^["']?(AWSTemplateFormatVersion|Resources)["']?\s*:/m;
const JSON_CLAIMS_TO_BE_TEMPLATE = /"AWSTemplateFormatVersion"\s*:|"Resources"\s*:\s*\{/;

export interface Template {
  readonly file: string;
  readonly at: Span;
  readonly body: Syntax;
  readonly transforms: readonly string[];
}

/** Undefined if the text is something else than a template. Throws an `InputError` if it is a broken one. */
export function readTemplate(
  file: string,
  text: string,
  workspace: Workspace,
  findings: Findings,
): Template | undefined {
  const claim = afterComments(text).startsWith('{') ? JSON_CLAIMS_TO_BE_TEMPLATE : CLAIMS_TO_BE_TEMPLATE;
  if (CLAIMS_TO_BE_TEMPLATE.test(text) || JSON_CLAIMS_TO_BE_TEMPLATE.test(text)) checkMerged(file, text);
  let document: Syntax;
  try {
    checkIndentation(file, text);
    document = parseSyntax(file, text, findings);
  } catch (error) {
    const isOtherFormat = error instanceof InputError && error.diagnostic.code === 'invalid-template';
    if (isOtherFormat && !claim.test(text)) return undefined;
    throw error;
  }

  // `aws cloudformation get-template` wraps what it prints.
  const written = field(document, 'TemplateBody') ?? document;
  const at = { file, line: 1 };
  const resources = field(written, 'Resources');
  if (!field(written, 'AWSTemplateFormatVersion') && ![...entriesOf(resources)].some(isResource)) return undefined;
  if (resources && resources.is !== 'map') {
    throw invalidTemplate('has a Resources section that is not a map of logical ids', resources.at ?? at);
  }

  const body = text.includes('AWS::Include') ? withIncludes(written, { file, workspace, findings }, 0) : written;
  const transforms = itemsOf(field(body, 'Transform')).map(
    (transform) => printableText(field(transform, 'Name') ?? transform) ?? 'an unnamed macro',
  );
  return { file, at, body, transforms };
}

export function sectionOf(template: Template, name: string): ReadonlyMap<string, Syntax> {
  return entriesOf(field(template.body, name));
}

/** The path of a file that a template names relative to itself; undefined for a URL. */
export function localPath(from: string, location: string): string | undefined {
  if (/^([a-z][a-z0-9+.-]*:|\/)/i.test(location)) return undefined;
  return path.posix.join(path.posix.dirname(from), location.replaceAll('\\', '/'));
}

function isResource([logicalId, resource]: readonly [string, Syntax]): boolean {
  const type = field(resource, 'Type');
  return logicalId.startsWith('Fn::') || type?.is === 'map' || Boolean(printableText(type)?.includes('::'));
}

interface Includer {
  readonly file: string;
  readonly workspace: Workspace;
  readonly findings: Findings;
}

/** Puts in the local snippets that `aws cloudformation package` would upload. Snippets cannot include others. */
function withIncludes(node: Syntax, includer: Includer, depth: number): Syntax {
  const expanded = mapChildren(node, (child) => withIncludes(child, includer, depth + 1));
  const transform = field(expanded, 'Fn::Transform');
  if (expanded.is !== 'map' || printableText(field(transform, 'Name')) !== 'AWS::Include') return expanded;

  const location = printableText(field(transform, 'Parameters', 'Location'));
  const file = location && localPath(includer.file, location);
  const { workspace, findings } = includer;
  if (!file || !/\.(ya?ml|json|template)$/i.test(file) || !workspace.hasFile(file)) return expanded;
  const snippet = findings.attempt(file, () => parseSyntax(file, workspace.readText(file), findings));
  if (snippet?.is !== 'map') return expanded;

  checkDepth(depth + heightOf(snippet), { file, line: 1 });
  const entries = new Map([...expanded.entries].filter(([key]) => key !== 'Fn::Transform'));
  return { ...expanded, entries: new Map([...entries, ...snippet.entries]) };
}

function heightOf(node: Syntax): number {
  let height = 0;
  for (const child of childrenOf(node)) height = Math.max(height, 1 + heightOf(child));
  return height;
}
