import { InputError } from '../../../model/diagnostic.js';
import { traceFailure } from '../../../model/internal-error.js';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import { type UnknownValue, unknownValue } from '../../../model/value.js';
import { type Findings, PASS_EXPORT } from '../findings.js';
import type { Expression, Language, Pattern, Statement } from '../syntax.js';
import { bindPattern } from './bindings.js';
import { callClosure, callExternal, callUnknown } from './calls.js';
import { instantiate } from './classes.js';
import { limitExceeded } from './data.js';
import { evaluateExpression } from './expressions.js';
import { Flow } from './flow.js';
import type { Library, Machine } from './machine.js';
import { readMember } from './members.js';
import type { Modules } from './modules.js';
import { type Arguments, type Exit, type Runtime, type Scope, Thrown } from './runtime.js';
import { executeBlock } from './statements.js';

const STEPS_PER_CALL = 10;

/** Walks a program's tree. It has no way to touch the world: what the library does not model is unknown. */
export class Interpreter implements Machine {
  readonly flow = new Flow();
  readonly library: Library;
  readonly findings: Findings;
  readonly modules: Modules;
  language: Language;
  at: Span;
  /** What the entry file exports, or what its main function returns, once it has run to its end. */
  exported: Runtime | undefined;
  #steps = 0;

  constructor(entry: string, library: Library, modules: Modules, findings: Findings) {
    this.library = library;
    this.modules = modules;
    this.findings = findings;
    this.language = entry.endsWith('.py') ? 'python' : 'javascript';
    this.at = { file: entry, line: 1 };
  }

  /** Runs the entry file. Returns false if a limit or a throw cut that short. */
  run(): boolean {
    const start = this.at;
    try {
      const exported = this.modules.load(this, start.file, true);
      const main = exported.is === 'dict' ? exported.store.entries.get('default') : exported;
      const isCalled = main?.is === 'closure' && this.language === 'javascript';
      this.exported = isCalled ? this.call(main, { positional: [] }) : exported;
      return true;
    } catch (error) {
      if (error instanceof RangeError) traceFailure(error);
      const refusal = error instanceof RangeError ? limitExceeded('values and calls inside one another') : error;
      if (refusal instanceof InputError) this.findings.report({ ...refusal.diagnostic, at: this.at });
      else if (!(refusal instanceof Thrown)) throw error;
      this.findings.gap('the program was not read to its end', this.at);
      return false;
    }
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > LIMITS.interpreterSteps) throw limitExceeded(`${LIMITS.interpreterSteps} steps`);
  }

  evaluate(node: Expression, scope: Scope): Runtime {
    return evaluateExpression(this, node, scope);
  }

  execute(body: readonly Statement[], scope: Scope): Exit | undefined {
    return executeBlock(this, body, scope);
  }

  bind(target: Pattern, value: Runtime, scope: Scope, declares: boolean): void {
    bindPattern(this, target, value, scope, declares);
  }

  member(object: Runtime, name: string): Runtime {
    return readMember(this, object, name);
  }

  importModule(name: string, member: string | undefined, scope: Scope): Runtime {
    return this.modules.import(this, name, member, scope.program);
  }

  call(callee: Runtime, args: Arguments): Runtime {
    this.spend(STEPS_PER_CALL);
    switch (callee.is) {
      case 'closure':
        return callClosure(this, callee, args);
      case 'class':
        return instantiate(this, callee, args);
      case 'native':
        return callee.run(args);
      case 'external':
        return callExternal(this, callee.path, args);
      default:
        return callUnknown(this, callee, args);
    }
  }

  unfollowed(what: string, mayCreate: boolean): UnknownValue {
    const message = `${what} is not interpreted`;
    if (mayCreate && !this.flow.rehearsing) this.findings.gap(`${message}, and may create resources`, this.at);
    return unknownValue({ cause: 'unsupported', message, remedy: PASS_EXPORT, at: this.at });
  }
}
