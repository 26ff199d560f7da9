import { createHash } from 'node:crypto';
import type { Span } from '../../../model/span.js';
import { boolValue, numberValue, printableText, stringValue, unknownValue, type Value } from '../../../model/value.js';
import { entriesOf, field, functionOf, type Syntax } from '../source/syntax.js';

/** A piece of the generated template: plain data around pieces of the user's own syntax. Undefined parts are left out. */
export type Fragment = Syntax | string | number | boolean | undefined | readonly Fragment[] | FragmentMap;
export interface FragmentMap {
  readonly [key: string]: Fragment;
}

export function toSyntax(fragment: Fragment, at: Span): Syntax {
  if (fragment === undefined) return { is: 'null', at };
  if (typeof fragment === 'string') return { ...stringValue(fragment), at };
  if (typeof fragment === 'number') return { ...numberValue(fragment), at };
  if (typeof fragment === 'boolean') return { ...boolValue(fragment), at };
  if (isList(fragment)) {
    return { is: 'list', items: fragment.filter((item) => item !== undefined).map((item) => toSyntax(item, at)), at };
  }
  if (isSyntax(fragment)) return fragment;
  const members = Object.entries(fragment).filter(([, member]) => member !== undefined);
  return { is: 'map', entries: new Map(members.map(([key, member]) => [key, toSyntax(member, at)])), at };
}

function isList(fragment: Fragment): fragment is readonly Fragment[] {
  return Array.isArray(fragment);
}

/** A user's own key `is` holds a value, never a bare string. */
function isSyntax(fragment: Syntax | FragmentMap): fragment is Syntax {
  return typeof fragment.is === 'string';
}

export function ref(logicalId: string): Fragment {
  return { Ref: logicalId };
}

export function arnOf(logicalId: string): Fragment {
  return { 'Fn::GetAtt': [logicalId, 'Arn'] };
}

/** What SAM ends a logical id with. */
export function digestOf(text: string): string {
  return createHash('sha1').update(text).digest('hex').slice(0, 10);
}

export function pick(node: Syntax | undefined, ...keys: readonly string[]): FragmentMap {
  return Object.fromEntries(keys.map((key) => [key, field(node, key)]));
}

export function omit(node: Syntax | undefined, ...keys: readonly string[]): FragmentMap {
  return Object.fromEntries([...entriesOf(node)].filter(([key]) => !keys.includes(key)));
}

/** SAM takes tags as a map, and puts its own first. */
export function tagList(tags: Syntax | undefined, own: FragmentMap = {}): Fragment[] {
  const all = [...Object.entries(own).filter(([, value]) => value !== undefined), ...entriesOf(tags)];
  return all.map(([Key, Value]) => ({ Key, Value: field(tags, Key) ?? (Object.hasOwn(own, Key) ? Value : '') }));
}

export function notExpanded(what: string): Value {
  return unknownValue({ cause: 'unsupported', message: `${what} is not expanded` });
}

/** Whether a switch is on, as SAM sees it: it does not evaluate functions, and takes any as true. */
export function isOn(node: Syntax | undefined): boolean {
  if (node?.is === 'string') return node.meaning ?? node.value !== '';
  if (node?.is === 'map') return node.entries.size > 0;
  return node?.is === 'bool' ? node.value : node !== undefined;
}

/** The logical id in a `Ref`, or given bare. */
export function referredId(node: Syntax | undefined): string | undefined {
  return printableText(field(node, 'Ref') ?? node);
}

interface Choice {
  readonly condition: string;
  /** Undefined for `AWS::NoValue`. */
  readonly whenTrue: Syntax | undefined;
  readonly whenFalse: Syntax | undefined;
}

export function choiceOf(node: Syntax | undefined): Choice | undefined {
  const { name, argument } = functionOf(node) ?? {};
  if (name !== 'Fn::If' || argument?.is !== 'list') return undefined;
  const [condition, whenTrue, whenFalse] = argument.items.map((item) =>
    printableText(field(item, 'Ref')) === 'AWS::NoValue' ? undefined : item,
  );
  return { condition: printableText(condition) ?? '', whenTrue, whenFalse };
}

export function conditional(condition: string, whenTrue: Fragment, whenFalse: Fragment): Fragment {
  return { 'Fn::If': [condition, whenTrue ?? ref('AWS::NoValue'), whenFalse ?? ref('AWS::NoValue')] };
}

/** An artifact's place in S3. A local path has none until `sam deploy` uploads it. */
export function s3Location(uri: Syntax | undefined): FragmentMap | undefined {
  if (field(uri, 'Bucket')) return pick(uri, 'Bucket', 'Key', 'Version');
  const [, Bucket, Key, Version] =
    /^s3:\/\/([^/]+)\/+([^?]+)(?:\?versionId=(.+))?$/.exec(printableText(uri) ?? '') ?? [];
  return Bucket ? { Bucket, Key, Version } : undefined;
}

export function uploaded(property: string, at: Span): Value {
  return unknownValue({ cause: 'computed', message: `${property} is local, and is uploaded at deployment`, at });
}
