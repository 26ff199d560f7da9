import { InputError } from '../../model/diagnostic.js';
import type { InputType } from '../../model/estate.js';
import { LIMITS } from '../../model/limits.js';
import type { Span } from '../../model/span.js';
import { stringValue, type Value } from '../../model/value.js';

/** The one small tree that TypeScript, JavaScript and Python are lowered to. */
export interface Program {
  readonly file: string;
  readonly language: Language;
  readonly body: readonly Statement[];
  /** Interfaces and type aliases, for the inputs of components. */
  readonly types: ReadonlyMap<string, InputType>;
}

export type Language = 'javascript' | 'python';

export type Expression =
  | { readonly is: 'literal'; readonly value: Value }
  | { readonly is: 'template'; readonly parts: readonly Expression[] }
  | { readonly is: 'name'; readonly name: string; readonly at: Span }
  | Access
  | Call
  | { readonly is: 'array'; readonly items: readonly Argument[] }
  | { readonly is: 'object'; readonly entries: readonly Entry[] }
  | FunctionNode
  | ClassNode
  | { readonly is: 'operation'; readonly operator: string; readonly operands: readonly Expression[]; readonly at: Span }
  | {
      readonly is: 'logical';
      readonly operator: '&&' | '||' | '??';
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly is: 'conditional'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  /** With `declares`, names are created in the current scope; without it, the nearest that exist are changed. */
  | { readonly is: 'assign'; readonly target: Pattern; readonly value: Expression; readonly declares: boolean }
  /** A module as a value. With `member`, only that name of it, which in Python may be a module too. */
  | { readonly is: 'import'; readonly module: string; readonly member?: string; readonly at: Span }
  /** A function of the library that the program cannot shadow. */
  | { readonly is: 'builtin'; readonly path: string }
  | { readonly is: 'super' }
  | Unsupported;

export interface Access {
  readonly is: 'access';
  readonly object: Expression;
  readonly key: Expression;
  /** Python tells `a.b` from `a["b"]`. */
  readonly subscript: boolean;
  readonly optional?: boolean;
  readonly at: Span;
}

export interface Call {
  readonly is: 'call';
  readonly callee: Expression;
  readonly args: readonly Argument[];
  readonly optional?: boolean;
  readonly at: Span;
}

export interface Argument {
  readonly value: Expression;
  readonly keyword?: string;
  readonly spread?: 'items' | 'keywords';
  readonly at?: Span;
}

/** Without a key, the value is spread. */
export interface Entry {
  readonly key?: Expression;
  readonly value: Expression;
  readonly at: Span;
}

export interface FunctionNode {
  readonly is: 'function';
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
  /** JavaScript's `this`, or Python's first argument. An arrow function or a static method gets nothing. */
  readonly receives: 'this' | 'self' | 'class' | 'nothing';
  readonly isGetter?: boolean;
}

export interface Parameter extends Element {
  readonly type?: Annotation;
  readonly collectsKeywords?: boolean;
}

/** A type, or the name of one that is declared elsewhere. */
export type Annotation = InputType | string;

export interface ClassNode {
  readonly is: 'class';
  readonly name: string;
  readonly bases: readonly Expression[];
  readonly initialiser?: FunctionNode;
  /** Set on each instance before the body of its constructor. */
  readonly fields: readonly Statement[];
  /** Declares the methods and static fields. */
  readonly body: readonly Statement[];
  /** The annotated fields of a Python dataclass or the like, which make its constructor. */
  readonly record?: readonly Parameter[];
  readonly at: Span;
}

/** Syntax that is not interpreted. Every variable that it mentions may be changed by it. */
export interface Unsupported {
  readonly is: 'unsupported';
  readonly what: string;
  readonly mentions: readonly string[];
  readonly hasCall: boolean;
  readonly at: Span;
}

export type Pattern =
  /** `outer` is Python's `global` or `nonlocal`. */
  | { readonly is: 'name'; readonly name: string; readonly outer?: boolean }
  | Access
  | { readonly is: 'items' | 'fields'; readonly elements: readonly Element[]; readonly at: Span }
  | Unsupported;

export interface Element {
  readonly target: Pattern;
  readonly key?: Expression;
  readonly fallback?: Expression;
  readonly isRest?: boolean;
}

export type Statement =
  | { readonly is: 'evaluate' | 'return'; readonly value: Expression }
  | {
      readonly is: 'if';
      readonly test: Expression;
      readonly yes: readonly Statement[];
      readonly no: readonly Statement[];
    }
  | ForEach
  | While
  /** A scope of its own. */
  | { readonly is: 'block'; readonly body: readonly Statement[]; readonly breakable?: boolean }
  | { readonly is: 'break' | 'continue' }
  | { readonly is: 'throw'; readonly at: Span }
  | Try
  /** Copies a module's names to the scope, or to the exports. */
  | { readonly is: 'importAll' | 'exportAll'; readonly module: Expression };

interface ForEach {
  readonly is: 'forEach';
  readonly target: Pattern;
  readonly declares: boolean;
  readonly iterable: Expression;
  readonly body: readonly Statement[];
  readonly at: Span;
}

export interface While {
  readonly is: 'while';
  readonly test: Expression;
  readonly body: readonly Statement[];
  readonly update: readonly Statement[];
  /** The variables that a `for` declares. */
  readonly counters: readonly string[];
  readonly runsOnce?: boolean;
  readonly at: Span;
}

export interface Try {
  readonly is: 'try';
  readonly body: readonly Statement[];
  readonly handlers: readonly (readonly Statement[])[];
  readonly cleanup: readonly Statement[];
  readonly at: Span;
}

/** JavaScript's `undefined`: a null that JSON leaves out. */
export const UNDEFINED: Value & { readonly isUndefined: true } = { is: 'null', isUndefined: true };

export function literal(value: Value): Expression {
  return { is: 'literal', value };
}

export function text(value: string): Expression {
  return literal(stringValue(value));
}

export function member(object: Expression, name: string, at: Span): Access {
  return { is: 'access', object, key: text(name), subscript: false, at };
}

export function operation(operator: string, operands: readonly Expression[], at: Span): Expression {
  return { is: 'operation', operator, operands, at };
}

export function callOf(callee: Expression, args: readonly Expression[], at: Span): Expression {
  return { is: 'call', callee, args: args.map((value) => ({ value })), at };
}

export function callBuiltin(path: string, args: readonly Expression[], at: Span): Expression {
  return callOf({ is: 'builtin', path }, args, at);
}

export function evaluate(value: Expression): Statement {
  return { is: 'evaluate', value };
}

export function assign(target: Pattern, value: Expression, declares: boolean): Statement {
  return evaluate({ is: 'assign', target, value, declares });
}

export function declare(name: string, value: Expression): Statement {
  return assign({ is: 'name', name }, value, true);
}

/** The member of a class that holds the setter of a property. No program can spell it. */
export function setterName(property: string): string {
  return `%set ${property}`;
}

/** Statements in the place of an expression. */
export function runInPlace(body: readonly Statement[], at: Span): Expression {
  return callOf({ is: 'function', parameters: [], body, receives: 'nothing' }, [], at);
}

/** `node` and everything below it, in functions and classes too. */
function partsOf(node: object): object[] {
  const seen = new Set<object>([node]);
  for (const current of seen) {
    if ((current as { is?: string }).is === 'literal') continue;
    for (const [key, child] of Object.entries(current)) {
      if (key !== 'at' && typeof child === 'object' && child !== null) seen.add(child);
    }
  }
  return [...seen];
}

export function callsIn(node: object): Call[] {
  return partsOf(node).filter((part): part is Call => (part as { is?: string }).is === 'call');
}

/** The strings, the names of members and Python's keywords below `node`. */
export function wordsIn(node: object): string[] {
  return partsOf(node).flatMap((part) => {
    const { keyword, value } = part as { keyword?: string; value?: Value | Expression };
    return keyword ?? (value?.is === 'string' ? value.value : []);
  });
}

/** The names of `a.b.c`; empty for any other expression. */
export function dottedName(node: Expression): string[] {
  if (node.is === 'name') return [node.name];
  if (node.is !== 'access' || node.key.is !== 'literal' || node.key.value.is !== 'string') return [];
  const head = dottedName(node.object);
  return head.length > 0 ? [...head, node.key.value.value] : [];
}

export function syntaxError(at: Span): InputError {
  // The parsers' own messages quote the source, which may hold a secret.
  const message = `${at.file} has a syntax error on line ${at.line}.`;
  return new InputError({ code: 'syntax-error', message, remedy: 'Correct it, or pass a stack export.', at });
}

export function tooDeep(at: Span): InputError {
  const message = `${at.file} nests deeper than the limit of ${LIMITS.syntaxDepth}.`;
  return new InputError({ code: 'limit-exceeded', message, remedy: 'Flatten it, or pass a stack export.', at });
}
