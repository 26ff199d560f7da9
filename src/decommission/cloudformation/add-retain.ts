import { Findings } from '../../frontends/cloudformation/findings.js';
import { type Layout, layoutOf, type Member } from '../../frontends/cloudformation/source/layout.js';
import { parseSyntax } from '../../frontends/cloudformation/source/parse.js';
import {
  CDK_METADATA,
  lackingPolicies,
  POLICIES,
  type Policy,
} from '../../frontends/cloudformation/source/policies.js';
import {
  entriesOf,
  field,
  functionOf,
  isNoEcho,
  itemsOf,
  type Syntax,
} from '../../frontends/cloudformation/source/syntax.js';
import { InputError } from '../../model/diagnostic.js';
import { isScalar, printableText, scalarText } from '../../model/value.js';
import { Lines } from '../../text/lines.js';
import { inOrder, type Splice, spliced } from '../patch/edit.js';

const LOOP = 'Fn::ForEach::';
/** It may match too much, which only costs the patch some lines of context. */
const SECRET_NAME =
  /(passwords?|passphrase|secret(string)?|token|credentials?|(private|shared|api|access|secret)_?key)$/i;

export interface Retained {
  readonly splices: readonly Splice[];
  readonly secretLines: ReadonlySet<number>;
  /** What still lacks a policy, each with its line. */
  readonly left: readonly { readonly name: string; readonly line: number }[];
}

/** An entry of Resources, or one of SAM's embedded connectors, which inherits nothing from its resource. */
interface Target {
  readonly name: string;
  readonly body: Syntax;
  readonly layout: Layout | undefined;
}

/**
 * Gives every resource both policies, whatever its condition, and changes no other character. `opened` are the nested
 * stacks whose own templates get them instead. The result is parsed again, and any other difference discards it.
 * `text` has LF line ends. Undefined if it has no Resources section.
 */
export function addRetain(file: string, text: string, opened: ReadonlySet<string>): Retained | undefined {
  const parse = (version: string): Syntax => parseSyntax(file, version, new Findings());
  const lackingIn = (template: Syntax, layout?: Layout): Target[] =>
    targetsIn(field(template, 'Resources'), memberOf(layout, 'Resources')?.value).filter(
      ({ name, body }) => !opened.has(name) && lackingPolicies(body).length > 0,
    );
  const before = parse(text);
  const layout = layoutOf(text);
  if (!field(before, 'Resources')) return undefined;
  const lacking = lackingIn(before, layout);
  const splices = inOrder(lacking.flatMap((target) => editsFor(text, target)));
  const after = splices.length > 0 ? unlessInvalid(() => parse(spliced(text, splices))) : undefined;
  const isSound = after !== undefined && withoutPolicies(after) === withoutPolicies(before);
  const remaining = new Set((isSound ? lackingIn(after) : lacking).map(({ name }) => name));

  const lines = new Lines(text);
  const secretLines = new Set<number>();
  for (const { start, end } of secretSpans(before, layout, '')) {
    for (let line = lines.lineAt(start); line <= lines.lineAt(end - 1); line++) secretLines.add(line);
  }
  const left = lacking
    .filter(({ name }) => remaining.has(name))
    .map(({ name, body }) => ({ name, line: body.at?.line ?? 1 }));
  return { splices: isSound ? splices : [], secretLines, left };
}

function targetsIn(resources: Syntax | undefined, layout: Layout | undefined): Target[] {
  return [...entriesOf(resources)].flatMap(([name, body]) => {
    const own = memberOf(layout, name)?.value;
    if (name.startsWith(LOOP)) return targetsIn(itemsOf(body)[2], own?.items?.[2]);
    if (printableText(field(body, 'Type')) === CDK_METADATA) return [];
    // What a macro puts here is in another file.
    if (name.startsWith('Fn::')) return [{ name, body, layout: undefined }];
    const connectors = targetsIn(field(body, 'Connectors'), memberOf(own, 'Connectors')?.value);
    return [{ name, body, layout: own }, ...connectors.map((one) => ({ ...one, name: name + one.name }))];
  });
}

/** Of two members with one name, the last counts. */
function memberOf(layout: Layout | undefined, name: string): Member | undefined {
  return layout?.members?.findLast((member) => member.name === name);
}

function editsFor(text: string, { body, layout }: Target): Splice[] {
  const first = layout?.members?.[0];
  if (!layout || !first) return [];
  const quote = /^["']/.exec(text.charAt(first.key.start))?.[0] ?? '';
  const colon = /^[ \t]*:[ \t]?/.exec(text.slice(first.key.end, first.key.end + 8))?.[0] ?? ': ';
  const pair = (policy: Policy): string =>
    `${quote}${policy}${quote}${quote && layout.isFlow ? colon : ': '}${quote}Retain${quote}`;

  const lacking = lackingPolicies(body);
  const replaced = lacking.flatMap((policy) => {
    const member = memberOf(layout, policy);
    if (!member) return [];
    const end = member.value.end < 0 ? text.indexOf(':', member.key.end) + 1 : member.value.end;
    return { start: member.key.start, end, text: pair(policy) };
  });
  const added = lacking.filter((policy) => !memberOf(layout, policy)).map(pair);
  return added.length > 0 ? [...replaced, insertion(text, layout, first, added)] : replaced;
}

/** The new members go after `Type`, or beside the other policy, in the manner of their neighbours. */
function insertion(text: string, layout: Layout, first: Member, pairs: readonly string[]): Splice {
  const anchor = [...POLICIES, 'Type']
    .map((name) => memberOf(layout, name))
    .find((member) => member && member.value.end >= 0 && !member.value.members && !member.value.items);
  const { start } = (anchor ?? first).key;
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const indent = text.slice(lineStart, start);
  const newline = `\n${indent}`;
  const at = (offset: number, inserted: string): Splice => ({ start: offset, end: offset, text: inserted });

  if (layout.isFlow) {
    const space = /^["']:\S/.test(text.slice(first.key.end - 1, first.key.end + 2)) ? '' : ' ';
    const separator = `,${indent.trim() === '' ? newline : space}`;
    const joined = pairs.join(separator);
    return anchor ? at(anchor.value.end, separator + joined) : at(start, joined + separator);
  }
  const joined = pairs.join(newline);
  if (!anchor) return at(start, joined + newline);
  // A comment stays on its line. A block scalar's end is past its line break.
  const lineEnd = /\n|$/g;
  lineEnd.lastIndex = anchor.value.end - 1;
  return at(lineEnd.exec(text)?.index ?? text.length, newline + joined);
}

function unlessInvalid(parse: () => Syntax): Syntax | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The same text for two templates that differ only in the policies of their resources. */
function withoutPolicies(template: Syntax): string {
  const bodies = new Set(targetsIn(field(template, 'Resources'), undefined).map(({ body }) => body));
  function describe(node: Syntax): string {
    if (node.is === 'list') return `[${node.items.map(describe).join()}]`;
    if (node.is !== 'map') return isScalar(node) ? JSON.stringify(scalarText(node)) : node.is;
    const kept = [...node.entries].filter(([key]) => !bodies.has(node) || !POLICIES.some((policy) => policy === key));
    return `{${kept.map(([key, child]) => `${JSON.stringify(key)}:${describe(child)}`).join()}}`;
  }
  return describe(template);
}

/** Where the template states a secret: the default of a `NoEcho` parameter, or a value under a secret's name. */
function secretSpans(node: Syntax | undefined, layout: Layout, name: string): Layout[] {
  const isNamedSo = SECRET_NAME.test(name);
  const isHidden = isNamedSo || isNoEcho(node);
  const fallback = memberOf(layout, 'Default');
  if (isHidden && fallback) return [fallback.value];
  const call = functionOf(node);
  const statesValue = call
    ? !['Ref', 'Fn::GetAtt'].includes(call.name)
    : node?.is === 'string' || node?.is === 'number';
  if (isNamedSo && statesValue) return [layout];

  const isApiKey =
    printableText(field(node, 'Type')) === 'AWS::ApiGateway::ApiKey' && field(node, 'Properties', 'Value');
  if (isApiKey) return [layout];
  const items = (layout.items ?? []).flatMap((item, index) => secretSpans(itemsOf(node)[index], item, name));
  return [
    ...items,
    ...(layout.members ?? []).flatMap((one) => secretSpans(field(node, one.name), one.value, one.name)),
  ];
}
