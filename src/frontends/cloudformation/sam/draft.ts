import type { Span } from '../../../model/span.js';
import { boolValue, numberValue, printableText, stringValue, unknownValue, type Value } from '../../../model/value.js';
import { entriesOf, field, functionOf, type Syntax } from '../source/syntax.js';

/** Template text in the making: plain data around pieces of the user's own syntax. Undefined parts are left out. */
export type Draft = Syntax | string | number | boolean | undefined | readonly Draft[] | DraftMap;
export interface DraftMap {
  readonly [key: string]: Draft;
}

export function toSyntax(draft: Draft, at: Span): Syntax {
  if (draft === undefined) return { is: 'null', at };
  if (typeof draft === 'string') return { ...stringValue(draft), at };
  if (typeof draft === 'number') return { ...numberValue(draft), at };
  if (typeof draft === 'boolean') return { ...boolValue(draft), at };
  if (isList(draft)) {
    return { is: 'list', items: draft.filter((item) => item !== undefined).map((item) => toSyntax(item, at)), at };
  }
  if (isSyntax(draft)) return draft;
  const members = Object.entries(draft).filter(([, member]) => member !== undefined);
  return { is: 'map', entries: new Map(members.map(([key, member]) => [key, toSyntax(member, at)])), at };
}

function isList(draft: Draft): draft is readonly Draft[] {
  return Array.isArray(draft);
}

/** A user's own key `is` holds a value, never a bare string. */
function isSyntax(draft: Syntax | DraftMap): draft is Syntax {
  return typeof draft.is === 'string';
}

export function ref(logicalId: string): Draft {
  return { Ref: logicalId };
}

export function arnOf(logicalId: string): Draft {
  return { 'Fn::GetAtt': [logicalId, 'Arn'] };
}

export function pick(node: Syntax | undefined, ...keys: readonly string[]): DraftMap {
  return Object.fromEntries(keys.map((key) => [key, field(node, key)]));
}

export function omit(node: Syntax | undefined, ...keys: readonly string[]): DraftMap {
  return Object.fromEntries([...entriesOf(node)].filter(([key]) => !keys.includes(key)));
}

/** SAM takes tags as a map, and puts its own first. */
export function tagList(tags: Syntax | undefined, own: DraftMap = {}): Draft[] {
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

export function conditional(condition: string, whenTrue: Draft, whenFalse: Draft): Draft {
  return { 'Fn::If': [condition, whenTrue ?? ref('AWS::NoValue'), whenFalse ?? ref('AWS::NoValue')] };
}

/** An artifact's place in S3. A local path has none until `sam deploy` uploads it. */
export function s3Location(uri: Syntax | undefined): DraftMap | undefined {
  if (field(uri, 'Bucket')) return pick(uri, 'Bucket', 'Key', 'Version');
  const [, Bucket, Key, Version] =
    /^s3:\/\/([^/]+)\/+([^?]+)(?:\?versionId=(.+))?$/.exec(printableText(uri) ?? '') ?? [];
  return Bucket ? { Bucket, Key, Version } : undefined;
}

export function uploaded(property: string, at: Span): Value {
  return unknownValue({ cause: 'computed', message: `${property} is local, and is uploaded at deployment`, at });
}
