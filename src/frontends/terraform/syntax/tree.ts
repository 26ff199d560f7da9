import type { Span } from '../../../model/span.js';
import { stringValue, type Value } from '../../../model/value.js';

export type BinaryOperator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%';

export type Step =
  | { readonly is: 'attribute'; readonly name: string }
  | { readonly is: 'index'; readonly key: Expression }
  /** `each` applies to every item. */
  | { readonly is: 'splat'; readonly each: readonly Step[] };

export interface Loop {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
}

export type Expression = { readonly at: Span } & (
  | { readonly is: 'literal'; readonly value: Value }
  | { readonly is: 'template'; readonly parts: readonly Expression[] }
  /** `%{ for }` in a template. */
  | { readonly is: 'repeat'; readonly loop: Loop; readonly body: Expression }
  | { readonly is: 'reference'; readonly name: string; readonly steps: readonly Step[] }
  | { readonly is: 'access'; readonly of: Expression; readonly steps: readonly Step[] }
  | { readonly is: 'tuple'; readonly items: readonly Expression[] }
  | { readonly is: 'object'; readonly items: readonly (readonly [key: Expression, value: Expression])[] }
  | { readonly is: 'call'; readonly name: string; readonly args: readonly Expression[]; readonly expandsLast: boolean }
  | { readonly is: 'unary'; readonly operator: '!' | '-'; readonly operand: Expression }
  | { readonly is: 'binary'; readonly operator: BinaryOperator; readonly left: Expression; readonly right: Expression }
  | {
      readonly is: 'conditional';
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | {
      readonly is: 'for';
      readonly loop: Loop;
      /** Set when the result is an object. */
      readonly key: Expression | undefined;
      readonly value: Expression;
      readonly groups: boolean;
      readonly filter: Expression | undefined;
    }
);

export type ExpressionOf<Kind extends Expression['is']> = Extract<Expression, { is: Kind }>;

export interface Attribute {
  readonly expression: Expression;
  readonly at: Span;
  /** In the native syntax, the offset after it and any comment on its line, in the text with LF line ends. */
  readonly end?: number;
}

export interface Block {
  readonly type: string;
  readonly labels: readonly string[];
  readonly body: Body;
  readonly at: Span;
  /** In the native syntax, the offset after its closing brace, in the text with LF line ends. */
  readonly end?: number;
}

export interface Body {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
}

export function textLiteral(text: string, at: Span): Expression {
  return { is: 'literal', value: stringValue(text.normalize('NFC')), at };
}

export function literalText(expression: Expression | undefined): string | undefined {
  return expression?.is === 'literal' && expression.value.is === 'string' ? expression.value.value : undefined;
}

/** The names that a reference starts with: `aws.west` gives both. The quoted form of Terraform 0.11 counts too. */
export function leadingNames(expression: Expression | undefined): string[] {
  if (expression?.is !== 'reference') return literalText(expression)?.split('.') ?? [];
  const names = [expression.name];
  for (const step of expression.steps) {
    if (step.is !== 'attribute') break;
    names.push(step.name);
  }
  return names;
}

export function argumentOf(body: Body, name: string): Expression | undefined {
  return body.attributes.get(name)?.expression;
}

export function blocksOf(body: Body, type: string): Block[] {
  return body.blocks.filter((block) => block.type === type);
}

/** `resource.TYPE.NAME` is another way to write `TYPE.NAME`. */
export function withoutResourcePrefix(names: readonly string[]): readonly string[] {
  return names[0] === 'resource' ? names.slice(1) : names;
}
